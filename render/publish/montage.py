"""Still figures: labelled pictures, side by side."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..base import limits
from ..base.errors import Error
from ..base.files import PathLike, replacing
from ..drawing import caption
from ..drawing.camera import fits
from ..model.colour import mix
from ..model.scene import Cells
from ..model.themes import Theme
from ..options import values
from ..options.declared import read_option
from ..pipeline import Reel
from .saving import Saved

_GAP = 12
_PANEL_WIDTH = 480
_DEFAULT_PANELS = 6


def save_montage(
    panels: Sequence[tuple[Cells, str]], columns: int, theme: Theme, path: PathLike
) -> Saved:
    """Each panel is an RGB picture and its label."""
    from PIL import Image

    check_sheet_path(path)
    labels = [label for _, label in panels]
    height = max(len(picture) for picture, _ in panels)
    width = max(caption.narrowest_width(labels), *(picture.shape[1] for picture, _ in panels))
    strip = caption.Strip(labels, width)
    across, down = width + _GAP, height + strip.height + _GAP
    size = _GAP + across * min(columns, len(panels)), _GAP + down * -(-len(panels) // columns)
    if not fits(*size):
        raise Error(
            f"{path}: would be {size[0]:,}x{size[1]:,} pixels; lower --scale or show fewer steps"
        )
    sheet = Image.new("RGB", size, mix(theme.page, theme.ink, 20))
    inks = np.array([theme.page, theme.ink], np.uint8)
    for number, (picture, label) in enumerate(panels):
        left, top = _GAP + number % columns * across, _GAP + number // columns * down
        sheet.paste(theme.page, (left, top, left + width, top + height))
        sheet.paste(Image.fromarray(picture), (left, top))
        sheet.paste(Image.fromarray(inks[strip.draw(label, 0, 1)]), (left, top + height))
    with replacing(Path(path)) as draft:
        sheet.save(draft)
    return Saved(Path(path), *size, Path(path).stat().st_size, len(panels), 0)


def check_sheet_path(path: PathLike) -> None:
    if Path(path).suffix.lower() != ".png":
        raise Error(f"{path}: a sheet is a .png file")


def save_sheet(reel: Reel, path: PathLike, steps: object = None) -> Saved:
    """Every picture of the chosen steps, or the last of a few evenly spaced ones."""
    chosen = _spaced(reel) if steps is None else read_option("sheet_steps", values.steps, steps)
    if absent := [step for step in chosen if step not in reel.scene.steps]:
        raise Error(
            f"--sheet-steps: step {absent[0]} is not drawn; see --frames, --start and --every"
        )
    template = reel.camera.template
    template = template if "{step" in template else f"step {{step}}  {template}".rstrip()
    scale = min(reel.camera.scale, _PANEL_WIDTH // reel.camera.view.width)
    bare = reel.but(no_caption=True, scale=reel.options.scale or max(reel.smallest_scale, scale))
    room = limits.PICTURE_PIXELS // math.prod(bare.camera.size)
    by_step: dict[int, list[tuple[Cells, str]]] = {step: [] for step in chosen}
    for picture in bare:
        if (kept := by_step.get(picture.shot.step)) is not None:
            if steps is None:
                kept.clear()
            kept.append((bare.colours(picture), caption.fill(template, picture.shot.facts)))
            if sum(map(len, by_step.values())) > room:
                raise Error(f"{path}: would be too large; lower --scale or show fewer steps")
    panels = [panel for step in chosen for panel in by_step[step]]
    rows = -(-len(panels) // 4)
    return save_montage(panels, -(-len(panels) // rows), reel.scene.theme, path)


def _spaced(reel: Reel) -> list[int]:
    drawn = reel.scene.steps
    places = np.linspace(0, len(drawn) - 1, min(_DEFAULT_PANELS, len(drawn))).round().astype(int)
    if reel.scene.blinks and len(drawn) > 2 * _DEFAULT_PANELS:
        places[1:-1] += (places[1:-1] - np.arange(1, len(places) - 1)) % 2  # Both phases show.
    return [drawn[place] for place in places]
