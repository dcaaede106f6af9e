"""The manual's examples run, and its tables, links and pictures are current."""

import doctest
import re
import runpy
import shutil
import sys
from pathlib import Path

import pytest

import render
from outside import ROOT, library
from viewing import assert_same, pictures

PAGES = {path.stem: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
TEXTS = {name: path.read_text("utf-8") for name, path in PAGES.items()}
REFRESH = runpy.run_path(str(ROOT / "docs/refresh.py"))


def write_inputs():
    shutil.copy(ROOT / "render/samples/day20.txt", "my.txt")
    Path("glider.rle").write_text("bo$2bo$3o!")
    Path("steps.txt").write_text("#.\n..\n\n.#\n..\n")


@pytest.mark.parametrize("page", [name for name, text in TEXTS.items() if "```sh" in text])
def test_commands_run(cli, page):
    write_inputs()
    for words in REFRESH["commands"](TEXTS[page]):
        status, _, err = cli("", *words)
        assert (status, "warning" in err) == (0, False), (words, err)
    scripts = "".join(REFRESH["scripts"](TEXTS[page]))
    for name in re.findall(r"\(gallery/(.*?)\)", TEXTS[page]):
        if name not in scripts:
            assert cli("diff", ROOT / "docs/gallery" / name, name).out == "the same\n"


@pytest.mark.parametrize("page", [name for name, text in TEXTS.items() if "```python" in text])
def test_python_runs(pytester, page):
    write_inputs()
    code = "".join(REFRESH["scripts"](TEXTS[page]))
    if "import torch" in code:
        library("torch")
    script = pytester.makepyfile(test_example=code)
    if tests := code.count("def test_"):
        pytester.runpytest_subprocess("--golden-update").assert_outcomes(passed=tests)
    else:
        assert pytester.run(sys.executable, "-Werror", script).ret == 0
    # The neural one is left out: PyTorch's sums differ in their last bits between processors.
    for name in ["sand.webp", "search.webp", "coral.webp"] if page == "gallery" else []:
        assert_same(pictures(Path(name)), pictures(ROOT / "docs/gallery" / name))


@pytest.mark.parametrize(
    "name", ["animate", "day11", "day20", "life", "panels", "solve", "states", "Recorder"]
)
def test_docstring_examples(name):
    function = getattr(render, name)
    (example,) = doctest.DocTestFinder(recurse=False).find(
        function, globs={n: getattr(render, n) for n in render.__all__}
    )
    failed, attempted = doctest.DocTestRunner().run(example)
    assert (failed, attempted) == (0, len(example.examples))


@pytest.mark.parametrize("day", ["day11", "day20"])
def test_the_showcase_is_current(cli, day):
    cli(day)
    assert cli("diff", ROOT / f"outputs/{day}.gif", f"outputs/{day}.gif").out == "the same\n"


@pytest.mark.parametrize("page", PAGES)
def test_tables_and_links(page):
    assert REFRESH["with_tables"](TEXTS[page]) == TEXTS[page]
    for target, anchor in re.findall(r"\]\((?!http)([^#)]+)#?(.*?)\)", TEXTS[page]):
        path = PAGES[page].parent / target
        assert path.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8").lower())
            assert anchor in ["-".join(re.findall(r"\w+", heading)) for heading in headings]


def test_the_manual_names_all_that_is_public():
    assert [name for name in render.__all__ if f"`{name}`" not in TEXTS["python"]] == []
