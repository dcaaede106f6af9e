"""Reading the pictures of a video, which ffmpeg decodes into a pipe."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE
from tempfile import TemporaryDirectory
from typing import Any

from ..base import ffmpeg, limits
from ..base.errors import Error
from ..base.inputs import Input
from ..data.frame import Frame
from ..readers.clip import DamageError
from .netpbm import pictures_in
from .pictures import as_step
from .reading import Reading

# A container may name other things to open, and may claim any size.
_INPUT = f"-nostats -xerror -protocol_whitelist file -max_pixels {limits.PICTURE_PIXELS} -i"
_OUTPUT = "-sws_flags neighbor+accurate_rnd+full_chroma_int -pix_fmt rgb24 -c:v ppm -f image2pipe -"
_FASTEST = 50  # Pictures a second.


def video_steps(sources: Iterable[Input], reading: Reading) -> Iterator[Frame]:
    for source in sources:
        ffmpeg.check_is_installed(f"{source.name}: video")
        with ExitStack() as held:
            yield from _pictures(source, reading, held)


def _pictures(source: Input, reading: Reading, held: ExitStack) -> Iterator[Frame]:
    log = Path(held.enter_context(TemporaryDirectory()), "log")
    arguments = [*_INPUT.split(), f"file:{source.on_disk}", *_OUTPUT.split()]
    streams = {"stdin": DEVNULL, "stdout": PIPE, "stderr": held.enter_context(log.open("wb"))}
    decoder: Any = ffmpeg.start(arguments, f"{source.name}: video", held, **streams)
    rate = 0.0
    with suppress(DamageError):  # Then ffmpeg has failed.
        for cells in pictures_in(decoder.stdout):
            if not rate:
                rate = _rate_in(log.read_text(errors="replace"))
                if rate > _FASTEST and reading.keeps_timing:
                    reading.note(source.name, f"its {rate:g} pictures a second play at {_FASTEST}")
            yield Frame(as_step(cells, reading), duration=reading.duration(1000 / rate))
    decoder.stdout.close()
    is_cut = re.search(r"partial file|ended prematurely", log.read_text(errors="replace"))
    if decoder.wait() or is_cut or not rate:
        raise Error(
            f"{source.name}: ffmpeg cannot decode it; it may be cut short, hold no video,"
            " or be past the limit for a picture"
        )


def _rate_in(log: str) -> float:
    """Return the pictures a second that ffmpeg has said it is writing, or else its default."""
    rates = re.findall(r"Video: .*?([\d.]+)(k?) (?:fps|tbr)", log) or [("25", "")]
    number, thousands = rates[-1]
    return float(number) * (1000 if thousands else 1) or 25
