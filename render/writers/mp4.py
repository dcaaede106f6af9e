"""H.264 through ffmpeg, set up so that browsers show sharp cells in their true colours."""

import os
import subprocess
from fractions import Fraction
from pathlib import Path

from ..base import ffmpeg
from ..base.drafts import Drafts
from ..base.errors import Error, note, option
from ..base.files import size_text
from ..draw.canvas import Canvas
from ..draw.figure import Figure
from ..draw.painter import Picture
from ..draw.picture import Band, colored
from .writer import Writer

ffmpeg.check_is_installed("MP4")

# Without colour tags, browsers guess the colour matrix and show (0, 204, 0) as (0, 173, 2).
_FILTERS = (
    "scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd+full_chroma_int,"
    "format=yuv420p,"
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"
)
_CODING = ["-vf", _FILTERS, "-c:v", "libx264", "-crf", "18", "-preset", "veryfast"]
_WIDEST_DOUBLED = 8192
_LARGE_BYTES = 10**9
_FAILED = "ffmpeg could not finish the video; does it work, and is there room on the disk?"


class Mp4(Writer):
    repeats_plays = doubles_odd_scales = True

    def __init__(self, figure: Figure, path: Path, drafts: Drafts) -> None:
        super().__init__(figure, path, drafts)
        # Colour is stored for 2x2 pixels, so a picture at an odd scale is doubled.
        self._zoom = 1 + figure.has_odd_scale
        if self._zoom > 1 and max(figure.size) > _WIDEST_DOUBLED:
            raise Error(f"this picture is too large for MP4 at an odd {option('scale')}; lower it")
        self.size = width, height = self._zoom * figure.size[0], self._zoom * figure.size[1]
        self._path, self._draft, self._canvas = path, drafts.of(path), Canvas()
        raw = (
            f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {Fraction(1000) / figure.tick} -i -"
        )
        self._ffmpeg = self._start(*raw.split(), *_CODING)

    def add(self, picture: Picture) -> None:
        bands = self._canvas.paint(picture.parts)
        rgb = colored((Band(i, zoom * self._zoom) for i, zoom in bands), self.figure.palette)
        assert self._ffmpeg.stdin
        try:
            for _ in range(picture.milliseconds // self.figure.tick):
                self._ffmpeg.stdin.write(rgb.data)
        except OSError:
            raise Error(_FAILED) from None

    def close(self) -> None:
        self._wait_for(self._ffmpeg)
        if (plays := self.figure.plays or 1) > 1:
            self._repeat(plays)

    def _repeat(self, plays: int) -> None:
        """Copy the encoded play that many times, since video has no loop count."""
        if (total := plays * self.written) > _LARGE_BYTES:
            note(f"{self._path}: a video holds each of its {plays:,} plays: {size_text(total)}")
        once = self._draft.rename(self._draft.with_name(f".{os.urandom(6).hex()}"))
        loop = ["-stream_loop", str(plays - 1), "-i", f"file:{once}", "-c", "copy"]
        self._wait_for(self._start(*loop))
        once.unlink()

    def _start(self, *arguments: str) -> "subprocess.Popen[bytes]":
        """Start ffmpeg with these arguments, writing to the draft."""
        output = ["-movflags", "+faststart", "-f", "mp4", f"file:{self._draft}"]
        command = ["-y", "-v", "quiet", *arguments, *output]
        return ffmpeg.start(command, "MP4", self._held, stdin=subprocess.PIPE)

    def _wait_for(self, process: "subprocess.Popen[bytes]") -> None:
        process.communicate()
        if process.returncode:
            raise Error(_FAILED)
        self.written = self._draft.stat().st_size


WRITER = Mp4
