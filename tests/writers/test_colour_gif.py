"""True colour in a GIF, as Pillow, ffmpeg and stb_image see it."""

import math
import warnings

import numpy as np
import pytest
from PIL import Image

import render
import stb
from render.color.pixels import opaque
from render.writers import gif
from render.writers.quantise import Lookup, choose
from viewing import assert_same, delays, ffmpeg_pictures, pictures

Y, X = np.mgrid[:64, :96]
GRADIENT = np.dstack([X * 2, Y * 3, 200 - X]).astype(np.uint8)


@pytest.fixture(params=["C", "Pillow"])
def encoder(request, monkeypatch):
    if request.param == "Pillow":
        monkeypatch.setattr(gif, "compress", gif.compress_with_pillow)


def saying(write):
    """What a call gives, and its notes."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return write(), [str(warning.message) for warning in caught]


def played(animation, folder, is_exact):
    """Its GIF's pictures, on which three decoders agree."""
    saved, notes = saying(lambda: animation.save(folder / "a.gif"))
    assert ["quantised" in text for text in notes] == ([] if is_exact else [True])
    assert saved.bytes == saved.path.stat().st_size
    seen, by_stb = pictures(saved.path), stb.play(saved.path.read_bytes())
    assert_same(by_stb.pictures, seen)
    assert by_stb.delays == delays(saved.path)
    assert_same(ffmpeg_pictures(saved.path, (saved.width, saved.height)), seen)
    return np.array(seen)


def distinct(count, rng):
    numbers = rng.choice(2**24, count, replace=False)
    return np.stack([numbers >> shift & 255 for shift in (0, 8, 16)], -1).astype(np.uint8)


def repainted(counts, rng):
    """Steps in each of which as many scattered cells get a new colour, the first all of them."""
    colours = np.split(distinct(sum(counts), rng), np.cumsum(counts))
    steps = [np.resize(colours[0], (20 * 30, 3))]
    for new in colours[1:-1]:
        steps.append(steps[-1].copy())
        steps[-1][rng.choice(20 * 30, len(new), replace=False)] = new
    return np.reshape(steps, (-1, 20, 30, 3))


def waves(count):
    phases = np.dstack([X / 11, Y / 9 + X / 30, np.hypot(X - 48, Y - 32) / 6])
    speeds = np.array([0.1, -0.2, 0.07])
    return np.array([127.5 + 127 * np.sin(phases + t * speeds) for t in range(count)], np.uint8)


def decibels(seen, wanted):
    return 10 * math.log10(255**2 / np.square(np.array(seen, float) - wanted).mean())


@pytest.mark.slow
@pytest.mark.parametrize("count", [255, 256])
@pytest.mark.parametrize("scale", [1, 3])
def test_one_palette_is_exact(tmp_path, encoder, count, scale):
    rng = np.random.default_rng(count)
    steps = distinct(count, rng)[[rng.permutation(600).reshape(20, 30) % count for _ in range(3)]]
    seen = played(render.animate(steps, scale=scale), tmp_path, is_exact=True)
    assert_same(seen, steps.repeat(scale, 1).repeat(scale, 2))


@pytest.mark.slow
@pytest.mark.parametrize(
    "counts", [[256, 255, 0, 1, 255], [3, 200, 2, 4, 128, 127, 0], [1, 255, 255]], ids=str
)
@pytest.mark.parametrize("scale", [1, 3])
def test_a_palette_for_each_picture_is_exact(tmp_path, encoder, counts, scale):
    steps = repainted(counts, np.random.default_rng(0))
    seen = played(render.animate(steps, scale=scale), tmp_path, is_exact=True)
    assert_same(seen, steps.repeat(scale, 1).repeat(scale, 2))


@pytest.mark.slow
def test_each_picture_may_fill_its_palette(tmp_path):
    greys = np.arange(256, dtype=np.uint8).repeat(3).reshape(16, 16, 3)
    steps = [greys, *distinct(512, np.random.default_rng(0)).reshape(2, 16, 16, 3)]
    for some in steps, steps[::-1], [greys, greys[::-1]]:
        assert_same(played(render.animate(some, scale=1), tmp_path, is_exact=True), some)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_captioned_changes_that_fit_are_exact(tmp_path, seed):
    rng = np.random.default_rng(seed)
    steps = repainted([250, 100, *rng.choice([0, 1, 7, 253], 5)], rng)
    frames = [render.Frame(step, facts={"n": n // 2}) for n, step in enumerate(steps)]
    animation = render.animate(frames, scale=seed + 1, margin=seed % 2)
    assert_same(played(animation, tmp_path, is_exact=True), animation)


@pytest.mark.parametrize("counts", [[257, 1], [9, 256], [200, 200, 200, 300]], ids=str)
def test_one_colour_too_many_is_quantised(tmp_path, counts):
    steps = repainted(counts, np.random.default_rng(0))
    assert decibels(played(render.animate(steps, scale=1), tmp_path, is_exact=False), steps) > 25


def test_quantising_beats_pillows_median_cut(tmp_path, encoder):
    steps = waves(20)
    theirs = Image.fromarray(np.vstack(steps)).quantize(256).convert("RGB")
    seen = played(render.animate(steps, scale=1), tmp_path, is_exact=False)
    assert decibels(seen, steps) > decibels(theirs, np.vstack(steps))


@pytest.mark.parametrize("scale", [1, 4])
def test_what_does_not_change_never_flickers_and_flat_colours_are_exact(tmp_path, scale):
    steps = waves(12)
    steps[:, :, :30] = GRADIENT[:, :30]
    steps[:, :12, 40:60] = 101, 57, 3
    steps[7, 30:, 40:] = 9, 250, 131
    frames = [render.Frame(step, facts={"n": n}) for n, step in enumerate(steps)]
    animation = render.animate(frames, scale=scale, margin=1)
    seen, exact = played(animation, tmp_path, is_exact=False), np.array(list(animation))
    stays = (exact[1:] == exact[:-1]).all(axis=-1)
    assert np.array_equal(seen[1:][stays], seen[:-1][stays])
    assert np.array_equal(seen[:, 65 * scale :], exact[:, 65 * scale :])
    for colour in (101, 57, 3), (9, 250, 131):
        assert (seen[(exact == colour).all(axis=-1)] == colour).all()


def test_a_sprite_keeps_its_colour_and_leaves_no_trail(tmp_path):
    steps = np.array([GRADIENT] * 20)
    for n in range(1, 19):
        steps[n, n : n + 4, 4 * n : 4 * n + 4] = 91, 95, 150  # Close to those beneath.
    seen = played(render.animate(steps, scale=1), tmp_path, is_exact=False)
    assert np.array_equal(seen[-1], seen[0])
    assert (seen[(steps == (91, 95, 150)).all(axis=-1)] == (91, 95, 150)).all()


def test_a_long_run_of_a_small_grid_is_sampled_all_over(tmp_path):
    steps = np.array([GRADIENT[::2, ::3] + np.uint8(n % 2) for n in range(300)])
    assert decibels(played(render.animate(steps, scale=1), tmp_path, is_exact=False), steps) > 35


def test_one_picture(tmp_path):
    seen = played(render.animate([GRADIENT], scale=1), tmp_path, is_exact=False)
    assert decibels(seen[0], GRADIENT) > 35


@pytest.mark.parametrize("count", [1, 2, 100, 255])
def test_a_colour_is_looked_up_within_a_cube_of_the_nearest(count):
    rng = np.random.default_rng(count)
    palette = distinct(count, rng)
    colours = np.vstack([palette, distinct(2000, rng)])
    found = Lookup(palette).indices(opaque(colours))
    distances = np.linalg.norm(colours[:, None].astype(float) - palette, axis=2)
    assert found[:count].tolist() == list(range(count))
    assert (distances[range(len(found)), found] <= distances.min(axis=1) + 2 * math.sqrt(27)).all()


@pytest.mark.parametrize("count", [0, 1, 40])
def test_a_sample_of_few_colours_keeps_them_all(count):
    colours = opaque(distinct(2 + count, np.random.default_rng(0)))
    assert set(opaque(choose(colours.repeat(3), colours[:2], 255))) == set(colours)


@pytest.mark.slow
def test_size_trials_and_two_gifs_say_it_once(cli, tmp_path):
    whole = render.animate(waves(12), scale=4).save(tmp_path / "in.png")
    result = cli(f"frames {whole.path} -o a.gif -o b.gif --max-size 60kB")
    assert result.status == 0
    assert result.err.count("quantised") == 1
    assert "to meet the limit" in result.err
    assert (tmp_path / "a.gif").stat().st_size <= 60_000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "is_lossless"),
    [
        ({}, True),
        ({"max_size": "5MB"}, True),
        ({"max_size": "95kB"}, False),
        ({"for_": "github"}, False),
    ],
)
def test_an_embed_prefers_exact_pictures(tmp_path, options, is_lossless):
    noise = np.random.default_rng(0).integers(0, 256, (8, 64, 96, 3), np.uint8)
    animation = render.animate(noise, scale=1)
    saved, notes = saying(lambda: animation.embed(tmp_path / "post", **options))
    assert sum("quantised" in text for text in notes) == 1
    assert (saved.path.suffix != ".gif") == is_lossless
    kept = [path for path in saved.path.parent.glob("post*") if "poster" not in path.name]
    assert {path.suffix for path in kept} == {".gif", saved.path.suffix}
    if is_lossless:
        assert_same(pictures(saved.path), noise)
