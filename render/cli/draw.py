"""The commands that draw an animation."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from .. import api
from ..animation import Animation, check_panel_count
from ..base.errors import Error
from ..base.files import STANDARD_INPUT, short_names
from ..options.keywords import Option, Topic, declared
from .flags import Flags, given, inputs_of
from .outputs import add_outputs, outputs_of, write_outputs

_PICTURE_SUFFIXES = (".gif", ".png", ".apng", ".webp")
_EXAMPLES = {
    "day11": """examples:
  render day11
  render day11 --input my.txt --frames 100 -o octopuses.gif
  render day11 --caption 'step {step}: {flashes} flashes' --fps 8
  render day11 --waves --frames 10 --digits -o cascade.webp

defaults: a sample, until all flash, about 480 px wide, 100ms a step (60ms a wave),
abyss, glow
caption facts: {step} {steps} {flashes} {total}, and {wave} with --waves""",
    "day20": """examples:
  render day20 --frames 50
  render day20 --input my.txt -o a.gif -o pngs/
  render day20 --plain --scale 4 --delay 250ms --loop 1
  render day20 --background soft --embed post/ -o player.html

defaults: a sample, 50 steps, about 800 px wide, 200ms a step, abyss, growth rings,
margin 2
caption facts: {step} {steps} {lit}""",
    "life": """examples:
  render life
  render life --input glider.rle --frames 40
  render life --input seed.cells --rule B36/S23 -o highlife.webp

defaults: a glider gun, the pattern's rule or B3/S23, 120 steps, about 640 px wide, 100ms a step
(200ms under B0 and B1 rules), abyss, grid, margin 2
caption facts: {step} {steps} {lit}""",
    "frames": """FILE holds text grids separated by blank lines. Or it is a .npy of steps, rows,
columns and any channels; a GIF, APNG or WebP; or a folder of PNGs.

examples:
  ./my_solver | render frames - --colors '#=gold,.=#0f0f23'
  render frames heat.npy --colors inferno -o heat.webp

defaults: all steps, about 480 px wide, 200ms a step (less if there are many), abyss, square,
no caption
caption facts: {step} {steps}""",
}


def configure(parser: ArgumentParser) -> None:
    command = parser.get_default("command")
    parser.usage = "%(prog)s [FILE ...] [options]"
    parser.epilog = _EXAMPLES[command]
    flags = Flags(parser)
    flags.add_input(several=True)
    if command == "frames":
        from ..readers.frames_file import FORMATS

        summary = f"what the text is: {', '.join(FORMATS)}"
        flags.under(Topic.INPUT)("--format", metavar="NAME", help=summary)
    add_outputs(flags, command)
    flags.add_options(_flags_of(command))


def execute(arguments: Namespace) -> int:
    command = arguments.command
    options = given(arguments, _flags_of(command))
    inputs = inputs_of(arguments, several=True)
    if command == "frames" and not inputs:
        raise Error("frames needs a FILE, or - for standard input")
    outputs = outputs_of(arguments, inputs)

    def drawn(path: Path | None) -> Animation:
        if command == "frames" and path:
            return _from_file(path, arguments.format, dict(options))
        animation: Animation = getattr(api, command)(path, **options)
        return animation

    if len(inputs) > 1:
        check_panel_count(len(inputs))
        whole = {name: options.pop(name, None) for name in ("title", "columns")}
        whole |= {name: options.get(name) for name in ("font", "width")}
        animation = api.panels(list(map(drawn, inputs)), labels=short_names(inputs), **whole)
    else:
        animation = drawn(inputs[0] if inputs else None)
    write_outputs(animation, outputs, inputs, arguments.embed)
    return 0


def _flags_of(command: str) -> dict[str, Option]:
    """Return a command's options, except those that are only for steps made in Python."""
    return {
        name: option
        for name, option in declared(command).items()
        if name not in ("marks", "glide", "copy")
    }


def _from_file(path: Path, format: str | None, options: dict[str, Any]) -> Animation:
    if not (path.is_dir() or path.suffix.lower() in _PICTURE_SUFFIXES) or format:
        from ..readers.frames_file import read_steps

        if path == STANDARD_INPUT and options.pop("live", None):
            from .watching import watching_input

            with watching_input(options, format):
                return api.animate(read_steps(path, format), **options)
        return api.animate(read_steps(path, format), **options)
    from ..readers.pictures import read_pictures

    steps, plays = read_pictures(path, timed=not options.keys() & {"delay", "fps", "length"})
    options.setdefault("loop", plays)
    return api.animate(steps, **options)
