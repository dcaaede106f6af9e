"""`render diff --git`, and the manual's recipes, in real repositories."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from outside import ROOT, program
from render.golden.store import write_golden
from render.golden.subjects import as_clip

POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 9\n".format


def git(*words):
    return subprocess.run([program("git"), *words], check=True, capture_output=True, text=True)


def commit():
    git("add", "-A")
    git("commit", "-qm", "Change")


def draw(name, level, folder="tests"):
    path = Path(folder, "golden/test_a", f"{name}.png")
    write_golden(as_clip([np.full((4, 4), level)]), path)
    return path


def listed(cli, *words):
    outcome = cli("diff --json", *words)
    result = json.loads(outcome.out)
    assert outcome.status == (0 if result["same"] else 1)
    return {Path(golden["path"]).stem: golden["kind"] for golden in result["goldens"]}


@pytest.fixture(autouse=True)
def repository(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "A")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "a@example.com")
    git("init", "-qb", "main", "project")
    monkeypatch.chdir("project")
    for level, name in enumerate(["kept", "edited", "deleted", "moved"]):
        draw(name, level)
    commit()


@pytest.mark.parametrize("stage", ["untracked", "staged", "committed"])
def test_every_kind_of_change(cli, stage):
    git("tag", "before")
    assert cli("diff --git before")[:2] == (0, "the same\n")
    folder = draw("edited", 99).parent
    draw("new", 50)
    (folder / "deleted.png").unlink()
    (folder / "moved.png").rename(folder / "arrived.png")
    Image.new("RGB", (4, 4)).save(folder / "kept.png")  # It looks the same.
    Image.new("L", (1, 1)).save("logo.png")
    if stage != "untracked":
        git("add", "-A")
    if stage == "committed":
        commit()
    assert cli("diff --git before")[:2] == (
        1,
        "changed: tests/golden/test_a/edited.png\n"
        "  pixels: 1 picture of 1 changed: frame 0, pixel x=0, y=0: expected #010101, got #636363"
        " (16 pixels in that picture); the largest colour distance is 98,"
        " and it would pass with --max-distance 98 or --max-pixels 16\n"
        "renamed: tests/golden/test_a/arrived.png\n"
        "  was tests/golden/test_a/moved.png\n"
        "added: tests/golden/test_a/new.png\n"
        "removed: tests/golden/test_a/deleted.png\n"
        "1 changed, 1 renamed, 1 added, 1 removed\n",
    )
    assert "edited" not in listed(cli, "--git", "before", "--max-distance", 98)
    assert listed(cli, "--git", "before", "logo.png") == {"logo": "added"}


def test_paths_are_read_from_the_current_folder(cli, monkeypatch):
    draw("other", 7, "elsewhere")
    shutil.rmtree("tests")
    git("config", "diff.relative", "true")
    monkeypatch.chdir("elsewhere")
    assert len(listed(cli, "--git", "HEAD")) == 5
    assert listed(cli, "--git", "HEAD", ".") == {"other": "added"}
    assert set(listed(cli, "--git", "HEAD", "../tests").values()) == {"removed"}
    assert "no such file or folder" in cli("diff --git HEAD tests").refusal
    git("init", "-q", "nested")
    for outside in ("../..", "nested"):
        assert "not part of the repository" in cli("diff --git HEAD", outside).refusal


def test_a_dash_starts_no_option_of_gits(cli):
    draw("dashed", 7, "--cached")
    draw("edited", 99)
    assert listed(cli, "--git", "HEAD", "./--cached") == {"dashed": "added"}
    for ref in ("--output=stray", "--all", "-h", "", "^HEAD", "HEAD..HEAD"):
        assert f"no commit named {ref!r}" in cli("diff", f"--git={ref}").refusal
    assert not Path("stray").exists()


def test_names_stay_text_in_the_report(cli, visit):
    name = "<img src=x>`*é*\n"
    draw(name, 7)
    draw("edited", 99)
    assert cli("diff --git HEAD --html r.html --markdown s.md").status == 1
    titles = visit(Path("r.html").resolve()).locator("h2").all_text_contents()
    assert [name in title for title in titles] == [False, True]
    assert "`` tests/golden/test_a/<img src=x>`*é*\\n.png ``" in Path("s.md").read_text("utf-8")


def test_old_goldens_are_read_through_gits_filters(cli):
    git("config", "filter.store.clean", "base64")
    git("config", "filter.store.smudge", "base64 -d")
    Path(".gitattributes").write_text("*.png filter=store\n")
    git("add", "--renormalize", ".")
    commit()
    assert git("show", "HEAD:tests/golden/test_a/kept.png").stdout.startswith("iVBOR")
    draw("edited", 99)
    assert listed(cli, "--git", "HEAD") == {"edited": "changed"}


def test_a_pointer_is_named_on_either_side(cli):
    path = Path("tests/golden/test_a/edited.png")
    path.write_text(POINTER("a" * 64))
    assert f"  {path}: it is a Git LFS pointer" in cli("diff --git HEAD").out
    commit()
    assert listed(cli, "--git", "HEAD") == {}
    draw("edited", 99)
    assert cli("diff --git HEAD --markdown s.md").status == 2
    assert f"HEAD:{path}: it is a Git LFS pointer" in Path("s.md").read_text("utf-8")


def test_too_little_git(cli, monkeypatch, tmp_path):
    draw("edited", 99)
    commit()
    git("clone", "-q", "--depth=1", Path.cwd().as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    assert "this clone is shallow" in cli("diff --git HEAD~").refusal
    git("fetch", "--unshallow")
    assert listed(cli, "--git", "HEAD~") == {"edited": "changed"}
    shutil.rmtree(".git")
    assert cli("diff --git HEAD").refusal.startswith("error: git: ")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "git is not installed" in cli("diff --git HEAD").refusal


def test_two_files_get_a_summary_that_replaces_neither(cli):
    files = draw("a", 1), draw("b", 2)
    assert cli("diff --markdown s.md", *files).status == 1
    assert "1 changed" in Path("s.md").read_text("utf-8")
    assert "would replace the input" in cli("diff --markdown", files[0], *files).refusal
    assert "give two animations" in cli("diff", files[0]).refusal


def test_the_manuals_difftool_line(monkeypatch):
    git("switch", "-qc", "branch")
    for name in ("edited", "kept", "new"):
        draw(name, 99)
    commit()
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    (line,) = re.findall("git difftool .*", (ROOT / "docs/goldens.md").read_text("utf-8"))
    said = subprocess.run(line, shell=True, check=True, capture_output=True, text=True).stdout
    assert re.findall(r"(\w+)\.png\npixels: ", said) == ["edited", "kept"]


@pytest.mark.slow
def test_a_kept_folder_is_accepted_in_a_fresh_clone(cli, monkeypatch):
    def run_tests():
        return subprocess.run([sys.executable, "-m", "pytest"], capture_output=True).returncode

    Path("tests/test_a.py").write_text(
        "def test_it(golden):\n    golden.check([[[5]]])\n    golden.check([[[6]]], 'new')\n"
    )
    draw("test_it", 0)
    commit()
    for clone in ("../ci", "../mine"):
        git("clone", "-q", ".", clone)
    monkeypatch.chdir("../ci")
    assert run_tests() == 1
    assert "1 added, 1 changed" in Path(".gridreel/summary.md").read_text("utf-8")
    shutil.move(".gridreel", "../mine")
    monkeypatch.chdir("../mine/tests")
    said = cli("review --accept-all").out
    assert said.endswith("2 accepted, 0 rejected, 0 pending\n")
    assert {Path(path).parts[-5] for path in re.findall("(?:actual|picture): (.*)", said)} == {
        "mine"
    }
    assert not Path("../.gridreel/summary.md").exists()
    assert listed(cli, "--git", "HEAD") == {"test_it": "changed", "test_it.new": "added"}
    assert run_tests() == 0


def test_three_dots_leave_out_what_main_did_later(cli):
    git("checkout", "-qb", "branch")
    draw("edited", 99)
    commit()
    git("checkout", "-q", "main")
    draw("kept", 77)
    commit()
    git("checkout", "-q", "branch")
    assert listed(cli, "--git", "main") == {"edited": "changed", "kept": "changed"}
    for spelling in ("main...", "main...HEAD"):
        assert listed(cli, "--git", spelling) == {"edited": "changed"}


def test_a_damaged_golden_and_a_renamed_one_are_called_so_on_the_page(cli, visit):
    folder = draw("edited", 99).parent
    (folder / "kept.png").write_bytes((folder / "kept.png").read_bytes()[:-20])
    (folder / "moved.png").rename(folder / "arrived.png")
    outcome = cli("diff --git main --html report.html")
    assert (outcome.status, outcome.out.splitlines()[-1]) == (2, "1 changed, 1 damaged, 1 renamed")
    page = visit(Path("report.html").absolute())
    assert page.title() == "3 animations: 1 changed, 1 damaged, 1 renamed"
    assert page.locator("section .kind").all_text_contents() == ["changed", "damaged", "renamed"]
