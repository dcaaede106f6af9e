"""`render solve`: print a puzzle's answers, one per line."""

from argparse import ArgumentParser, Namespace

from ..api import PUZZLES, answers
from ..options.keywords import declared
from .flags import Flags, given, inputs_of


def configure(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s {day11,day20} [FILE] [options]"
    parser.epilog = """examples:
  render solve day20 --input my.txt
  render solve day20 --random 4096x4096 --seed 1 --steps 100"""
    parser.add_argument("day", choices=PUZZLES)
    flags = Flags(parser)
    flags.add_input()
    flags.add_options(declared("solve"))


def execute(arguments: Namespace) -> int:
    raw = given(arguments, declared("solve"))
    source = next(iter(inputs_of(arguments)), None)
    for label, answer in answers(arguments.day, source, raw):
        print(f"{label}: {answer}", flush=True)
    return 0
