"""A folder of numbered PNGs, one for each picture."""

import os
import re
from pathlib import Path

from ..base.boxes import Box
from ..base.drafts import Drafts, not_ours, note_left
from ..base.png_chunks import chunk
from ..draw.canvas import Canvas
from ..draw.figure import Figure
from ..draw.painter import Picture
from ..draw.picture import Band
from . import png
from .patches import Patch
from .writer import Writer

# An empty private chunk after the header tells our frames from, say, ffmpeg's of the same name.
_OUR_MARK = chunk(b"grEl")
_HEADER_BYTES = 33


class PngSequence(Writer):
    def __init__(self, figure: Figure, path: Path, drafts: Drafts) -> None:
        super().__init__(figure, path, drafts)
        self._folder, self._drafts, self._canvas, self._done = path, drafts, Canvas(), 0
        self._digits = max(4, len(str(figure.pictures - 1)))
        self._format = png.Format(figure.palette)
        self._head = self._format.head(self.size, _OUR_MARK)
        self._files = self._encoder(self._file, self._save)
        self._old_frames()  # To refuse before any work is done.
        drafts.before_moving(path, self._make_room)

    def add(self, picture: Picture) -> None:
        bands = self._canvas.paint(picture.parts)
        self._files.add([Band(indices.copy(), zoom) for indices, zoom in bands], is_large=True)

    def close(self) -> None:
        self._files.finish()

    def _name(self, number: int) -> str:
        return f"frame_{number:0{self._digits}}.png"

    def _file(self, bands: list[Band]) -> bytes:
        data, _ = self._format.encode(Patch(Box(0, 0, *self.size[::-1]), bands, (), 0))
        return self._head + chunk(b"IDAT", data) + chunk(b"IEND")

    def _save(self, data: bytes) -> None:
        self.written += self._drafts.of(self._folder / self._name(self._done)).write_bytes(data)
        self._done += 1

    def _make_room(self) -> None:
        """Mark our leftover frames for removal, and warn of other programs' frames."""
        stale, foreign = self._old_frames()
        for path in stale:
            self._drafts.remove(path)
        note_left(foreign, "not written by gridreel")

    def _old_frames(self) -> tuple[list[Path], list[Path]]:
        """Return the frames that this run does not replace: ours, and other programs'."""
        stale, foreign = list[Path](), list[Path]()
        for path in sorted(self._folder.glob("frame_*.png")):
            if not (match := re.fullmatch(r"frame_([0-9]{4,})", path.stem)):
                continue
            number = int(match[1])
            if number >= self.figure.pictures or path.name != self._name(number):
                (stale if _is_ours(path) else foreign).append(path)
            elif not _is_ours(path):
                raise not_ours(path, "choose another folder")
        return stale, foreign


WRITER = PngSequence


def _is_ours(path: Path) -> bool:
    """Return whether a frame has gridreel's marker chunk, or no longer exists."""
    try:
        with path.open("rb") as file:
            return file.read(_HEADER_BYTES + len(_OUR_MARK)).endswith(_OUR_MARK)
    except OSError:
        return not os.path.lexists(path)  # Another run has just removed a frame of its own.
