"""A folder of numbered PNGs, one for each picture."""

import re
from collections.abc import Iterable
from pathlib import Path

from ..base.errors import Error, note
from ..base.files import blaming, drafting
from ..base.png_chunks import chunk
from ..model.picture import Picture
from ..pipeline import Reel
from . import png
from .threads import encoded

# An empty private chunk after the header tells our frames from, say, ffmpeg's of the same name.
_OUR_MARK = chunk(b"grEl")
_HEADER_BYTES = 33


def write(reel: Reel, pictures: Iterable[Picture], folder: Path) -> int:
    """Returns the bytes written. No frame is replaced until all are ready."""
    size, depth = reel.camera.size, png.bit_depth(reel.palette)
    head = png.header(size, depth) + _OUR_MARK + chunk(b"PLTE", reel.palette.tobytes())
    digits = max(4, len(str(len(reel) - 1)))
    names = [f"frame_{number:0{digits}}.png" for number in range(len(reel))]

    def encode(picture: Picture) -> bytes:
        return head + chunk(b"IDAT", png.image_data(picture.bands, depth)) + chunk(b"IEND")

    present = [
        path for path in folder.glob("frame_*.png") if re.fullmatch(r"frame_\d{4,}", path.stem)
    ]
    if foreign := sorted(path for path in present if not _is_ours(path)):
        if taken := sorted({path.name for path in foreign}.intersection(names)):
            raise Error(
                f"{folder / taken[0]}: gridreel did not write this, and will not replace it"
            )
        more = f" and {len(foreign) - 1} more" if len(foreign) > 1 else ""
        note(f"left {foreign[0]}{more} in place: not written by gridreel")
    with blaming(folder), drafting(folder) as scratch:
        files = zip(names, encoded(encode, pictures, size), strict=True)
        written = sum((scratch / name).write_bytes(data) for name, data in files)
        for name in names:
            (scratch / name).replace(folder / name)
        for stale in set(present) - set(foreign) - {folder / name for name in names}:
            stale.unlink()
    return written


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(_HEADER_BYTES + len(_OUR_MARK)).endswith(_OUR_MARK)
