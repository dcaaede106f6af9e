"""Writing a reel to one path."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..base.computing import computing
from ..base.errors import FlashWarning, note
from ..base.files import PathLike, as_path, replacing, size_text
from ..base.progress import progress
from ..model.picture import Picture
from ..pipeline import Reel
from ..writers import names_folder, writer_for


class Saved(NamedTuple):
    """What was written. As text it is the line that ends a run."""

    path: Path
    width: int
    height: int
    bytes: int
    pictures: int
    seconds: float

    def __str__(self) -> str:
        pictures = f"{self.pictures:,} picture{'s' * (self.pictures != 1)}"
        line = f"{self.path}: {self.width}x{self.height}, {size_text(self.bytes)}, {pictures}"
        return f"{line}, {self.seconds:g} s" if self.seconds else line


def save(reel: Reel, path: PathLike) -> Saved:
    """Writes it, with a warning if it flashes."""
    if names_folder(path) or not reel.could_flash:
        return write(reel, reel, path)
    from ..publish.safety import FlashCheck

    check = FlashCheck(reel)
    saved = write(reel, check.watch(reel), path)
    if complaint := check.complaint():
        note(complaint, FlashWarning)
    return saved


def write(reel: Reel, pictures: Iterable[Picture], path: PathLike) -> Saved:
    writer = writer_for(path)
    width, height = writer.size(reel) if hasattr(writer, "size") else reel.camera.size
    target, milliseconds = as_path(path), 0

    def counted() -> Iterator[Picture]:
        nonlocal milliseconds
        for done, picture in enumerate(pictures):
            report(done)
            milliseconds += picture.milliseconds
            yield picture

    with computing(), progress(target.name, len(reel), "picture") as report:
        if names_folder(path):
            size = writer.write(reel, counted(), target)
        else:
            with replacing(target) as draft:
                writer.write(reel, counted(), draft)
                size = draft.stat().st_size
    return Saved(target, width, height, size, len(reel), milliseconds / 1000)
