"""What sites accept as a GIF. Limits change; each has its source."""

import math
from typing import NamedTuple


class Budget(NamedTuple):
    bytes: float = math.inf
    pictures: float = math.inf
    total_pixels: float = math.inf
    width: float = math.inf
    height: float = math.inf
    source: str = ""


SITES = {
    "github": Budget(bytes=10**7, source="GitHub Docs, Attaching files"),
    "devto": Budget(
        pictures=500,
        total_pixels=200 * 10**6,
        source="github.com/forem/forem, pull requests 13265 and 3903",
    ),
    "mastodon": Budget(
        bytes=16 * 10**6,
        width=1279,
        height=719,
        source="docs.joinmastodon.org, on posting",
    ),
    "discord": Budget(bytes=10 * 2**20, source="Discord developer documentation, Uploading Files"),
}
