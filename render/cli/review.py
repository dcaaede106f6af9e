"""`render review`: accept or reject each failed golden check."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..golden.pending import Pending, all_pending, roots_around, write_reports


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Run it in any folder of the project whose tests failed."
    choice = parser.add_mutually_exclusive_group()
    for flag, answer, summary in [
        ("--list", "skip", "show them and decide nothing"),
        ("--accept-all", "accept", "make every actual the golden"),
        ("--accept-looks", "looks", "accept those whose values are the same, and leave the others"),
        ("--reject-all", "reject", "keep every golden and forget the failures"),
    ]:
        choice.add_argument(flag, dest="answer", action="store_const", const=answer, help=summary)


def execute(arguments: Namespace) -> int:
    found = {root: all_pending(root) for root in roots_around(Path.cwd())}
    waiting = _drop_outdated([pending for some in found.values() for pending in some])
    accepted = rejected = 0
    for number, pending in enumerate(waiting, start=1):
        print(f"[{number}/{len(waiting)}] {pending.record['test']}\n{pending.message}")
        answer = arguments.answer or _ask()
        if answer == "looks":
            answer = "accept" if pending.record["kind"] == "restyled" else "skip"
        match answer:
            case "accept":
                pending.accept()
                accepted += 1
            case "reject":
                pending.discard()
                rejected += 1
            case "quit":
                break
        print()
    for root, before in found.items():
        if all_pending(root) != before:
            write_reports(root)
    print(f"{accepted} accepted, {rejected} rejected, {len(waiting) - accepted - rejected} pending")
    return 0


def _drop_outdated(found: list[Pending]) -> list[Pending]:
    """Discard stale and superseded failures, and return the rest.

    Runs from two folders can each leave a failure for the same golden. The latest is kept.
    """
    by_age = sorted(found, key=lambda pending: pending.record_file.stat().st_mtime_ns)
    latest = {pending.golden.resolve(): pending for pending in by_age if not pending.is_stale}
    waiting = []
    for pending in found:
        if pending.is_stale:
            print("dropped {test}: {golden} has changed since it failed".format(**pending.record))
            pending.discard()
        elif pending != latest[pending.golden.resolve()]:
            pending.discard()
        else:
            waiting.append(pending)
    return waiting


def _ask() -> str:
    while True:
        try:
            typed = input("[a]ccept, [r]eject, [s]kip or [q]uit? ").strip().lower()
        except EOFError:
            print()
            return "quit"
        for answer in ("accept", "reject", "skip", "quit"):
            if typed and answer.startswith(typed):
                return answer
