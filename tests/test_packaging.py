"""Installed for real, in an empty environment that borrows only our dependencies."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from outside import ROOT, program
from render.base import extensions, progress
from viewing import assert_same, pictures

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="assumes a POSIX environment")

ALWAYS_SLOW = "from render import cli; cli._SLOW_SECONDS = 0; cli.run()"


def run(*command, **settings):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    litter = shutil.ignore_patterns(".*", "*.so", "*.egg-info", "build", "tests", "docs", "outputs")
    return shutil.copytree(ROOT, tmp_path / "source", ignore=litter)


def build_wheel(what, folder, **environment):
    pip = [
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "--no-deps",
        "--no-build-isolation",
        "--no-cache-dir",
    ]
    run(*pip, "-w", folder, what, env=os.environ | environment)
    (wheel,) = folder.glob("*.whl")
    return wheel


def notes(*command, folder):
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, check=True)
    return done.stderr


def check_main_job(wheel, folder, encoder):
    venv.create(folder / "env", symlinks=True)
    commands = folder / "env/bin"
    run(sys.executable, "-m", "pip", "--python", commands / "python", "install", "--no-deps", wheel)
    (site,) = folder.glob("env/lib/*/site-packages")
    (site / "dependencies.pth").write_text(str(Path(np.__file__).parents[1]))
    assert not (site / "solvers").exists()
    assert f"GIF encoder: {encoder}" in run(commands / "gridreel", "--version", cwd=folder)
    run(commands / "render", "day20", "--frames", "50", cwd=folder)
    assert_same(pictures(folder / "outputs/day20.gif"), pictures(ROOT / "outputs/day20.gif"))
    return commands / "python"


@pytest.mark.slow
def test_from_a_git_url(source, tmp_path):
    program("cc")
    git = [program("git"), "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        run(*git, *words, cwd=source)
    wheel = build_wheel(f"git+{Path(source).as_uri()}", tmp_path)
    assert ("cp311-abi3" in wheel.name) != bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
    python = check_main_job(wheel, tmp_path, "C")
    assert notes(python, "-m", "render", "--version", folder=tmp_path) == ""
    assert notes(python, "-c", ALWAYS_SLOW, "day20", "--frames", "1", folder=tmp_path) == ""

    next(tmp_path.rglob("site-packages/render/readers/_gif.*.so")).unlink()
    said = notes(python, "-c", ALWAYS_SLOW, "lint", "outputs/day20.gif", folder=tmp_path)
    assert "without its C code for reading GIFs; install it again" in said
    assert notes(python, "-c", ALWAYS_SLOW, "day20", "--frames", "1", folder=tmp_path) == ""


@pytest.mark.slow
def test_without_a_compiler(source, tmp_path):
    python = check_main_job(build_wheel(source, tmp_path, CC="false"), tmp_path, "Pillow")
    assert "without its C cores" in notes(python, "-m", "render", "--version", folder=tmp_path)
    # In a checkout, its own `render/` hides the installed one.
    assert run(python, "-c", "import render; print(len(render.day20()))", cwd=source) == "51\n"


def test_every_c_file_is_in_the_list_of_cores():
    found = {path for top in ("render", "solvers") for path in (ROOT / top).rglob("*.c")}
    assert found == {ROOT / source for core in extensions.CORES for source in core.sources}


def test_every_core_takes_pythons_api_from_the_one_header():
    for core in extensions.CORES:
        code = (ROOT / core.sources[0]).read_text("utf-8")
        assert code.partition("#include ")[2].split()[0].endswith('core.h"'), core.module
        assert "LAST_SLOTS" in code, core.module


def test_a_lost_core_is_named_with_the_backends_and_early_in_a_long_run(cli, monkeypatch):
    for module in ("torch", "jax", "cupy", "render.readers._gif"):
        monkeypatch.setitem(sys.modules, module, None)
    assert "installed without its C" in cli("backends").err
    assert cli("day11 --frames 99 --scale 1").err == ""
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=count(0, 40).__next__))
    assert cli("day11 --frames 99 --scale 1").err.count("installed without its C") == 1
