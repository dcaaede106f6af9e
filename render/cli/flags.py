"""Declared options as command-line flags."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..base.errors import Error, flag
from ..options.keywords import Option


def add_input(parser: ArgumentParser, several: bool = False) -> None:
    summary = "text, a .npy, or - for standard input"
    either = parser.add_argument_group("input")
    if several:
        summary += "; several are drawn as panels"
    either.add_argument("file", nargs="*", type=Path, metavar="FILE", help=summary)
    either.add_argument("-i", "--input", type=Path, metavar="FILE", help="the same")


def inputs_of(arguments: Namespace, several: bool = False) -> list[Path]:
    paths: list[Path] = arguments.file + ([arguments.input] if arguments.input else [])
    if len(paths) > 1 and (arguments.input or not several):
        raise Error(f"there are two inputs, {paths[0]} and {paths[-1]}")
    return paths


def add_options(parser: ArgumentParser, options: Mapping[str, Option]) -> None:
    for name, option in options.items():
        takes: dict[str, Any] = {"metavar": option.metavar}
        if option.metavar is None:
            takes = {"action": "store_const", "const": True}
        parser.add_argument(flag(name), help=option.summary, **takes)


def given(arguments: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}
