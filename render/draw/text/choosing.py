"""Which of our two fonts a figure takes, if the user names none."""

from collections.abc import Iterable, Iterator

from ...data.source import Source
from ...options.groups import Look
from ...options.values import SANS
from . import box_art
from .font import OURS, font_of


def with_font(look: Look, words: Iterable[str]) -> Look:
    """Return the look in the smooth font, if it has axes or only that font can write its words."""
    if look.font:
        return look
    lacking = filter(OURS.missing, {c for text in words if not text.isascii() for c in text})
    if look.axes or any(not font_of(SANS).missing(character) for character in lacking):
        return look._replace(font=SANS)
    return look


def words_of(source: Source, look: Look, template: str) -> Iterator[str]:
    """Yield the text that a figure of that source would write, less its numbers."""
    yield from (look.title, template, *(look.labels.get(name, name) for name in look.chart))
    yield from (text for name, text in source.fact_characters.items() if f"{{{name}" in template)
    if look.legend:
        key = source.colors.key()  # The pieces of a box drawing share one chip, with no names.
        yield from (label for _, label in [*key.entries, *key.others] if not "─" <= label <= "▟")
        yield from (look.bar_name, *look.labels.values(), *source.marks)
        yield from (key for style in look.marks.values() for key in [*style.colors, *style.shapes])
    if look.writes_in_cells or any(style.shape == "text" for style in look.cell_styles.values()):
        labels = (style.label for style in source.colors.styles(look.theme))
        yield from (label for label in labels if look.digits or not box_art.has(label))
    for name, suited in source.marks.items():
        if ((name in look.marks and look.marks[name].shape) or suited) == "text":
            yield name
            for _, things in source.things_of(name):
                if things.values is not None and things.values.dtype.kind == "U":
                    yield from set(things.values.tolist())
