"""WCAG 2.3.1, one pixel and one field at a time."""

from functools import cache
from math import dist

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


@cache
def light(colour):
    """Luminance, whether it is a saturated red, and CIE 1976 u'v'."""
    levels = (level / 255 for level in colour)
    r, g, b = (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in levels)
    x = 0.4124 * r + 0.3576 * g + 0.1805 * b
    y = 0.2126 * r + 0.7152 * g + 0.0722 * b
    z = 0.0193 * r + 0.1192 * g + 0.9505 * b
    total = x + 15 * y + 3 * z
    chromaticity = (4 * x / total, 9 * y / total) if total else (3.8 / 19.2, 9 / 19.2)
    return y, r > 0 and r / (r + g + b) >= 0.8, chromaticity


def general_turns(colours):
    """For each picture, 1 or -1 if it completes a transition up or down, else 0."""
    since, last = [], 0
    for now, _, _ in map(light, colours):
        since.append(now)
        up = last <= 0 and now - min(since) >= 0.1 and min(since) < 0.8
        down = last >= 0 and max(since) - now >= 0.1 and now < 0.8
        if up or down:
            since, last = [now], up - down
        yield up - down


def red_turns(colours):
    red, was_red, since = light((255, 0, 0))[2], light(colours[0])[1], []
    for _, is_red, now in map(light, colours):
        turn = 0
        if is_red == was_red:
            since.append(now)
        elif dist(now, (min if was_red else max)(since, key=lambda uv: dist(uv, red))) > 0.2:
            since, was_red, turn = [now], is_red, 1 if is_red else -1
        yield turn


def area(ways, field):
    opposite = {way: np.pad(ways == -way, 2) for way in (1, -1)}
    spoilt = {way: sliding_window_view(opposite[way], (3, 3)).any((2, 3)) for way in opposite}
    counts = np.zeros(ways.shape, int)
    for y, x in np.argwhere(ways):
        counts[y, x] = not spoilt[ways[y, x]][y : y + 3, x : x + 3].all()
    return sliding_window_view(counts, np.minimum(field, ways.shape)).sum((2, 3)).max()


def largest_area(pictures, delays, field):
    """Of RGB pictures. Areas count at each moment when a pixel that flashes changes."""
    pictures, starts = np.array(pictures), np.cumsum([0, *delays[:-1]])
    histories = [
        tuple(map(tuple, one))
        for one in np.moveaxis(pictures, 0, 2).reshape(-1, len(delays), 3).tolist()
    ]
    areas = [0]
    for rule in (general_turns, red_turns):
        known = {history: list(rule(history)) for history in set(histories)}
        turns = np.array([known[history] for history in histories]).T.reshape(pictures.shape[:3])
        ways = np.zeros(turns.shape[1:], int)
        for now, start in enumerate(starts):
            ways = np.where(turns[now], turns[now], ways)
            flashes = abs(turns[(start - 1000 < starts) & (starts <= start)]).sum(0) >= 7
            if flashes[(pictures[now] != pictures[now - 1]).any(2)].any():
                areas.append(area(ways * flashes, field))
    return max(areas)
