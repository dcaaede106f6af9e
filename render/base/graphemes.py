"""A cell is a visible character, which may be several code points."""

import unicodedata
from collections.abc import Sequence

_JOINER = "\N{ZERO WIDTH JOINER}"


def cells_of(line: str) -> Sequence[str]:
    """The line's visible characters; the line itself if each is one code point.

    These are the clusters of Unicode's annex 29, less its rules for Arabic and Indic scripts.
    """
    if line.isascii() or not any(_extends(char) or _is_half_a_flag(char) for char in set(line)):
        return line
    starts = [0]
    for at in range(1, len(line)):
        before, char = line[at - 1], line[at]
        joined = before == _JOINER and unicodedata.category(char) in ("So", "Sm", "Cn")
        ends_a_flag = starts[-1] == at - 1 and _is_half_a_flag(before) and _is_half_a_flag(char)
        if not (_extends(char) or joined or ends_a_flag):
            starts.append(at)
    return [line[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _extends(char: str) -> bool:
    return (
        unicodedata.category(char) in ("Mn", "Mc", "Me")  # Variation selectors are among them.
        or char in (_JOINER, "\N{ZERO WIDTH NON-JOINER}")
        or "\u1160" <= char <= "\u11ff"  # Hangul's vowels and finals.
        or "\U0001f3fb" <= char <= "\U0001f3ff"  # Skin tones.
        or "\U000e0020" <= char <= "\U000e007f"  # Tags, which spell a region's flag.
    )


def _is_half_a_flag(char: str) -> bool:
    return "\U0001f1e6" <= char <= "\U0001f1ff"
