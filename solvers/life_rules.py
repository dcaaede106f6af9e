"""Parses the common notations for Life-like rules into the 512 entries of a day 20 rule."""

import re
from binascii import a2b_base64

import numpy as np

from .arrays import Cells
from .day20 import RULE_LENGTH
from .puzzle_input import PIXELS
from .text import values

CONWAY = "B3/S23"

# Each neighbour's bit in the index of a rule entry, clockwise from north.
_NEIGHBOUR_BITS = {"n": 128, "ne": 64, "e": 8, "se": 1, "s": 2, "sw": 4, "w": 32, "nw": 256}
_CENTER_BIT = 16

# Neighbour masks by a rule's suffix: Moore, hexagonal (on a sheared grid) and von Neumann.
_NEIGHBOURHOODS = {
    "": sum(_NEIGHBOUR_BITS.values()),
    "h": sum(_NEIGHBOUR_BITS.values()) - _NEIGHBOUR_BITS["ne"] - _NEIGHBOUR_BITS["sw"],
    "v": _NEIGHBOUR_BITS["n"] + _NEIGHBOUR_BITS["e"] + _NEIGHBOUR_BITS["s"] + _NEIGHBOUR_BITS["w"],
}
_MAP_LENGTHS = {86: "", 22: "h", 6: "v"}

# Each Hensel letter names one arrangement of live neighbours, with its rotations and reflections.
# From five neighbours up, a letter gives the arrangement of the dead ones.
_HENSEL_LETTERS = {
    1: "c:ne e:n",
    2: "c:ne,se e:n,e k:n,se a:n,ne i:n,s n:ne,sw",
    3: "c:ne,se,sw e:n,e,s k:n,e,sw a:n,ne,e i:nw,n,ne n:n,ne,se y:n,se,sw q:n,ne,sw j:n,ne,w "
    "r:n,ne,s",
    4: "c:ne,se,sw,nw e:n,e,s,w k:n,ne,se,w a:n,ne,e,se i:n,ne,se,s n:n,ne,se,nw y:n,ne,se,sw "
    "q:n,ne,e,sw j:n,ne,s,w r:n,ne,e,s t:n,se,s,sw w:n,ne,sw,w z:n,ne,s,sw",
}

_COUNTS = r"(?:[0-9](?:-?[cekainyqjrtwz]+)?)*"
_NOTATIONS = (
    rf"b(?P<born>{_COUNTS})[/_]?s(?P<survive>{_COUNTS})",
    rf"s(?P<survive>{_COUNTS})[/_]?b(?P<born>{_COUNTS})",
    rf"b(?P<born>{_COUNTS})[/_](?P<survive>{_COUNTS})",
    rf"s?(?P<survive>{_COUNTS})[/_](?P<born>{_COUNTS})",
    rf"b(?=\d)(?P<born>{_COUNTS})(?P<survive>)",
)


def parse_rule(text: str) -> Cells:
    """Return a rule's 512 entries, or raise a ValueError that quotes the rule.

    The text may be like B3/S23, 23/3, Hensel's B2-a/S12, Golly's MAP..., or day 20's 512
    characters.
    """
    rule = "".join(text.split())
    try:
        return _parse_entries(rule)
    except ValueError as error:
        shown = rule if len(rule) <= 40 else f"{rule[:37]}..."
        raise ValueError(f"rule {shown!r}: {error}") from None


def _parse_entries(rule: str) -> Cells:
    """Return the 512 entries of a rule in any notation, written without whitespace."""
    if re.search(r":[a-z]", rule, re.I):
        raise ValueError("bounded grids are not supported, only the infinite plane")
    if rule.startswith("MAP"):
        return _from_map(rule.removeprefix("MAP").rstrip("="))
    if rule and not rule.strip(PIXELS.symbols):
        if len(rule) != RULE_LENGTH:
            raise ValueError(f"it has {len(rule)} entries and needs {RULE_LENGTH}")
        return values(rule, PIXELS)
    rule = rule.lower().removesuffix("history")  # Its first two states follow the base rule.
    rule = CONWAY.lower() if rule == "life" else rule
    for notation in _NOTATIONS:
        if match := re.fullmatch(f"{notation}(?P<suffix>[hv]?)", rule):
            return _from_counts(**match.groupdict())
    raise ValueError(_why_unknown(rule))


def _why_unknown(rule: str) -> str:
    """Return the error message for a rule that matches no supported notation."""
    if re.match(r"r\d+,", rule):
        return "Larger than Life rules are not supported, only a 3x3 neighbourhood"
    if re.fullmatch(r"[^/]*/[^/]*/[cg]?\d+[hv]?", rule):
        return "many-state (Generations) rules are not supported, only two states"
    expected = f"expected the likes of {CONWAY}, 23/3, B2-a/S12, MAP... or 512 of '#' and '.'"
    if re.search("[a-z]{3}", rule) and "/" not in rule:
        return f"named and many-state rules are not supported; {expected}"
    return expected


def _from_map(digits: str) -> Cells:
    """Return the 512 entries of a MAP rule, given its base64 digits."""
    if len(digits) not in _MAP_LENGTHS or not re.fullmatch("[A-Za-z0-9+/]+", digits):
        raise ValueError("MAP must be followed by 86, 22 or 6 base64 characters")
    # A smaller neighbourhood lists its entries in the same order, without the cells it ignores.
    used = _NEIGHBOURHOODS[_MAP_LENGTHS[len(digits)]] | _CENTER_BIT
    _, position = np.unique(np.arange(RULE_LENGTH) & used, return_inverse=True)
    return np.unpackbits(np.frombuffer(a2b_base64(f"{digits}=="), np.uint8))[position]


def _from_counts(born: str, survive: str, suffix: str) -> Cells:
    """Return the 512 entries of a rule, given its birth and survival counts and its suffix."""
    neighbours = _NEIGHBOURHOODS[suffix]
    if_dead, if_alive = _arrangements(born, neighbours), _arrangements(survive, neighbours)
    lit = [n & neighbours in (if_alive if n & _CENTER_BIT else if_dead) for n in range(RULE_LENGTH)]
    return np.array(lit, np.uint8)


def _arrangements(counts: str, neighbours: int) -> set[int]:
    """Return the bit masks of live neighbours that counts such as "2-a3" stand for."""
    found: set[int] = set()
    for digit, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", counts):
        count = int(digit)
        if count > neighbours.bit_count():
            raise ValueError(f"a cell has only {neighbours.bit_count()} neighbours, not {count}")
        if letters and neighbours != _NEIGHBOURHOODS[""]:
            raise ValueError("Hensel's letters are only for the neighbourhood of eight cells")
        every = {
            n & neighbours for n in range(RULE_LENGTH) if (n & neighbours).bit_count() == count
        }
        named = {mask for letter in letters for mask in _hensel_arrangements(count, letter)}
        found |= named if letters and not minus else every - named
    return found


def _hensel_arrangements(count: int, letter: str) -> set[int]:
    """Return the bit masks of live neighbours that one count and Hensel letter stand for."""
    examples = dict(
        pair.split(":") for pair in _HENSEL_LETTERS.get(min(count, 8 - count), "").split()
    )
    if letter not in examples:
        raise ValueError(f"Hensel's notation has no {count}{letter}")
    positions = [list(_NEIGHBOUR_BITS).index(name) for name in examples[letter].split(",")]
    bits, inverse = list(_NEIGHBOUR_BITS.values()), _NEIGHBOURHOODS[""] if count > 4 else 0
    return {
        sum(bits[(mirror * position + turn) % 8] for position in positions) ^ inverse
        for mirror in (1, -1)
        for turn in (0, 2, 4, 6)
    }
