"""Round numbers along a scale, and how to write them."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import count, pairwise

Tick = tuple[float, str]


def ticks_within(
    low: float, high: float, fit: Callable[[Sequence[Tick]], bool], are_whole: bool = False
) -> list[Tick]:
    """Return the closest multiples of 1, 2 or 5 times a power of ten for which `fit` holds."""
    ticks: list[Tick] = [(low, f"{low:.6g}")]
    for gap in _gaps(high - low, are_whole) if high > low else ():
        first = math.ceil(Decimal(f"{low:.15g}") / gap - _SLACK)
        last = math.floor(Decimal(f"{high:.15g}") / gap + _SLACK)
        numbers = [multiple * gap for multiple in range(first, last + 1)]
        if numbers and fit(ticks := [(float(n), _written(n, gap, numbers)) for n in numbers]):
            break
        if len(numbers) < 2:
            break
    return ticks


def are_apart(places: Sequence[float], lengths: Sequence[int], gap: float) -> bool:
    """Return whether labels of those lengths, centred on those places, have that gap between."""
    pairs = pairwise(zip(places, lengths, strict=True))
    return all(abs(b - a) >= (before + after) / 2 + gap for (a, before), (b, after) in pairs)


_SLACK = Decimal("1e-6")  # Of a gap, so that a float32 end still gets its tick.
_MOST_TICKS = 12


def _gaps(span: float, are_whole: bool) -> Iterator[Decimal]:
    least = Decimal(f"{max(span / _MOST_TICKS, are_whole):.6g}")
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
