"""The checks find what a naive reference finds, in a field shrunk to make that quick."""

import tracemalloc

import numpy as np
import pytest

import naive_flashing
from render.base.boxes import Box
from render.flash import area, cells, meter, plain_sites
from render.flash.cells import CellCheck, PixelCheck
from render.flash.meter import CellSites, Meter

FIELD = 7, 10
COLOURS = np.array(
    [[0] * 3, [255] * 3, [255, 0, 0], [127] * 3, [70] * 3, [95] * 3, [235] * 3, [255, 95, 95]],
    np.uint8,
)


@pytest.fixture(params=["fastest", "plain"])
def small_field(request, monkeypatch):
    if request.param == "plain":
        monkeypatch.setattr(meter, "Sites", plain_sites.Sites)
    monkeypatch.setattr(area, "FIELD", FIELD)
    monkeypatch.setattr(meter, "FIELD", FIELD)
    monkeypatch.setattr(meter, "_PIECE", 16)


def packed(rgb):
    return np.insert(rgb, 3, 255, axis=-1).view(np.uint32)[..., 0]


def changes(rng, shape, shades):
    """Whole pictures, the box in which each changed, and delays. A few places flicker."""
    corners = [np.sort(rng.integers(0, np.add(shape, 1), (2, 2)), axis=0).tolist() for _ in "abc"]
    places = [
        Box(top, left, bottom - top, right - left) for (top, left), (bottom, right) in corners
    ]
    whole = Box(0, 0, *shape)
    grain, noise = rng.integers(1, 4), rng.choice([0, 0.05, 0.3])
    phase = rng.integers(0, 2, shape).repeat(grain, 0).repeat(grain, 1)[: shape[0], : shape[1]]
    picture = np.zeros(shape, np.uint8)
    for number in range(rng.integers(8, 45)):
        box = [*places, whole][rng.integers(4)] if number else whole
        fresh = np.where(
            rng.random(shape) < noise, rng.integers(0, shades, shape), (phase + number) % 2
        )
        picture = picture.copy()
        picture[box.within(whole)] = fresh[box.within(whole)]
        yield picture, box, int(rng.choice([20, 20, 20, 30, 50, 100]))


@pytest.mark.slow
@pytest.mark.usefixtures("small_field")
@pytest.mark.parametrize("seed", range(24))
def test_the_largest_area_is_the_naive_one(seed):
    rng = np.random.default_rng(seed)
    shape, zoom = (int(rng.integers(1, 20)), int(rng.choice([3, 20, 70]))), seed % 3 + 1
    colours = rng.permutation(COLOURS)
    pictures, boxes, delays = zip(*changes(rng, shape, len(colours)), strict=True)
    found = Meter(shape, CellSites(zoom))
    for picture, box, delay in zip(pictures, boxes, delays, strict=True):
        found.show([(packed(colours)[picture][box.within(boxes[0])], box)], delay)
    shown = colours[np.array(pictures)].repeat(zoom, 1).repeat(zoom, 2)
    expected = naive_flashing.largest_area(shown, delays, FIELD)
    assert (found.worst.area if found.worst else 0) == expected


@pytest.mark.slow
@pytest.mark.usefixtures("small_field")
@pytest.mark.parametrize("seed", range(24))
def test_a_check_fails_just_past_the_naive_area(monkeypatch, seed):
    rng = np.random.default_rng(seed)
    side, zoom = [(1, 1), (1, 2), (1, 5), (3, 1)][seed % 4]
    plays = [1, 2, None][seed % 3]
    tiles = rng.integers(0, len(COLOURS), (5, side, side), np.uint8)
    tiles[:, 0, 0] = rng.permutation(len(COLOURS))[:5]
    tiles[:, -1, -1] = tiles[:, 0, 0]
    pictures, boxes, delays = zip(*changes(rng, (6, 9), len(tiles)), strict=True)
    laid = COLOURS[tiles[np.array(pictures)].swapaxes(2, 3).reshape(len(delays), 6 * side, -1)]
    order = np.tile(np.arange(len(delays)), plays or 8)
    times = np.array(delays)[order]
    reached = times.cumsum() - times <= sum(delays) + 1000
    shown = laid[order[reached]].repeat(zoom, 1).repeat(zoom, 2)
    expected = int(naive_flashing.largest_area(shown, times[reached], FIELD))
    for safe_area in {expected, max(0, expected - 1)}:
        monkeypatch.setattr(cells, "SAFE_AREA", safe_area)
        by_cell, by_pixel = CellCheck(tiles, zoom, COLOURS, plays), PixelCheck(zoom, plays)
        for picture, dots, box, delay in zip(pictures, laid, boxes, delays, strict=True):
            by_cell.add(picture[box.within(boxes[0])], box, delay)
            box = Box(*(side * number for number in box))
            by_pixel.add(packed(dots)[box.within(Box(0, 0, 0, 0))], box, delay)
        areas = [worst and worst.area for worst in (by_cell.close(), by_pixel.close())]
        assert areas == [expected if expected > safe_area else None] * 2


@pytest.mark.usefixtures("small_field")
def test_stripes_count_once_those_that_balanced_them_stop():
    """Three stripes flash against four, from one picture earlier. A far pixel keeps changing."""
    picture, whole = np.zeros((4, 90), np.uint8), Box(0, 0, 4, 90)
    picture[:, 0:7:2] = 1
    found = Meter(picture.shape, CellSites(palette=packed(COLOURS).tobytes()))
    found.show([(picture, whole)], 100)
    for number in range(1, 12):
        picture[:, 1:7:2] ^= 1 <= number <= 7
        picture[:, 0:7:2] ^= 2 <= number <= 8
        picture[0, 89] ^= 1
        boxes = [Box(0, 89, 1, 1), Box(0, 0, 4, 7)][: 2 if number <= 8 else 1]
        found.show([(picture[box.within(whole)], box) for box in boxes], 100)
    assert (found.worst.area, found.worst.end) == (4 * 4, 1100)


def test_memory_is_flat():
    check = CellCheck(np.uint8([[[0]], [[1]]]), 1, COLOURS, None)
    check.add(np.zeros((50, 50), np.uint8), Box(0, 0, 50, 50), 20)
    tracemalloc.start()
    for number in range(5000):
        check.add(np.full((1, 1), number % 2, np.uint8), Box(3, 4, 1, 1), 20)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000
    assert check.close() is None
