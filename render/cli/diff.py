"""`render diff`: compare two animations, or the goldens with those at a git commit."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from textwrap import indent
from typing import Any

from ..base.drafts import Drafts
from ..base.errors import Error
from ..base.files import short_names
from ..golden.difference import Difference, compare
from ..golden.store import read_stored
from ..golden.summary import Entry, as_markdown, printable, tally
from ..golden.tolerance import Tolerance, read_tolerance


def configure(parser: ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s [options] EXPECTED ACTUAL\n       %(prog)s [options] --git REF [PATH ...]"
    )
    parser.epilog = (
        "Each is a GIF, APNG, WebP, PNG or folder of PNGs. Exits 0 if the same, 1 if different,\n"
        "2 on an error. As in browsers, a delay of 10 ms or less counts as 100 ms.\n\n"
        "examples:\n  render diff expected.gif actual.webp --html report.html\n"
        "  render diff --git main... tests --html report.html --markdown summary.md"
    )
    add = parser.add_argument
    add("paths", type=Path, nargs="*", metavar="PATH", help="the two, or where --git should look")
    add(
        "--git",
        metavar="REF",
        help="compare your goldens with those at REF, such as main... for a branch's own changes",
    )
    add = parser.add_argument_group("reports").add_argument
    add("--html", type=Path, metavar="FILE", help="write a report with a timeline and a wipe")
    add("--markdown", type=Path, metavar="FILE", help="write a summary for a CI job or a comment")
    add("--json", action="store_true", help="print the result as JSON")
    add = parser.add_argument_group("what may differ").add_argument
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
    add("--values-only", action="store_true", help="let goldens differ in look")


def execute(arguments: Namespace) -> int:
    if arguments.html and arguments.html.suffix.lower() not in (".html", ".htm"):
        raise Error(f"--html: {arguments.html} must end in .html")
    tolerance = read_tolerance(*(getattr(arguments, name) for name in Tolerance._fields))
    if arguments.git is None:
        return _compare_two(arguments, tolerance)
    return _compare_with_git(arguments, tolerance)


def _compare_two(arguments: Namespace, tolerance: Tolerance) -> int:
    if len(arguments.paths) != 2:
        raise Error(
            "give two animations, EXPECTED and ACTUAL, or --git REF (see render diff --help)"
        )
    expected, actual = map(read_stored, arguments.paths)
    difference = compare(expected, actual, tolerance)
    old_name, new_name = short_names(arguments.paths, with_file_name=True)
    title = f"{new_name} against {old_name}"

    def items() -> Iterator[dict[str, Any]]:
        from ..golden.show import report_items, tolerated_items

        if difference:
            yield from report_items(difference, title)
        else:
            yield from tolerated_items(expected, actual, tolerance, title)

    entries = [Entry("changed", new_name, str(difference))] if difference else []
    _save(arguments, title, entries, items())
    if arguments.json:
        print(json.dumps({"same": not difference, "differences": _findings(difference)}))
    else:
        print(difference or "the same")
    return 1 if difference else 0


def _compare_with_git(arguments: Namespace, tolerance: Tolerance) -> int:
    from ..golden.history import changes_since

    with changes_since(arguments.git, arguments.paths, tolerance) as found:
        changes = [change for change in found if change.kind != "tolerated"]
        entries = [change.entry for change in changes]
        items = (item for change in found for item in change.report_items(tolerance))
        _save(arguments, f"goldens against {arguments.git}", entries, items)
    if arguments.json:
        goldens = [
            {"path": golden, "kind": kind, "was": old_name, "differences": _findings(difference)}
            for kind, golden, _, difference, old_name, *_ in changes
        ]
        print(json.dumps({"same": not changes, "goldens": goldens}))
    else:
        for kind, title, detail in entries:
            print(f"{kind}: {printable(title)}")
            if detail:
                print(indent(detail, "  "))
        print(tally(entries) or "the same")
    return 2 if any(change.damage for change in changes) else 1 if changes else 0


def _save(
    arguments: Namespace, subject: str, entries: list[Entry], items: Iterable[dict[str, Any]]
) -> None:
    """Write the Markdown summary and the HTML report, if they were asked for."""
    with Drafts(inputs=arguments.paths) as drafts:
        if arguments.markdown:
            drafts.of(arguments.markdown).write_text(as_markdown(subject, entries), "utf-8")
        if arguments.html:
            from ..golden.show import save_report

            save_report(items, drafts.of(arguments.html))


def _findings(difference: Difference | None) -> list[dict[str, Any]]:
    return [finding._asdict() for finding in difference.findings] if difference else []
