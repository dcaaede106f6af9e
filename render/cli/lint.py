"""`render lint`: the flash check on anyone's animation."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from ..base.errors import Error
from ..base.limits import SAFE_MILLISECONDS
from ..flash.meter import Finding, Meter
from ..readers import Clip, open_clip
from ..readers.clip import Pixels, pixels_of


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Exits 0 if it passes, 1 if not. This is a check, not a certificate."
    parser.add_argument("file", type=Path)


def execute(arguments: Namespace) -> int:
    if arguments.file.is_dir():
        raise Error(f"{arguments.file}: a folder of PNGs has no timing to check")
    worst = _worst_second(open_clip(arguments.file))
    if worst and worst.fails:
        print(f"{arguments.file}: fails: {worst}")
        print(f"remedy: slow it to {SAFE_MILLISECONDS}ms a picture, or lower the contrast or area")
        return 1
    reason = f"at most {worst.share} (the limit is 25%)" if worst else "nothing"
    print(f"{arguments.file}: passes: {reason} flashes more than 3 times in a second")
    return 0


def _worst_second(clip: Clip) -> Finding | None:
    timings, see_through = [], False
    for still in clip.stills():
        timings.append(still.milliseconds or SAFE_MILLISECONDS)
        see_through = see_through or bool(still.rgba[..., 3].min() < 255)
    if len(timings) == 1 or min(timings) >= SAFE_MILLISECONDS:
        return None
    # The page behind is unknown, so both extremes are tried.
    findings = (_on_page(clip, page) for page in ([0, 255] if see_through else [None]))
    return max(filter(None, findings), key=lambda finding: finding[:2], default=None)


def _on_page(clip: Clip, page: int | None) -> Finding | None:
    def play() -> Iterator[tuple[Pixels, int]]:
        for still in clip.stills():
            shown = still.pixels
            if page is not None:
                under = Image.new("RGBA", shown.shape[::-1], (page, page, page, 255))
                shown = pixels_of(Image.alpha_composite(under, Image.fromarray(still.rgba)))
            yield shown, still.milliseconds or 0

    meter = Meter()
    for shown in play():
        meter.show(*shown)
    meter.show_the_seam(play, clip.plays)
    return meter.worst
