"""The manual's examples run, and its tables, links and pictures are current."""

import doctest
import re
import runpy
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

import pytest_gridreel as plugin
import render
from outside import ROOT, missing
from viewing import assert_same, delays, pictures

PATHS = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "CONTRIBUTING.md",
    *sorted(ROOT.glob("docs/*.md")),
]
PAGES = {path.stem: path for path in PATHS}
TEXTS = {name: path.read_text("utf-8") for name, path in PAGES.items()}
REFRESH = runpy.run_path(str(ROOT / "docs/refresh.py"))


def code_of(page):
    return "".join(REFRESH["scripts"](TEXTS[page]))


def write_inputs():
    shutil.copy(ROOT / "render/samples/day20.txt", "my.txt")
    Path("glider.rle").write_text("bo$2bo$3o!")
    Path("steps.txt").write_text("#.\n..\n\n.#\n..\n")


@pytest.mark.slow
@pytest.mark.parametrize("page", [name for name, text in TEXTS.items() if "```sh" in text])
def test_commands_run(cli, page):
    write_inputs()
    commands = REFRESH["commands"](TEXTS[page])
    assert commands
    for words in commands:
        status, _, err = cli("", *words)
        assert (status, "warning" in err) == (0, False), (words, err)
    for name in re.findall(r"\(gallery/(.*?)\)", TEXTS[page]):
        if name not in code_of(page):
            assert cli("diff", ROOT / "docs/gallery" / name, name).out == "the same\n"


@pytest.mark.slow
@pytest.mark.parametrize("page", [name for name, text in TEXTS.items() if "```python" in text])
def test_python_runs(pytester, page):
    write_inputs()
    code = code_of(page)
    assert code
    # pytester forgets what was imported under it, and PyTorch crashes if it is imported twice.
    if "import torch" in code and not find_spec("torch"):
        missing("torch")
    assert pytester.run(sys.executable, "-Werror", pytester.makepyfile(example=code)).ret == 0
    # The neural one is left out: PyTorch's sums differ in their last bits between processors.
    for name in set(re.findall(r"gallery/(\w+\.\w+)", TEXTS[page])) - {"neural.webp"}:
        if name in code:
            assert_same(pictures(Path(name)), pictures(ROOT / "docs/gallery" / name))


@pytest.fixture
def golden_examples(pytester):
    """Lays out the examples that are tests beside their goldens, and gives those goldens.

    Release 88616d4 drew them, not the code under test. So after changing an example, run it with
    `--golden-update` where that release is installed.
    """
    modules = {f"test_{page.lower()}": code_of(page) for page in TEXTS}
    docstrings = (thing.__doc__ for thing in (plugin.golden, plugin.Golden, plugin.Golden.check))
    modules["test_docstrings"] = "".join(map(doctest.script_from_examples, docstrings))
    upgraded = 'day20(frames=10, color_by="value")'  # The changelog's step.
    modules["test_goldens"] = modules["test_goldens"].replace("day20(frames=10)", upgraded)
    pytester.makepyfile(**{name: code for name, code in modules.items() if "def test_" in code})
    return sorted(Path(shutil.copytree(ROOT / "tests/released/manual", "golden")).rglob("*.png"))


@pytest.mark.slow
def test_golden_examples_draw_what_was_released(pytester, golden_examples):
    result = pytester.runpytest_subprocess()
    assert result.ret == 0
    result.stdout.no_fnmatch_line("unused goldens*")


@pytest.mark.slow
def test_golden_examples_notice_one_pixel(pytester, golden_examples):
    for path in golden_examples:
        change_the_last_pixel(path)
    assert pytester.runpytest_subprocess().ret == 1
    said = pytester.run(sys.executable, "-m", "render", "review", "--list").stdout.str()
    assert len(re.findall(r"pixels: 1 picture .*max_pixels=1\b", said)) == len(golden_examples)


def change_the_last_pixel(path):
    stills, durations, chunks = pictures(path), delays(path), PngInfo()
    with Image.open(path) as image:
        chunks.add_text("gridreel-golden", image.info["gridreel-golden"])
    stills[-1] = stills[-1].copy()
    stills[-1][-1, -1] ^= 128
    first, *rest = map(Image.fromarray, stills)
    first.save(path, save_all=True, append_images=rest, duration=durations, pnginfo=chunks)


@pytest.mark.parametrize("day", ["day11", "day20"])
def test_the_showcase_is_current(cli, day):
    cli(day)
    assert cli("diff", ROOT / f"outputs/{day}.gif", f"outputs/{day}.gif").out == "the same\n"


@pytest.mark.parametrize("page", PAGES)
def test_tables_and_links(page):
    assert REFRESH["with_tables"](TEXTS[page]) == TEXTS[page]
    for target, anchor in re.findall(r"\]\((?!http)([^#)]*)#?(.*?)\)", TEXTS[page]):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8").lower())
            assert anchor in [
                "-".join(re.findall(r"\w+", heading.replace("'", ""))) for heading in headings
            ]


@pytest.mark.parametrize(("page", "row"), [("commands", "| `--fps"), ("embedding", "| `devto")])
def test_a_spoiled_table_is_rewritten(page, row):
    assert row in TEXTS[page]
    assert REFRESH["with_tables"](TEXTS[page].replace(row, "| spoiled")) == TEXTS[page]


def test_the_manual_names_all_that_is_public():
    assert [name for name in render.__all__ if f"`{name}`" not in TEXTS["python"]] == []
