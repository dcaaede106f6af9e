"""Damaged files of every format give steps or a message, within a cap on memory and time."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_damaged_files(tmp_path):
    fuzzer = Path(__file__).parents[1] / "support" / "fuzz_step_files.py"
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # Each would take address space.
    command = [sys.executable, fuzzer, "0", "2500"]
    run = subprocess.run(command, cwd=tmp_path, env=one_thread, capture_output=True, text=True)
    assert (run.returncode, run.stdout.split()[:1]) == (0, ["read"]), run.stdout + run.stderr
