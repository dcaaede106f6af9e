"""The flags that say where an animation goes."""

import os
from argparse import Namespace
from pathlib import Path

from ..animation import Animation
from ..base.drafts import not_ours
from ..base.errors import Error, flag
from ..base.files import PathLike, as_path
from ..options.keywords import Topic
from ..publish.file import File
from ..publish.output import Output, publish
from ..publish.sites import SITES
from .flags import Flags

_ONLY_WITH = {
    "sheet_steps": "sheet",
    "alt": "embed",
    "name": "embed",
    "base_url": "embed",
    "allow_flashing": "embed",
}


def add_outputs(flags: Flags, command: str) -> None:
    add = flags.under(Topic.OUTPUT)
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
    add = flags.under(Topic.POSTING)
    add("--embed", metavar="DIR", help="a figure for a blog, with embed.html and embed.md to paste")
    add("--alt", metavar="TEXT", help="the embed's alt text (default: made from the run)")
    add("--name", metavar="NAME", help="how the embed's file names start (default: from DIR)")
    add("--base-url", metavar="URL", help="where the embed's files will be served from")
    add("--allow-flashing", action="store_const", const=True, help="embed it even if it flashes")


def outputs_of(arguments: Namespace, inputs: list[Path]) -> list[Output]:
    """Return the outputs that the flags name, or the default. Refuse bad ones before any work."""
    for name, needed in _ONLY_WITH.items():
        if getattr(arguments, name) is not None and getattr(arguments, needed) is None:
            raise Error(f"{flag(name)} does nothing without {flag(needed)}")
    budget = arguments.max_size, arguments.for_
    outputs: list[Output] = []
    if arguments.sheet:
        from ..publish.sheet import Sheet

        if budget != (None, None) and not (arguments.output or arguments.embed):
            raise Error("--max-size and --for do not apply to a sheet")
        if _real(arguments.sheet) in map(_real, arguments.output):
            raise Error(f"{arguments.sheet}: is both the sheet and an output")
        outputs.append(Sheet(arguments.sheet, arguments.sheet_steps))
    if arguments.embed:
        from ..publish.embed import Embed

        words = arguments.name, arguments.alt, arguments.base_url, arguments.allow_flashing
        outputs.append(Embed(arguments.embed, *words, *budget))
    paths = (
        arguments.output if arguments.output or outputs else [_default_output(arguments.command)]
    )
    outputs += [File(path, *budget) for path in {_real(path): path for path in paths}.values()]
    real_inputs = set(map(_real, inputs))
    for output in outputs:
        if _real(output.path) in real_inputs:
            raise Error(f"{output.path}: the output would replace the input")
    return outputs


def write_outputs(
    animation: Animation, outputs: list[Output], inputs: list[Path], embed: str | None
) -> None:
    print(*publish(animation._figure, outputs, [*inputs, *animation._inputs]), sep="\n")
    if embed:
        print(f"upload the pictures in {embed}, and paste its embed.html or embed.md")


def _default_output(command: str) -> Path:
    from ..writers import gif

    path = Path("outputs", f"{command}.gif")
    if path.is_file() and not gif.looks_like_ours(path):
        raise not_ours(path, "name an output with -o")
    return path


def _real(path: PathLike) -> str:
    return os.path.realpath(as_path(path))
