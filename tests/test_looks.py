from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import render
from render.color.themes import DARK_AND_LIGHT
from render.options.keywords import CELL_SHAPES
from viewing import luminance, pictures

SHAPES = [shape for shape in CELL_SHAPES if shape not in ("text", "hex")]
PAGES = [(name, sign) for pair in DARK_AND_LIGHT for name, sign in zip(pair, (1, -1), strict=True)]


def tiles(**look):
    """The cells for energies 0 to 9, then for a flash."""
    (charges,) = render.day11("0123456789", frames=0, no_caption=True, scale=24, **look)
    (flash,) = render.day11("90", start=1, frames=1, no_caption=True, scale=24, **look)
    return [*np.hsplit(charges, 10), flash[:, :24]]


@pytest.mark.parametrize("cells", SHAPES)
@pytest.mark.parametrize(("theme", "sign"), PAGES)
def test_charge_and_flash_read_by_luminance_alone(theme, sign, cells):
    levels = [sign * luminance(tile).mean() for tile in tiles(theme=theme, cells=cells)]
    if theme == "dawn":  # Its flash is a bright lamp.
        levels.pop()
    assert all(lower < higher for lower, higher in pairwise(levels))


@pytest.mark.parametrize("cells", [shape for shape in CELL_SHAPES if shape not in ("text", "hex")])
def test_at_dawn_a_flash_is_brighter_than_any_charge_and_the_finale_is_light(cells):
    *charges, flash = (luminance(tile[12, 12]) for tile in tiles(theme="dawn", cells=cells))
    assert flash > max(charges) + 0.1
    *_, finale = render.day11("99", theme="dawn", cells=cells, scale=24, no_caption=True)
    assert luminance(finale).mean() > 0.7


def test_sparks_take_half_the_bytes_of_a_glow(tmp_path):
    spark, glow = (
        render.day11(random="10x10", frames=200, cells=cells).save(tmp_path / "a.gif").bytes
        for cells in ("spark", "glow")
    )
    assert spark <= glow / 2


def test_the_sheet_of_themes_shows_them_all(cli):
    assert "8 pictures" in cli("themes -o all.png").out
    (sheet,) = pictures(Path("all.png"))
    for page in ["050d1f", "f6faf9", "140c14", "fbf6ea", "111111", "ffffff", "12122b", "f7f7fc"]:
        assert (sheet == list(bytes.fromhex(page))).all(axis=2).any()


@pytest.mark.parametrize(("theme", "sign"), PAGES)
def test_pixels_and_captions_have_wcag_contrast(theme, sign):
    (picture,) = render.day20(frames=0, theme=theme, scale=2)
    page, *others = sorted(
        luminance(np.unique(picture.reshape(-1, 3), axis=0)) + 0.05, reverse=sign < 0
    )
    assert len(others) == 2
    assert all((other / page) ** sign >= 4.5 for other in others)


@pytest.mark.parametrize("cells", SHAPES)
def test_digits_tell_energies_apart_when_colour_does_not(cells):
    drawn = tiles(colors="black,gray,gray,white", cells=cells, digits=True)
    assert len({tile.tobytes() for tile in drawn}) == 11


def test_own_colours_are_exact():
    drawn = tiles(colors=["navy", "rgb(9, 18, 27)", (90, 0, 0), "#ffd700"], cells="dot")
    assert [drawn[n][12, 12].tolist() for n in (0, 9, 10)] == [
        [9, 18, 27],
        [90, 0, 0],
        [255, 215, 0],
    ]
    assert drawn[0][0, 0].tolist() == [0, 0, 128]


def test_a_sheet_holds_the_chosen_steps(cli):
    cli("day11 --frames 9 --plain --scale 9 --sheet s.png --sheet-steps 7,2")
    (sheet,) = pictures(Path("s.png"))
    steps = list(render.day11(frames=9, plain=True, scale=9))
    assert np.array_equal(sheet[12:102, 12:102], steps[7])
    assert np.array_equal(sheet[12:102, 114:204], steps[2])
    assert sheet[102:].any()
    assert "step 10 is not drawn" in cli("day11 --frames 9 --sheet s.png --sheet-steps 10").refusal
