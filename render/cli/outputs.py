"""The flags that say where an animation goes."""

from argparse import ArgumentParser, Namespace

from ..animation import Animation
from ..base.errors import Error, flag
from ..base.files import as_path
from ..publish.sites import SITES
from ..writers import writer_for

_ONLY_WITH = {
    "sheet_steps": "sheet",
    "alt": "embed",
    "base_url": "embed",
    "allow_flashing": "embed",
}


def add_outputs(parser: ArgumentParser, command: str) -> None:
    add = parser.add_argument_group("outputs").add_argument
    add(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="PATH",
        help=".gif, .png, .apng, .webp, .mp4, .html, or a folder/ for PNGs; may be repeated"
        f" (default outputs/{command}.gif)",
    )
    add("--max-size", metavar="SIZE", help="such as 500kB: lowers the scale, then skips steps")
    add(
        "--for",
        dest="for_",
        metavar="SITE",
        help=f"keep a GIF within the limits of {', '.join(SITES)}",
    )
    add("--sheet", metavar="FILE.png", help="a still of several steps side by side")
    add(
        "--sheet-steps",
        metavar="LIST",
        help="such as 0,1,2,50, with all their waves (default: six, evenly spaced)",
    )
    add("--embed", metavar="DIR", help="a figure for a blog, with embed.html and embed.md to paste")
    add("--alt", metavar="TEXT", help="the embed's alt text (default: made from the run)")
    add("--base-url", metavar="URL", help="where the embed's files will be served from")
    add("--allow-flashing", action="store_const", const=True, help="embed it even if it flashes")


def check_outputs(arguments: Namespace) -> None:
    """Refuses a bad one before any is written, and fills in the default."""
    for name, needed in _ONLY_WITH.items():
        if getattr(arguments, name) is not None and getattr(arguments, needed) is None:
            raise Error(f"{flag(name)} does nothing without {flag(needed)}")
    if not (arguments.output or arguments.sheet or arguments.embed):
        arguments.output = [f"outputs/{arguments.command}.gif"]
    for path in arguments.output:
        writer_for(path)
        if arguments.input and as_path(path).resolve() == arguments.input.resolve():
            raise Error(f"{path}: the output would replace the input")
    if arguments.sheet:
        from ..publish.montage import check_sheet_path

        check_sheet_path(arguments.sheet)
        if as_path(arguments.sheet).resolve() in (as_path(p).resolve() for p in arguments.output):
            raise Error(f"{arguments.sheet}: is both the sheet and an output")
    if arguments.max_size is not None or arguments.for_ is not None:
        from ..publish.budget import read_budget

        if not (arguments.output or arguments.embed):
            raise Error("--max-size and --for do not apply to a sheet")
        for path in arguments.output:
            read_budget(arguments.max_size, arguments.for_, path)


def write_outputs(animation: Animation, arguments: Namespace) -> None:
    budget = {"max_size": arguments.max_size, "for_": arguments.for_}
    if arguments.sheet:
        print(animation.sheet(arguments.sheet, arguments.sheet_steps))
    if arguments.embed:
        words = {name: getattr(arguments, name) for name in ("alt", "base_url", "allow_flashing")}
        print(animation.embed(arguments.embed, **words, **budget))
        print(f"upload the pictures in {arguments.embed}, and paste its embed.html or embed.md")
    for path in arguments.output:
        print(animation.save(path, **budget))
