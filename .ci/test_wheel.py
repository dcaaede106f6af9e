"""What only holds for an installed wheel. .ci/platforms runs it with the other tests."""

import os
import subprocess
import sysconfig
from pathlib import Path

import render
from outside import ROOT
from render.base import extensions
from render.flash import _sites
from render.solvers import native
from viewing import assert_same, delays, pictures

SIMD = os.environ["EXPECTED_SIMD"]


def test_every_core_loads_from_the_wheel():
    assert Path(render.__file__).is_relative_to(sysconfig.get_path("platlib"))
    assert extensions.missing() == []


def test_the_cores_use_what_the_processor_has():
    assert native.INSTRUCTION_SET == SIMD
    expected = SIMD.replace("NEON", "portable")  # On ARM, the compiler's own vectors are NEON.
    assert expected == _sites.INSTRUCTION_SET


def test_the_main_job(tmp_path):
    command = Path(sysconfig.get_path("scripts"), "render")
    subprocess.run([command, "day20", "--frames", "50"], cwd=tmp_path, check=True)
    drawn, expected = (folder / "outputs/day20.gif" for folder in (tmp_path, ROOT))
    assert_same(pictures(drawn), pictures(expected))
    assert delays(drawn) == delays(expected)
