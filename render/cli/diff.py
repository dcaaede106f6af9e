"""`render diff`: whether two animations look the same."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..base.errors import Error
from ..golden.difference import compare
from ..golden.store import read_stored
from ..golden.tolerance import Tolerance, read_tolerance


def configure(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Each is a GIF, APNG, WebP, PNG or folder of PNGs. Exits 0 if the same, 1 if different,\n"
        "2 on an error. As in browsers, a delay of 10 ms or less counts as 100 ms.\n\n"
        "example:\n  render diff expected.gif actual.webp --html report.html"
    )
    add = parser.add_argument
    add("expected", type=Path)
    add("actual", type=Path)
    add("--html", type=Path, metavar="FILE", help="write a report with a timeline and a wipe")
    add("--json", action="store_true", help="print the result as JSON")
    add("--max-pixels", default=0, metavar="N", help="let N pixels of each picture differ")
    add("--max-distance", default=0, metavar="D", help="let each channel differ by D of 255")
    add(
        "--ignore",
        action="append",
        default=[],
        metavar="TOP,LEFT,HEIGHT,WIDTH",
        help="a region, in pixels",
    )
    add("--ignore-timing", action="store_true", help="let durations differ")


def execute(arguments: Namespace) -> int:
    if arguments.html and arguments.html.suffix.lower() not in (".html", ".htm"):
        raise Error(f"--html: {arguments.html} must end in .html")
    tolerance = read_tolerance(*(getattr(arguments, name) for name in Tolerance._fields))
    expected, actual = read_stored(arguments.expected), read_stored(arguments.actual)
    difference = compare(expected, actual, tolerance)
    if arguments.html:
        from ..golden.show import report_items, save_report, tolerated_items

        title = f"{arguments.actual} against {arguments.expected}"
        if difference:
            save_report(report_items(difference, title), arguments.html)
        else:
            save_report(tolerated_items(expected, actual, tolerance, title), arguments.html)
    if arguments.json:
        findings = [finding._asdict() for finding in difference.findings] if difference else []
        print(json.dumps({"same": not difference, "differences": findings}))
    else:
        print(difference or "the same")
    return 1 if difference else 0
