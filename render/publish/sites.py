"""The limits that sites put on a GIF. Limits change, so each one cites its source."""

import math
from pathlib import Path
from typing import NamedTuple

from ..base.errors import Error, option
from ..base.files import PathLike
from ..options import values


class Budget(NamedTuple):
    """The upper limits on an output, and where they are documented."""

    bytes: float = math.inf
    pictures: float = math.inf
    total_pixels: float = math.inf
    area: float = math.inf
    width: float = math.inf
    height: float = math.inf
    source: str = ""


SITES = {
    "github": Budget(bytes=10**7, source="GitHub Docs, Attaching files"),
    "devto": Budget(
        bytes=25 * 10**6,
        width=4096,
        height=4096,
        pictures=500,
        total_pixels=200 * 10**6,
        source="github.com/forem/forem, pull requests 13265 and 3903, and its uploader",
    ),
    "mastodon": Budget(
        bytes=16 * 10**6,
        area=1280 * 720,
        source="github.com/mastodon/mastodon, attachmentable.rb",
    ),
    "discord": Budget(bytes=10 * 2**20, source="Discord developer documentation, Uploading Files"),
}


def read_budget(max_size: object, site: object, path: PathLike = "a.gif") -> Budget | None:
    """Return the limits that `max_size` and a site set together, or None if neither is given."""
    budget = None
    if site is not None:
        budget = SITES[values.read_option("for_", values.one_of(SITES), site)]
        if Path(path).suffix.lower() != ".gif":
            raise Error(
                f"{path}: {option('for_')} knows a site's limits for GIFs only;"
                f" use {option('max_size')}"
            )
    if max_size is not None:
        size = values.read_option("max_size", values.byte_size, max_size)
        budget = budget._replace(bytes=min(size, budget.bytes)) if budget else Budget(size)
    return budget
