"""JAX arrays that are sharded over four devices give NumPy's pixels and answers."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from outside import library


@pytest.mark.slow
def test_on_four_cpu_devices():
    library("jax")  # It fixes its devices when it starts, so this needs a process of its own.
    four = os.environ | {"JAX_NUM_CPU_DEVICES": "4", "JAX_PLATFORMS": "cpu"}
    script = Path(__file__).parents[1] / "support" / "sharded.py"
    run = subprocess.run([sys.executable, script], env=four, capture_output=True, text=True)
    assert (run.returncode, run.stdout.count(": the same")) == (0, 16), run.stdout + run.stderr
