"""Any two-state rule on a 3x3 neighbourhood, with the true background to the edges."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..base.errors import Error, note
from ..model.colour import Colour, luminance, mix, ramp
from ..model.scene import Box, Cells, Detail, Scene, Shot, Style, Swatch
from ..model.themes import Theme
from ..options.declared import Options
from ..solvers import arrays, day20
from .framing import Lens, lens_for, step_caption, theme_for
from .sources import checked

_SOFT_BLINK = 0.06  # Of relative luminance; a flash starts at 0.10.


def read_rule(rule: Any) -> Cells:
    """From any notation, or from 512 bits."""
    if not isinstance(rule, str):
        row = rule[None, ...] if hasattr(rule, "shape") else [rule]
        entries = arrays.to_host(checked(row, 1, "the rule"))
        if entries.size != day20.RULE_LENGTH:
            raise Error(f"the rule has {entries.size} entries; it needs {day20.RULE_LENGTH}")
        return entries.ravel()
    from ..solvers import life_rules

    try:
        return life_rules.parse_rule(rule)
    except ValueError as error:
        raise Error(str(error)) from None


def lit(image: day20.Image) -> int | str:
    return "infinite" if image.background else image.lit or 0


class Automaton:
    def __init__(self, rule: Cells, pixels: arrays.Array) -> None:
        self.rule, self.pixels = rule, pixels
        self.blinks = bool(rule[0] and not rule[-1])

    def images(self, steps: Sequence[int]) -> Iterator[day20.Image]:
        return day20.states(self.rule, self.pixels, steps)

    def scene(
        self,
        name: str,
        subject: str,
        steps: Sequence[int],
        whole: Box,
        style: Style,
        options: Options,
    ) -> Scene:
        """`whole` holds all that is not background, and `subject` starts the alt text."""
        view, last = options.background or "true", steps[-1]
        if self.blinks and view != "calm" and (options.every or 1) % 2 == 0:
            note("an even --every hides the blink of the background; an odd one shows it")
        theme, lens = theme_for(options), lens_for(whole, options)
        explain = {"kind": "rule", "rule": self.rule.tolist(), "inverts": view != "true"}
        counts = whole.height * whole.width, "infinite"
        return Scene(
            name=name,
            canvas=lens.canvas,
            shots=lambda: self._shots(steps, lens, view),
            steps=steps,
            length=len(steps),
            theme=theme,
            swatches=_swatches(theme, view, _levels(lens)),
            style=style._replace(
                caption=f"{step_caption(last)}  {style.caption}",
                margin=0 if options.viewport else style.margin,
            ),
            widest_facts=lambda: [{"step": last, "steps": last, "lit": n} for n in counts],
            describe=lambda: self._describe(subject, steps, view),
            chart="lit",
            caveat="" if view == "true" else f"{view} view",
            blinks=self.blinks,
            explain=explain if lens.shrink == 1 else None,
            details=self._details(steps, bool(options.viewport)) if lens.shrink == 1 else None,
            shrink=lens.shrink,
            anchor=lens.anchor,
        )

    def _shots(self, steps: Sequence[int], lens: Lens, view: str) -> Iterator[Shot]:
        levels = _levels(lens)
        for step, image in zip(steps, self.images(steps), strict=True):
            cells, background = image.window(*lens), image.background * (levels - 1)
            if background and view != "true":
                background = levels if view == "soft" else 0
                cells = background + levels - 1 - cells
            facts = {"step": step, "steps": steps[-1], "lit": lit(image)}
            yield Shot(cells, background, step, facts)

    def _details(
        self, steps: Sequence[int], cropped: bool
    ) -> Callable[[Box], Iterator[Detail | None]]:
        """The image one step earlier, wherever the picture before does not show all of it."""

        def details(view: Box) -> Iterator[Detail | None]:
            unseen = {step - 1 for step in steps if step} - set([] if cropped else steps)
            earlier, around = self.images(sorted(unseen)), view.grown(1, 1)
            for step in steps:
                yield Detail(next(earlier).window(around), around) if step - 1 in unseen else None

        return details

    def _describe(self, subject: str, steps: Sequence[int], view: str) -> str:
        (end,) = self.images(steps[-1:])
        count = "infinitely many" if end.background else f"{end.lit:,}"
        blink = "; only what differs from the background is drawn" * (view != "true")
        blink = blink or ", on a background that blinks between dark and lit" * (
            self.blinks and len({step % 2 for step in steps}) > 1
        )
        span = f"from step {steps[0]} to step {steps[-1]}"
        return f"{subject} {span}{blink}. At the end {count} cells are lit."


def _levels(lens: Lens) -> int:
    return 2 if lens.shrink == 1 else day20.BRIGHTEST + 1


def _swatches(theme: Theme, view: str, levels: int) -> list[Swatch]:
    ends = ("dark", "lit") if view == "true" else ("background", "not background")
    between = (f"about {level / (levels - 1):.0%} {ends[1]}" for level in range(1, levels - 1))
    meanings = [ends[0], *between, ends[1]]
    grounds = [theme.page, _tint(theme)] if view == "soft" else [theme.page]
    return [
        Swatch(colour, ground, label=f"{level:X}", meaning=meanings[level])
        for ground in grounds
        for level, colour in enumerate(ramp([ground, theme.lit], levels))
    ]


def _tint(theme: Theme) -> Colour:
    """The strongest tint of the page that is no flash."""
    tints = (mix(theme.page, theme.lit, part) for part in range(16, -1, -1))
    return next(t for t in tints if abs(luminance(t) - luminance(theme.page)) < _SOFT_BLINK)
