"""Round numbers along a scale, and how to write them."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import count, pairwise

Tick = tuple[float, str]

_SLACK = Decimal("1e-6")  # Of a gap, so that a float32 end still gets its tick.
_MOST_TICKS = 12


def ticks_within(
    low: float, high: float, fit: Callable[[Sequence[Tick]], bool], are_whole: bool = False
) -> list[Tick]:
    """Return the most ticks that `fit`, 1, 2 or 5 times a power of ten apart; or else one."""
    lone = [(low, f"{low:.0f}" if are_whole else f"{low:.6g}")]
    if are_alike(low, high):
        return lone
    for gap in _gaps(max((high - low) / _MOST_TICKS, 1 if are_whole else 0)):
        first = math.ceil(Decimal(f"{low:.15g}") / gap - _SLACK)
        last = math.floor(Decimal(f"{high:.15g}") / gap + _SLACK)
        numbers = [multiple * gap for multiple in range(first, last + 1)]
        ticks = [(float(number), _written(number, gap, numbers)) for number in numbers]
        if len(ticks) < 2 or fit(ticks):
            break
        lone = ticks[:1]
    return ticks or lone


def are_alike(low: float, high: float) -> bool:
    """Return whether two numbers differ by no more than rounding."""
    return math.isclose(low, high, rel_tol=1e-12)


def are_apart(places: Sequence[float], lengths: Sequence[int], gap: float) -> bool:
    """Return whether labels of those lengths, centred on those places, have that gap between."""
    pairs = pairwise(zip(places, lengths, strict=True))
    return all(abs(b - a) >= (before + after) / 2 + gap for (a, before), (b, after) in pairs)


def _gaps(smallest: float) -> Iterator[Decimal]:
    least = Decimal(f"{smallest:.6g}")
    gaps = (
        Decimal(digit).scaleb(power) for power in count(least.adjusted()) for digit in (1, 2, 5)
    )
    return (gap for gap in gaps if gap >= least)


def _written(number: Decimal, gap: Decimal, among: Sequence[Decimal]) -> str:
    """Return a tick with as many decimals as the others, or in powers of ten if that is shorter."""
    size = max(map(abs, among)).adjusted()
    if not number:
        return "0"
    if (size < -3 or size > 5) and size - gap.adjusted() < 3:
        return f"{number.normalize():e}".replace("e+", "e")
    return f"{number:.{max(0, -gap.adjusted())}f}"
