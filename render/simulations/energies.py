"""Day 11's colour scale: charge as a ramp, a flash as the brightest thing, and then the finale."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..color.blocks import Blocks
from ..color.colors import WHITE, mix, ramp
from ..color.scale import CellStyle, ColorScale, Key, Pattern, Shrinker, Values
from ..color.themes import PLAIN, Theme
from ..solvers import blocks as solver_blocks
from ..solvers import day11

FULL, FLASHING = 9, day11.FLASHING
FINALE, WATER = day11.FLASHED + 1, day11.FLASHED + 2  # Our values, after the solver's.


class Energies(ColorScale):
    """A cell's value is its energy, or a stage of its flash. A block's is its mean energy."""

    dtype = np.uint8

    def __init__(self, side: int, shows_waves: bool) -> None:
        self._is_shrunk, self._shows_waves = side > 1, shows_waves

    def shrinker(self) -> Shrinker:
        def mean_energy(blocks: Blocks) -> tuple[Values, Any]:
            sums = blocks.sums(lambda cells: np.minimum(cells, FLASHING)).astype(np.int64)
            means = solver_blocks.shades(sums, blocks.sizes.astype(np.int64) * FLASHING, FLASHING)
            is_finale = blocks.edit.values[0, 0] == FINALE
            return np.full_like(means, FINALE) if is_finale else means, WATER

        return mean_energy

    def styles(self, theme: Theme) -> Sequence[CellStyle]:
        ground, full = theme.ground, theme.charge[-1]
        charges = [
            CellStyle(color, ground, 100 * energy // FULL, str(energy), meaning=f"energy {energy}")
            for energy, color in enumerate(ramp(theme.charge, FULL + 1))
        ]
        if self._is_shrunk:
            words = f"mean energy about {{}}, with a flash as {FULL + 1}"
            charges = [s._replace(explanation=words.format(s.label)) for s in charges]
        elif self._shows_waves:
            charges[-1] = charges[-1]._replace(explanation=f"energy {FULL} or more")
        flash = finale = CellStyle(theme.flash, ground, label="0", halo=full, meaning="flash")
        afterglow = CellStyle(mix(full, theme.flash, 55), ground, 130, "0", meaning="earlier flash")
        if theme is PLAIN:
            afterglow = flash
        elif theme.lamp:
            core, halo = theme.lamp
            flash = flash._replace(color=core, halo=halo)
            afterglow = afterglow._replace(color=mix(ground, halo, 70))
            finale = flash._replace(color=mix(core, WHITE, 50), ground=mix(ground, halo, 10))
        else:
            core, lit_water = mix(theme.finale, theme.flash, 92), mix(ground, theme.finale, 38)
            finale = flash._replace(color=core, ground=lit_water, halo=theme.finale)
        water = CellStyle(theme.page, theme.page, meaning="water")
        return [*charges, flash, afterglow, finale, water]

    def names(self) -> list[str]:
        return [name.removeprefix("earlier ") for name in super().names()]  # Waves are a look.

    def values(self) -> Mapping[int, Any]:
        return {code: code if code <= FULL else "flash" for code in range(WATER)}

    def key(self) -> Key:
        entries = [*((energy, str(energy)) for energy in range(FULL + 1)), (FLASHING, "flash")]
        return Key(entries, is_ramp=True, name="mean energy" if self._is_shrunk else "energy")

    def pattern(self, theme: Theme) -> Pattern:
        kinds = [int(FULL < value < WATER) for value in range(WATER + 1)]
        return Pattern(kinds, flash_period=FULL + 1)
