from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont, features

import outside
import render
from render.draw.text.font import font_of
from render.draw.text.font_file import open_font

GLYPHS = {" ": "00 00 00", "?": "E0 20 40", "0": "E0 A0 E0", "章": "40 E0 A0"}


@pytest.fixture(scope="module")
def dejavu():
    path = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
    return path if path.exists() else outside.missing("DejaVu Sans")


@pytest.fixture(params=[[], ["DEFAULT_CHAR 63"]], ids=["space", "question mark"])
def bdf(tmp_path, request):
    facts = ["PIXEL_SIZE 6", "FONT_ASCENT 4", "FONT_DESCENT 2", *request.param]
    facts += ['CHARSET_REGISTRY "ISO10646"', 'CHARSET_ENCODING "1"']
    lines = ["STARTFONT 2.1", "FONT tiny", "SIZE 6 72 72", "FONTBOUNDINGBOX 3 3 0 0"]
    lines += [f"STARTPROPERTIES {len(facts)}", *facts, "ENDPROPERTIES", f"CHARS {len(GLYPHS)}"]
    for character, rows in GLYPHS.items():
        lines += [f"STARTCHAR u{ord(character)}", f"ENCODING {ord(character)}", "SWIDTH 666 0"]
        lines += ["DWIDTH 4 0", "BBX 3 3 0 0", "BITMAP", *rows.split(), "ENDCHAR"]
    (path := tmp_path / "tiny.bdf").write_text("\n".join([*lines, "ENDFONT\n"]))
    return path


def test_a_bitmap_font_is_drawn_dot_for_dot(bdf):
    font = font_of(bdf)
    rows = ["".join(".#"[dot] for dot in row) for row in font.lettering("章?")]
    assert rows == ["........", ".#..###.", "###...#.", "#.#..#..", "........", "........"]
    assert (font.missing("章 ?0"), font.missing("章魚")) == (None, "魚")
    (picture,) = render.animate(["章"], cells="text", font=bdf, scale=9)
    assert (picture[3:6, 3:6] != picture[0, 0]).any(axis=2).sum() == 6


@pytest.mark.slow
def test_a_font_costs_one_colour_and_reaches_cells_captions_and_sheets(dejavu, tmp_path):
    animation = render.animate(["Ж"], cells="text", caption="шаг {step} ✓", font=str(dejavu))
    (picture,) = animation
    for part in picture[:480], picture[480:]:
        assert len(np.unique(part.reshape(-1, 3), axis=0)) == 2
    assert animation.sheet(tmp_path / "s.png").pictures == 1
    (labelled,) = render.animate(["Ж"], digits=True, font=dejavu)
    assert len(np.unique(labelled.reshape(-1, 3), axis=0)) == 2


@cache
def dots_by_pillow(path, text):
    pen = ImageDraw.Draw(image := Image.new("1", (80, 40)))
    pen.text((10, 10), text, 1, ImageFont.truetype(path, 16))
    return np.count_nonzero(image)


@given(text=st.text("Wij 019ЖшΩ✓É\n", min_size=1, max_size=90), width=st.integers(1, 900))
def test_a_caption_is_never_clipped(dejavu, text, width):
    text = text.replace("WЖ", "W Ж")  # The only neighbours that may share a dot.
    look = {"colors": "black,white", "scale": 1, "font": dejavu}
    (picture,) = render.animate([np.zeros((2, width), bool)], caption=text, **look)
    dots = sum(dots_by_pillow(dejavu, letter) for letter in "".join(text.split()))
    assert np.count_nonzero(picture.any(axis=2)) in [dots * zoom**2 for zoom in (1, 2, 3)]
    assert len(picture) % 2 == 0


def test_a_box_is_not_taken_for_a_missing_glyph(dejavu):
    assert font_of(dejavu).missing("□▯☐?\ufffd ✓\ufe0f\u200d") is None
    with pytest.raises(render.Error, match=r"DejaVuSans.ttf has no '章' \(U\+7AE0"):
        iter(render.day20(caption="✓ 章", font=dejavu))


def test_right_to_left_text_starts_at_the_right(dejavu):
    if not features.check("raqm"):
        outside.missing("FriBiDi")
    font = font_of(dejavu)
    left, right = np.array_split(font.lettering("ש    ד"), 2, axis=1)
    assert (left.sum(), right.sum()) == (font.lettering("ד").sum(), font.lettering("ש").sum())


def test_right_to_left_text_is_refused_where_it_would_be_reversed(dejavu, monkeypatch):
    monkeypatch.setattr(ImageFont.core, "HAVE_RAQM", False)
    assert "FriBiDi" in open_font(dejavu).refusal("שלב")


@pytest.mark.parametrize("limit", ["", "--max-size 1MB"])
def test_the_player_needs_no_font(cli, visit, limit):
    assert cli(f"day20 --frames 1 --caption '章魚 <b> ✓' -o x.html {limit}").status == 0
    visit(Path("x.html").absolute()).get_by_text("章魚 <b> ✓").wait_for()


@pytest.mark.parametrize("output", ["-o x.gif", "-o pngs/", "--sheet s.png", "--embed post"])
def test_pixels_do_and_nothing_is_written(cli, output):
    refusal = cli(f"day20 --caption 'done 章' -o x.html {output}").refusal
    assert "no '章' (U+7AE0 CJK UNIFIED IDEOGRAPH-7AE0)" in refusal
    assert "--font" in refusal
    assert not list(Path().iterdir())


def test_iterating_and_goldens_need_the_font_too(golden):
    animation = render.day20(caption="章魚")
    for use, error in (iter, render.Error), (golden.check, pytest.fail.Exception):
        with pytest.raises(error, match="font has no '章'"):
            use(animation)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent.ttf", "no file 'absent.ttf'"), (".", "no file"), ("notes.ttf", "not a TrueType")],
)
def test_what_is_no_font_is_refused(cli, name, cause):
    Path("notes.ttf").write_text("not a font")
    assert cause in cli("day20 --font", name).refusal
