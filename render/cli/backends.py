"""`render backends`: which array libraries and devices work here."""

from argparse import ArgumentParser, Namespace

from ..base import extensions
from ..base.errors import note
from ..simulations.inputs import backend_lines


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Choose one with --backend and --device. The default, auto, stays on the CPU."


def execute(arguments: Namespace) -> int:
    print(*backend_lines(), sep="\n")
    if advice := extensions.advice():
        note(advice)
    return 0
