"""Finding the failures that wait for review."""

import json
import os
from pathlib import Path

import pytest

import render
from render.golden.pending import pending_for, write_reports
from render.golden.tolerance import Tolerance
from render.golden.workflow import check
from viewing import pictures


def fail(root, folder=None, level=0):
    """A check of a test in `folder`, in a run whose root is `root`."""
    golden, root = Path(folder or root, "golden/test_a/it.png").resolve(), Path(root).resolve()
    check([[[level]]], golden, golden, Tolerance(), root, "test_it", "queue")
    return pending_for(golden, root)


def create(*files):
    for file in map(Path, files):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()


@pytest.mark.parametrize("start", [".", "src/deep", "tests", "tests/unit"])
def test_failures_are_found_from_any_folder(cli, monkeypatch, start):
    create("pyproject.toml", "src/deep/a.py", "env/pyvenv.cfg", "vendored/.git")
    for root in (".", "tests", "tests/unit", "env/lib", "vendored", ".tox/py"):
        fail(root)
    monkeypatch.chdir(start)
    assert cli("review --list").out.endswith(" 3 pending\n")


def test_a_neighbouring_project_is_left_alone(cli, monkeypatch):
    create(".git", "a/pyproject.toml", "b/pyproject.toml")
    mine, theirs = fail("a"), fail("b")
    golden = mine.golden
    monkeypatch.chdir("a")
    cli("review --accept-all")
    assert (golden.exists(), theirs.golden.exists()) == (True, False)


@pytest.mark.parametrize("roots", [(".", "tests"), ("tests", ".")])
def test_the_later_of_two_failures_of_one_golden_counts(cli, roots):
    create("setup.py")
    os.utime(fail(roots[0], "tests", level=1).record_file, (0, 0))
    fail(roots[1], "tests", level=2)
    assert cli("review --accept-all").out.endswith("1 accepted, 0 rejected, 0 pending\n")
    assert pictures(Path("tests/golden/test_a/it.png"))[0][0, 0, 0] == 2


def test_a_record_from_elsewhere_writes_only_goldens(cli):
    pending = fail(".")
    pending.record_file.write_text(json.dumps(pending.record | {"golden": "conftest.py"}))
    assert "no place for a golden" in cli("review --accept-all").refusal
    assert not Path("conftest.py").exists()
    pending.record_file.write_text("{")
    assert "damaged" in cli("review").refusal


def checked(name, subject, action="queue"):
    golden = Path(f"golden/test_a/{name}.png").resolve()
    return check(subject, golden, golden, Tolerance(), Path.cwd().resolve(), name, action)


def test_all_that_differ_only_in_look_are_accepted_at_once(cli):
    now = {"restyled": render.animate(["#."], theme="paper"), "broken": render.animate([".#"])}
    for name, animation in now.items():
        checked(name, render.animate(["#."]), "update")
        assert checked(name, animation)
    assert cli("review --accept-looks").out.endswith("1 accepted, 0 rejected, 1 pending\n")
    assert [bool(checked(name, animation)) for name, animation in now.items()] == [False, True]


def test_a_golden_with_no_timing_is_on_the_page_too(cli, visit):
    animation = render.animate(["#.", ".#"])
    checked("untimed", list(animation), "update")
    assert "timing" in checked("untimed", animation)
    page = visit(write_reports(Path.cwd())["report"])
    assert "has none" in page.locator("section pre").text_content()
