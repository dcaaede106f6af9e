"""Turning declared options into command-line flags."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from ..base.errors import Error, flag
from ..options.keywords import Option, Topic


class Flags:
    """A parser's flags, each under the heading of its topic."""

    def __init__(self, parser: ArgumentParser) -> None:
        self._groups = {topic: parser.add_argument_group(topic.value) for topic in Topic}

    def under(self, topic: Topic) -> Callable[..., object]:
        """Return the `add_argument` method of a topic's group of flags."""
        return self._groups[topic].add_argument

    def add_input(self, several: bool = False) -> None:
        summary = "text, a .npy, or - for standard input"
        if several:
            summary += "; several are drawn as panels"
        add = self.under(Topic.INPUT)
        add("file", nargs="*", type=Path, metavar="FILE", help=summary)
        add("-i", "--input", type=Path, metavar="FILE", help="the same")

    def add_options(self, options: Mapping[str, Option]) -> None:
        for name, option in options.items():
            takes: dict[str, Any] = {"metavar": option.metavar}
            if option.metavar is None:
                takes = {"action": "store_const", "const": True}
            self.under(option.topic)(flag(name), help=option.summary, **takes)


def inputs_of(arguments: Namespace, several: bool = False) -> list[Path]:
    paths: list[Path] = arguments.file + ([arguments.input] if arguments.input else [])
    if len(paths) > 1 and (arguments.input or not several):
        raise Error(f"there are two inputs, {paths[0]} and {paths[-1]}")
    return paths


def given(arguments: Namespace, names: Iterable[str]) -> dict[str, Any]:
    """Return the values of those named options that the user gave."""
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}
