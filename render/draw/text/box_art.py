"""Box drawing, block and arrow characters, drawn to a square's edges so that neighbours join.

Each shape is worked out from its Unicode name, which never changes, in integer arithmetic.
"""

import unicodedata
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Mask: TypeAlias = NDArray[np.bool_]

SHADES = {"░": 25, "▒": 50, "▓": 75}  # Each fills its cell with this percentage of the colour.
_ARROWS = {
    "←": "LEFT",
    "↑": "UP",
    "→": "RIGHT",
    "↓": "DOWN",
    "↔": "LEFT RIGHT",
    "↕": "UP DOWN",
}
_SLANTED_ARROWS = "↖↙↘↗"  # Each is the one before, turned anticlockwise.
_TRIANGLES = {"▲": 0, "◀": 1, "◄": 1, "▼": 2, "▶": 3, "►": 3}  # With their quarter turns.
_OPPOSITE = {"UP": "DOWN", "DOWN": "UP", "LEFT": "RIGHT", "RIGHT": "LEFT"}
_AXES = {"VERTICAL": ("UP", "DOWN"), "HORIZONTAL": ("LEFT", "RIGHT")}
_WEIGHTS = ("LIGHT", "SINGLE", "HEAVY", "DOUBLE")
_DASHES = {"DOUBLE": 2, "TRIPLE": 3, "QUADRUPLE": 4}
_NUMERATORS = {"THREE": 3, "FIVE": 5, "SEVEN": 7}
_EIGHTHS = {"HALF": 4, "QUARTER": 2, "EIGHTH": 1}


def has(text: str) -> bool:
    """Return whether the text is a single character that this module can draw."""
    return len(text) == 1 and (
        "─" <= text <= "▟" or text in _ARROWS or text in _SLANTED_ARROWS or text in _TRIANGLES
    )


def drawn(character: str, side: int) -> Mask:
    """Return a character as a square mask, `side` pixels wide."""
    shapes, name = _Shapes(side), unicodedata.name(character)
    if character in _ARROWS:
        return shapes.arrow(_ARROWS[character].split())
    if character in _SLANTED_ARROWS:
        return np.rot90(shapes.slanted_arrow(), _SLANTED_ARROWS.index(character))
    if character in _TRIANGLES:
        return np.rot90(shapes.triangle(), _TRIANGLES[character])
    if not name.startswith("BOX DRAWINGS"):
        return shapes.block(name)
    if "DIAGONAL" in name:
        falling, rising = shapes.diagonal(), shapes.diagonal()[::-1]
        if "CROSS" in name:
            return falling | rising
        return falling if "UPPER LEFT" in name else rising
    if "DASH" in name:
        *_, weight, count, _, axis = name.split()
        return shapes.dashes(weight, _DASHES[count], axis)
    return shapes.arc(_arms(name)) if "ARC" in name else shapes.lines(_arms(name))


def _arms(name: str) -> dict[str, str]:
    """Return each direction's line weight, from a name such as DOWN HEAVY AND HORIZONTAL LIGHT."""
    arms: dict[str, str] = {}
    weight = ""
    for words in map(str.split, name.split(" AND ")):
        weight = next((word for word in words if word in _WEIGHTS), weight)
        for word in words:
            arms |= {way: weight for way in _AXES.get(word, [word]) if way in _OPPOSITE}
    return arms


class _Shapes:
    """Draws lines, blocks and arrows as square masks of one size."""

    def __init__(self, side: int) -> None:
        self._side, self._stroke = side, max(1, side // 9)
        self._rows, self._columns = np.indices((side, side))
        # In half pixels, how far each pixel lies from the middle of the lines in each direction.
        self._middle = (side - self._stroke) // 2 * 2 + self._stroke
        down, right = 2 * self._rows + 1 - self._middle, 2 * self._columns + 1 - self._middle
        self._along = {"UP": -down, "DOWN": down, "LEFT": -right, "RIGHT": right}
        self._aside = {"UP": abs(right), "DOWN": abs(right), "LEFT": abs(down), "RIGHT": abs(down)}

    def lines(self, arms: dict[str, str]) -> Mask:
        stroke, mask = self._stroke, self._blank()
        doubles = [way for way, weight in arms.items() if weight == "DOUBLE"]
        for way in doubles:
            mask |= self._arm(way, self._thickness("DOUBLE"), self._overshoot(way, arms))
        for way in doubles:
            mask &= ~self._arm(way, stroke, stroke)
        for way in arms.keys() - doubles:
            ends_at_a_double = len(doubles) == 2 and _OPPOSITE[way] not in arms
            overshoot = -stroke if ends_at_a_double else self._overshoot(way, arms)
            mask |= self._arm(way, self._thickness(arms[way]), overshoot)
        return mask

    def arc(self, arms: dict[str, str]) -> Mask:
        radius = self._middle - 2  # The pixels at the edges are those of a straight line.
        distances = sum(np.maximum(radius - self._along[way], 0) ** 2 for way in arms)
        inner, outer = (radius - self._stroke) ** 2, (radius + self._stroke) ** 2
        return np.asarray((inner < distances) & (distances < outer))

    def dashes(self, weight: str, count: int, axis: str) -> Mask:
        places = self._rows if axis == "VERTICAL" else self._columns
        gap = max(1, self._side // (3 * count))
        in_a_gap = (places + (gap + 1) // 2) * count % self._side < gap * count
        return np.asarray(self.lines(dict.fromkeys(_AXES[axis], weight)) & ~in_a_gap)

    def diagonal(self) -> Mask:
        return np.asarray(abs(self._rows - self._columns) <= self._stroke * 2 // 3)

    def block(self, name: str) -> Mask:
        if name.startswith("QUADRANT"):
            corners = map(str.split, name.removeprefix("QUADRANT").split(" AND "))
            quarters = [
                self._edge_block(level, 4) & self._edge_block(hand, 4) for level, hand in corners
            ]
            return np.asarray(np.any(quarters, axis=0))
        if name == "FULL BLOCK" or name.endswith("SHADE"):
            return ~self._blank()
        edge, *_, fraction, _ = words = name.split()
        return self._edge_block(
            edge, _NUMERATORS.get(words[1], 1) * _EIGHTHS[fraction.removesuffix("S")]
        )

    def arrow(self, ways: list[str]) -> Mask:
        mask = self.lines(dict.fromkeys([ways[0], _OPPOSITE[ways[0]]], "LIGHT"))
        for way in ways:
            behind_the_tip = self._along[way].max() - self._along[way]
            is_head = behind_the_tip < self._side // 3 * 2
            mask = np.where(is_head, self._aside[way] <= behind_the_tip + 1, mask)
        return mask

    def slanted_arrow(self) -> Mask:
        return np.asarray(self.diagonal() | (self._rows + self._columns < self._side * 5 // 9))

    def triangle(self) -> Mask:
        below_the_tip, aside = self._rows - self._stroke, abs(2 * self._columns + 1 - self._side)
        return np.asarray((aside <= below_the_tip) & (self._rows < self._side - self._stroke))

    def _blank(self) -> Mask:
        return np.zeros((self._side, self._side), bool)

    def _thickness(self, weight: str) -> int:
        added = {"HEAVY": (self._stroke + 1) // 2, "DOUBLE": self._stroke}.get(weight, 0)
        return self._stroke + 2 * added

    def _overshoot(self, way: str, arms: dict[str, str]) -> int:
        """Return how far an arm passes the middle, to make square corners with crossing arms."""
        across = (weight for other, weight in arms.items() if other not in (way, _OPPOSITE[way]))
        return max(map(self._thickness, across), default=self._stroke)

    def _arm(self, way: str, thickness: int, overshoot: int) -> Mask:
        """Return a line from the middle of the square to one edge."""
        return np.asarray((self._aside[way] < thickness) & (self._along[way] > -overshoot))

    def _edge_block(self, edge: str, eighths: int) -> Mask:
        """Return a block that fills that many eighths of the square, starting from one edge."""
        places = self._rows if edge in ("UPPER", "LOWER") else self._columns
        if edge in ("UPPER", "LEFT"):
            return np.asarray(places < self._side * eighths // 8)
        return np.asarray(places >= self._side * (8 - eighths) // 8)
