from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import render
from browser import canvas_pixels
from outside import library
from viewing import assert_same, delays, ffmpeg_pictures, loop_field, pictures

NOISE = np.random.default_rng(0).integers(0, 256, (4, 20, 30, 3), np.uint8)
NOISE[2] = NOISE[1]
NOISE[3, 5:] = NOISE[2, 5:]
FEW = NOISE // 128 * 200


@pytest.mark.parametrize("steps", [NOISE, FEW], ids=["many", "few"])
@pytest.mark.parametrize("name", ["a.png", "a.webp", "pngs"])
@pytest.mark.parametrize("scale", [1, 3])
def test_lossless_formats_are_exact(tmp_path, steps, name, scale):
    animation = render.animate(steps, scale=scale)
    expected = steps.repeat(scale, axis=1).repeat(scale, axis=2)
    assert_same(animation, expected)
    assert_same(pictures(animation.save(tmp_path / name).path), expected)


@pytest.mark.parametrize(
    ("form", "options"),
    [
        (Image.fromarray, {}),
        (lambda rgb: Image.fromarray(rgb).convert("RGBA"), {}),
        (lambda rgb: rgb.astype(int), {}),
        (lambda rgb: rgb / 255, {"range": (0, 1)}),
        (lambda rgb: np.float32(rgb / 127.5 - 1), {"range": (-1, 1)}),
        (lambda rgb: np.where(rgb == 255, 1.3, rgb / 255), {"range": (0, 1), "clip": True}),
        (lambda rgb: rgb.transpose(2, 0, 1), {"channels": "first"}),
        (lambda rgb: library("torch").tensor(rgb).permute(2, 0, 1), {"channels": "first"}),
        (lambda rgb: library("jax.numpy").asarray(rgb) / 255, {"range": (0, 1)}),
    ],
)
def test_every_form_of_colour(form, options):
    assert_same(render.animate(map(form, NOISE), scale=1, **options), NOISE)


@pytest.mark.parametrize("steps", [NOISE, FEW], ids=["many", "few"])
def test_alpha_shows_the_page_as_pillow_composites_it(steps):
    rgba = np.dstack([steps[0], steps[1, ..., 0]])
    page = Image.new("RGBA", (32, 22), "teal")
    page.alpha_composite(Image.fromarray(rgba), (1, 1))
    (picture,) = render.animate([rgba], colors="teal,white", margin=1, scale=1)
    assert np.abs(picture - np.asarray(page, int)[..., :3]).max() <= 1


def test_a_frame_places_fills_and_captions_colours():
    steps = [
        render.Frame(NOISE[0], facts={"n": 1}),
        render.Frame(NOISE[1], origin=(0, 5), background="red", facts={"n": 22}),
    ]
    _, second = render.animate(steps, scale=5)
    blank = [render.Frame(np.zeros((20, 35), int), facts=step.facts) for step in steps]
    assert np.array_equal(second[100:], list(render.animate(blank, scale=5))[1][100:])
    assert np.array_equal(second[:100:5, 25::5], NOISE[1])
    assert (second[:100, :25] == (255, 0, 0)).all()


def test_an_edited_puzzle_is_an_exact_gif(tmp_path):
    expected = [255 - picture[::-1] for picture in render.day11(frames=9)]
    assert_same(pictures(render.animate(expected).save(tmp_path / "a.gif").path), expected)


def test_video(tmp_path):
    library("imageio_ffmpeg")
    ramp = np.dstack([*np.mgrid[60:124, 60:124], np.full((64, 64), 90)])
    saved = render.animate([ramp, ramp + 9], scale=2, hold=0).save(tmp_path / "a.mp4")
    seen = ffmpeg_pictures(saved.path, (128, 128))
    assert np.abs(seen[1][::2, ::2] - (ramp + 9)).mean() < 3


def test_the_player(visit, tmp_path):
    page = visit(render.animate(NOISE).save(tmp_path / "a.html").path, reduced_motion="reduce")
    page.locator(".facts", has_text="step 0").wait_for()
    page.get_by_label("Zoom").select_option("1")
    assert np.array_equal(canvas_pixels(page.locator("canvas"))[..., :3], NOISE[0])
    page.locator("canvas").hover(position={"x": 1, "y": 1})
    page.get_by_text("#" + NOISE[0, 0, 0].tobytes().hex()).wait_for()


def test_flashing_is_seen(tmp_path):
    with pytest.warns(render.FlashWarning):
        render.animate([NOISE[0] // 8, 255 - NOISE[0] // 8] * 5, fps=10).save(tmp_path / "a.png")


def test_a_golden_holds_the_exact_pictures(pytester):
    pytester.makepyfile(
        test_a="""
        import numpy as np, render
        def test_a(golden):
            golden.check(render.animate(np.load("steps.npy"), scale=1))
        """
    )
    np.save("steps.npy", NOISE)
    pytester.runpytest_subprocess("--golden-update").assert_outcomes(passed=1)
    assert_same(pictures(Path("golden/test_a/test_a.png")), NOISE)


@pytest.mark.parametrize("name", ["in.gif", "in.png", "in.webp", "in/"])
def test_frames_takes_pictures(cli, name):
    source = render.day11(frames=3, loop=2, delay="300ms", hold="1s")
    source.save(name)
    assert cli(f"frames {name} -o a.png").status == 0
    assert_same(pictures(Path("a.png")), source)
    timing = ([200, 200, 200, 2000], 0) if name == "in/" else ([300, 300, 300, 1000], 2)
    assert (delays(Path("a.png")), loop_field(Path("a.png"))) == timing
    cli(f"frames {name} -o a.png --delay 400ms --hold 0")
    assert delays(Path("a.png")) == [400] * 4


@pytest.mark.parametrize(
    ("steps", "options", "cause"),
    [
        ([NOISE[0], NOISE[0, ..., 0]], {}, "step 1: it holds values"),
        ([NOISE[0], NOISE[0] / 2], {}, r"step 1: .*range=\(0, 255\)"),
        ([NOISE[0], NOISE[0].astype(int) + 9], {}, "step 1: .*0 to 255"),
        ([NOISE[0] / 200], {"range": (0, 1)}, "step 0: 1.275 is outside"),
        ([NOISE[0] / 255], {"range": "auto"}, "step 0: .*fixed range"),
        ([NOISE[0].transpose(2, 0, 1)], {}, "step 0: .*channels='first'"),
        ([NOISE[0, ..., :2]], {}, r"step 0: .*not shape \(20, 30, 2\)"),
        (NOISE, {"digits": True}, "no values to write"),
        (NOISE, {"colors": "viridis"}, "own colours"),
    ],
)
def test_refusals(steps, options, cause):
    with pytest.raises(render.Error, match=cause):
        render.animate(steps, **options)
