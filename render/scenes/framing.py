"""The choices that every scene makes alike: which steps, which cells, and which theme."""

from collections.abc import Sequence
from typing import NamedTuple

from ..base.errors import Error, note
from ..drawing import camera
from ..model.scene import Box
from ..model.themes import DEFAULT_THEME, PLAIN, THEMES, Theme, own_theme
from ..options.declared import Options

_SHRINK_ABOVE, _SHRINK_TO = 2048, 1024  # Cells, then pixels, along the longer side.


class Lens(NamedTuple):
    box: Box  # The true cells that are drawn.
    shrink: int

    @property
    def canvas(self) -> Box:
        if self.shrink == 1:
            return self.box
        return Box(0, 0, -(-self.box.height // self.shrink), -(-self.box.width // self.shrink))

    @property
    def anchor(self) -> tuple[int, int]:
        return (0, 0) if self.shrink == 1 else self.box[:2]


def cropped(whole: Box, options: Options) -> Box:
    box = Box(*options.viewport) if options.viewport else whole
    if not min(box.overlap(whole)[2:]):
        raise Error(f"--viewport: there is nothing to see there; the cells span {tuple(whole)}")
    return box


def lens_for(whole: Box, options: Options) -> Lens:
    box = cropped(whole, options)
    side = max(box.height, box.width)
    # Whoever sets a scale wants cells of that size, for as long as a picture can hold them.
    too_large = not camera.fits(box.width, box.height) if options.scale else side > _SHRINK_ABOVE
    if options.shrink or not too_large:
        return Lens(box, options.shrink or 1)
    shrink = -(-side // _SHRINK_TO)
    note(
        f"the view is {box.height:,}x{box.width:,}, so {shrink}x{shrink} cells are drawn as one;"
        " see --shrink and --viewport"
    )
    return Lens(box, shrink)


def drawn_steps(options: Options, last: int) -> Sequence[int]:
    first = options.start or 0
    if first > last:
        raise Error(f"--start {first} is after the last step, {last}")
    return [*range(first, last, options.every or 1), last]


def theme_for(options: Options) -> Theme:
    if options.plain:
        return PLAIN
    if options.colors and options.colors.listed:
        return own_theme(options.colors.listed)
    return THEMES[options.theme or DEFAULT_THEME]


def step_caption(last: int) -> str:
    """Padded, so that what follows does not jump as the number grows."""
    return f"step {{step:>{len(str(last))}}}/{{steps}}"
