"""A cell is a visible character, which may be several code points."""

from collections.abc import Sequence


def cells_of(line: str) -> Sequence[str]:
    """Return the line's visible characters, or the line itself if each is one code point."""
    if line.isascii():
        return line
    from wcwidth import iter_graphemes

    cells = list(iter_graphemes(line))
    return line if len(cells) == len(line) else cells
