"""Converting whatever a user passes to a check into a clip."""

import io
import os
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageSequence

from ..animation import Animation
from ..base import limits
from ..base.computing import reading_array
from ..base.errors import Error
from ..base.files import as_path
from ..base.spool import Spool
from ..color.pixels import Pixels
from ..publish.safety import safely_timed
from ..readers import Clip, Still
from ..readers.clip import pixels_of
from ..recorder import Recorder
from ..solvers import arrays
from .figures import clip_of
from .store import read_stored
from .tracking import with_samples


def as_clip(subject: object) -> Clip:
    subject = subject.animation() if isinstance(subject, Recorder) else subject
    if isinstance(subject, Animation):
        return clip_of(safely_timed(subject._figure))
    if isinstance(subject, str | os.PathLike):
        return read_stored(as_path(subject))
    if isinstance(subject, Image.Image):
        if getattr(subject, "is_animated", False):
            raise Error("pass an animation's path, not the opened image, so that its timing counts")
        subject = ImageSequence.Iterator(subject)
    elif arrays.is_array(subject):
        array = _on_host(subject, "the subject")
        if array.ndim == 3 and array.shape[2] in (3, 4):
            raise Error("is this array one picture or several? Pass [array] or list(array)")
        subject = [array] if array.ndim < 3 else array
    if not isinstance(subject, Iterable) or isinstance(subject, bytes | io.IOBase):
        kind = type(subject).__name__
        raise Error(f"expected an animation, a path, or arrays or Pillow images; not {kind}")
    spool = Spool.of(_stills(subject))
    if not len(spool):
        raise Error("there are no pictures to check")

    def low_bytes() -> Iterator[Pixels]:
        return (still.pixels if low is None else low for still, low in spool)

    is_deep = next(iter(spool))[1] is not None
    clip = Clip(lambda: (still for still, _ in spool), low_bytes=low_bytes if is_deep else None)
    return with_samples(clip)


def _stills(pictures: Iterable[Any]) -> Iterator[tuple[Still, Pixels | None]]:
    """Yield each picture, and its low bytes if it has 16 bits."""
    size = None
    for number, picture in enumerate(pictures):
        if number >= limits.PICTURES:
            raise Error(f"past the limit of {limits.PICTURES:,} pictures")
        image = picture if isinstance(picture, Image.Image) else _as_image(picture, number)
        if image.mode in ("I", "F"):
            raise Error(f"picture {number}: convert a mode {image.mode} image to L, RGB or RGBA")
        if image.size != (size := size or image.size):
            raise Error(f"picture {number} is {image.width}x{image.height}, unlike those before it")
        low = pixels_of(image, low_bytes=True) if image.mode.startswith("I;16") else None
        yield Still(pixels_of(image), None), low


def _on_host(array: Any, name: str) -> NDArray[Any]:
    """Return any library's array as a NumPy array. `name` is what errors call it."""
    # A small sparse array can stand for a huge picture.
    shape: tuple[int, ...] = getattr(array, "shape", ())
    if len(shape) == 2 and shape[0] * shape[1] > limits.PICTURE_PIXELS:
        raise Error(f"{name} is past the limit of {limits.PICTURE_PIXELS:,} pixels")
    with reading_array(f"{name}: "):
        return arrays.to_host(array)


def _as_image(picture: Any, number: int) -> Image.Image:
    array = _on_host(picture, f"picture {number}")
    is_picture = array.size and (array.ndim == 2 or array.shape[2:] in ((3,), (4,)))
    if not (is_picture and array.dtype.kind in "bui" and 0 <= array.min() <= array.max() <= 255):
        raise Error(
            f"picture {number}: expected grey, RGB or RGBA as integers from 0 to 255,"
            f" not {array.dtype} of shape {array.shape}"
        )
    return Image.fromarray(array.astype(np.uint8) * np.uint8(255 if array.dtype == bool else 1))
