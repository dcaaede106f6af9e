"""Running the ffmpeg that comes with the video extra."""

import subprocess
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from .errors import Error


def check_is_installed(what: str) -> None:
    if find_spec("imageio_ffmpeg") is None:
        raise Error(
            f'{what} needs the video extra: in the gridreel folder, run pip install ".[video]"'
        )


def start(
    arguments: Sequence[str], what: str, held: ExitStack, **streams: Any
) -> "subprocess.Popen[bytes]":
    """Start ffmpeg, which is stopped when `held` closes. `what` is the thing that needs it."""
    # JAX warns about every fork, even this one, which only starts ffmpeg.
    warnings.filterwarnings("ignore", "os.fork", RuntimeWarning, "jax")
    try:
        program = import_module("imageio_ffmpeg").get_ffmpeg_exe()
        ffmpeg = subprocess.Popen([program, *arguments], **streams)
    except (RuntimeError, OSError):
        raise Error(
            f"{what} needs ffmpeg, and none would start;"
            " install it, or set IMAGEIO_FFMPEG_EXE to its path"
        ) from None
    held.enter_context(ffmpeg)
    held.callback(ffmpeg.kill)
    return ffmpeg
