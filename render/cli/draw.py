"""The commands that draw an animation."""

from argparse import ArgumentParser, Namespace

from .. import api
from ..animation import panels_of
from ..base.errors import Error
from ..base.files import short_names
from ..options.keywords import PYTHON_ONLY, Option, declared
from .flags import Flags, given, inputs_of
from .outputs import add_outputs, outputs_of, write_outputs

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
    "frames": """FILE holds a run: text grids between blank lines, tables, JSON, terminal output, a
.npy or .npz, Netpbm pictures, an animation, a video or an asciinema cast. Or name a
folder, or numbered files, with a step in each.

examples:
  ./my_solver | render frames - --colors '#=gold,.=#0f0f23'
  render frames heat.npy --colors inferno -o heat.webp
  render frames out/step_*.ppm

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
    add_outputs(flags, command)
    flags.add_options(_flags_of(command))


def execute(arguments: Namespace) -> int:
    command = arguments.command
    options = given(arguments, _flags_of(command))
    inputs = inputs_of(arguments, several=True)
    if command == "frames" and not inputs:
        raise Error("frames needs a FILE, or - for standard input")
    outputs = outputs_of(arguments, inputs)

    if command == "frames":
        from ..runs import animate_files

        animation = animate_files(inputs, options, are_listed=False)
    elif len(inputs) > 1:
        animation = panels_of(inputs, short_names(inputs), getattr(api, command), options)
    else:
        animation = getattr(api, command)(inputs[0] if inputs else None, **options)
    write_outputs(animation, outputs, inputs, arguments.embed)
    return 0


def _flags_of(command: str) -> dict[str, Option]:
    """Return a command's options, except those that are only for steps made in Python."""
    return {name: option for name, option in declared(command).items() if name not in PYTHON_ONLY}
