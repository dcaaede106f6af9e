"""Meeting a size limit: first by a lower scale, then by skipping steps."""

import math
import tempfile
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from ..base.errors import Error, note
from ..base.files import PathLike, size_text
from ..options import values
from ..options.declared import read_option
from ..pipeline import Reel
from ..writers import names_folder
from .saving import write
from .sites import SITES, Budget

_LEGIBLE_PIXELS = 120  # Along the longer side. Steps are skipped before a grid gets smaller.


def read_budget(max_size: object, site: object, path: PathLike = "a.gif") -> Budget:
    budget = Budget()
    if site is not None:
        budget = SITES[read_option("for", values.one_of(SITES), site)]
        if Path(path).suffix.lower() != ".gif":
            raise Error(f"{path}: --for knows a site's limits for GIFs only; use --max-size")
    if max_size is not None:
        size = read_option("max_size", values.byte_size, max_size)
        budget = budget._replace(bytes=min(size, budget.bytes))
    return budget


def weigh(reel: Reel, like: PathLike) -> int:
    """Its bytes in the format of that path."""
    with tempfile.TemporaryDirectory() as folder:
        name = "trial" if names_folder(like) else f"trial{Path(like).suffix}"
        return write(reel, reel, Path(folder, name)).bytes


def fit(reel: Reel, budget: Budget, weight_of: Callable[[Reel], int]) -> Reel:
    """The least reduced reel within the budget. A note says what was given up."""
    own_stride, steps = reel.options.every or 1, reel.scene.steps
    # Only an odd stride lands on both phases of a blink.
    strides = range(
        own_stride, steps[-1] - steps[0] + 2 * own_stride + 1, own_stride * (1 + reel.scene.blinks)
    )
    legible = max(reel.smallest_scale, round(_LEGIBLE_PIXELS / max(reel.camera.view[2:])))
    scales = range(reel.camera.scale, min(legible, reel.camera.scale) - 1, -1)

    @cache
    def variant(scale: int, stride: int) -> Reel:
        return reel.but(scale=scale, every=stride)

    @cache
    def weight(scale: int, stride: int) -> int:
        return weight_of(variant(scale, stride))

    def passes(scale: int, stride: int) -> bool:
        trial = variant(scale, stride)
        width, height = trial.camera.size
        return (
            width <= budget.width
            and height <= budget.height
            and width * height * len(trial) <= budget.total_pixels
            and len(trial) <= budget.pictures
            and (budget.bytes == math.inf or weight(scale, stride) <= budget.bytes)
        )

    # No scale helps against a limit on the number of pictures.
    stride = _first(strides, lambda stride: len(variant(scales[0], stride)) <= budget.pictures)
    scale = _first(scales, lambda scale: passes(scale, stride))
    stride = _first(strides[strides.index(stride) :], lambda stride: passes(scale, stride))
    fitted = variant(scale, stride)
    if not passes(scale, stride):
        raise Error(
            "cannot meet the limit: the smallest reached is {}x{}".format(*fitted.camera.size)
            + f", {len(fitted)} pictures and {size_text(weight(scale, stride))}"
            + "; try --shrink or --viewport" * (max(fitted.camera.view[2:]) > 4 * _LEGIBLE_PIXELS)
        )
    if given_up := " and ".join(_losses(reel, fitted)):
        note(f"to meet the limit, {given_up}")
    return fitted


def _losses(whole: Reel, fitted: Reel) -> Iterator[str]:
    if fitted.camera.scale < whole.camera.scale:
        yield f"lowered the scale from {whole.camera.scale} to {fitted.camera.scale}"
    if len(fitted) < len(whole):
        yield f"kept {len(fitted)} of {len(whole)} pictures (--every {fitted.options.every})"
    if fitted.shape != whole.shape:
        yield f"drew {fitted.shape} cells"


def _first(choices: range, works: Callable[[int], bool]) -> int:
    """The first choice that works, or else the last."""
    if works(choices[0]):
        return choices[0]
    return choices[bisect_left(choices, True, hi=len(choices) - 1, key=works)]
