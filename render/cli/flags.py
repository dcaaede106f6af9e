"""Declared options as command-line flags."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..base.errors import Error, flag
from ..options.keywords import Option


def add_input(parser: ArgumentParser) -> None:
    summary = "text, a .npy, or - for standard input"
    either = parser.add_argument_group("input")
    either.add_argument("file", nargs="?", type=Path, metavar="FILE", help=summary)
    either.add_argument("-i", "--input", type=Path, metavar="FILE", help="the same")


def input_of(arguments: Namespace) -> Path | None:
    if arguments.file and arguments.input:
        raise Error(f"there are two inputs, {arguments.file} and {arguments.input}")
    path: Path | None = arguments.file or arguments.input
    return path


def add_options(parser: ArgumentParser, options: Mapping[str, Option]) -> None:
    for name, option in options.items():
        takes: dict[str, Any] = {"metavar": option.metavar}
        if option.metavar is None:
            takes = {"action": "store_const", "const": True}
        parser.add_argument(flag(name), help=option.summary, **takes)


def given(arguments: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}
