import string

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import render
from render.draw.text import caption
from render.draw.text.font import OURS

# The characters that have so many dots in the font, which test_frozen_looks.py holds still.
WITH_DOTS = {
    0: " \t", 1: ".", 2: ":`", 3: "',-…", 4: ";", 5: "^_~", 6: '!"', 7: "()/<>\\", 8: "|",
    9: "ilrvx+?{}", 10: "1Y=", 11: "7cjIJLT*[]", 12: "fnotuw", 13: "kszCVX%", 14: "234ahFKç",
    15: "69ePSUZ&", 16: "bdmpqyO", 17: "58GHNQ$éñ", 18: "gADEMRW", 19: "0", 20: "B#", 21: "@",
    24: "Å",
}  # fmt: skip
DOTS = {character: dots for dots, characters in WITH_DOTS.items() for character in characters}


@given(
    text=st.text(string.printable[:96] + "éÅçñ…", min_size=1, max_size=90), scale=st.integers(1, 70)
)
def test_a_caption_is_never_clipped(text, scale):
    template = text.replace("{", "{{").replace("}", "}}")
    look = {"colors": "black,blue", "cells": "square", "scale": scale}
    (picture,) = render.day11("0000000000", frames=0, caption=template, **look)
    dots = sum(DOTS[character] for character in text)
    assert np.count_nonzero(picture[..., 0]) in [dots * zoom**2 for zoom in (1, 2, 3)]


def test_every_printable_character_has_its_own_glyph():
    characters = string.printable[:95] + "àáâãäåèéêëìíîïñòóôõöùúûüýÀÉÖÜçšžß"
    assert len({OURS.lettering(character).tobytes() for character in characters}) == len(characters)


@pytest.mark.parametrize(
    ("template", "lit", "expected"),
    [
        ("{lit:,}", 5819, "5,819"),
        ("{lit:,}", "infinite", "infinite"),
        ("{lit:>10,d}|", "infinite", "  infinite|"),
        ("{lit:05}", 7, "00007"),
        ("{{lit}} 100%", 1, "{lit} 100%"),
    ],
)
def test_formats(template, lit, expected):
    assert caption.fill(template, {"lit": lit}) == expected


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{flashes}", "the facts are {step}, {steps}, {lit}"),
        ("{step.__class__}", "there is no"),
        ("{", "Single '{'"),
        ("{step:999999999}", "too wide"),
        ("x" * 501, "limit of 500"),
    ],
)
def test_bad_templates_are_refused_before_drawing(template, cause):
    with pytest.raises(render.Error, match=cause):
        render.day20(caption=template)
