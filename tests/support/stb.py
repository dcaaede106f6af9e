"""stb_image, the GIF decoder of raylib and of many viewers and games."""

import atexit
import functools
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from outside import missing, program


class Played(NamedTuple):
    pictures: np.ndarray
    delays: list[int]


@functools.cache
def _player():
    gcc = program("gcc")
    probe = [gcc, "-E", "-include", "stb/stb_image.h", "-x", "c", "-"]
    if subprocess.run(probe, input=b"", capture_output=True).returncode:
        missing("stb_image")
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    source = Path(__file__).with_name("stb_gif.c")
    subprocess.run([gcc, "-O1", source, "-o", folder / "stb_gif"], check=True)
    return folder / "stb_gif"


def play(gif):
    """The RGB pictures and the delays in a GIF's bytes."""
    run = subprocess.run([_player()], input=gif, capture_output=True)
    assert run.returncode == 0, f"stb_image: {run.stderr.decode()}"
    width, height, count = np.frombuffer(run.stdout, np.intc, 3).tolist()
    numbers = np.frombuffer(run.stdout, np.intc, 3 + count)
    rgba = np.frombuffer(run.stdout, np.uint8, offset=numbers.nbytes)
    rgba = rgba.reshape(count, height, width, 4)
    assert (rgba[..., 3] == 255).all()
    return Played(rgba[..., :3], numbers[3:].tolist())
