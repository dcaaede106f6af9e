"""The names that the option `labels` gives to a grid's values."""

from ...color.choosing import entry_for
from ...color.scale import GAP, IN_A_BLOCK, CellStyle, ColorScale
from ...options.groups import Look
from ...options.marks import key_of


def labels_by_code(colors: ColorScale, look: Look) -> dict[int, str]:
    """Return the user's name for each code that has one."""
    if not look.labels:
        return {}
    key, by_text = colors.key(), {key_of(value): name for value, name in look.labels.items()}
    chips = key.others if key.amounts else [*key.entries, *key.others]
    found = {code: by_text[text] for code, text in chips if text in by_text}
    by_value = {code: entry_for(value, look.labels) for code, value in colors.values().items()}
    return found | {code: name for code, name in by_value.items() if name is not None}


def labelled_styles(colors: ColorScale, look: Look) -> list[CellStyle]:
    """Return a scale's styles, which the player and a failed golden call by the user's names."""
    styles = list(colors.styles(look.theme))
    for code, name in labels_by_code(colors, look).items():
        lead = IN_A_BLOCK if styles[code].explanation.startswith(IN_A_BLOCK) else ""
        styles[code] = styles[code]._replace(meaning=repr(name), explanation=lead + name)
        for at, style in enumerate(styles):  # Pixels cannot tell a gap from a blank.
            if (style.meaning, style.color) == (GAP, styles[code].color):
                styles[at] = style._replace(meaning=repr(name))
    return styles
