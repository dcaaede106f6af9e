"""`render review`: accept or reject each failed golden check."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..golden.workflow import all_pending, nearest_root, write_report


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Run it in the project whose tests failed."
    choice = parser.add_mutually_exclusive_group()
    for flag, answer, summary in [
        ("--list", "skip", "show them and decide nothing"),
        ("--accept-all", "accept", "make every actual the golden"),
        ("--reject-all", "reject", "keep every golden and forget the failures"),
    ]:
        choice.add_argument(flag, dest="answer", action="store_const", const=answer, help=summary)


def execute(arguments: Namespace) -> int:
    root, waiting = nearest_root(Path.cwd()), []
    found = all_pending(root)
    for pending in found:
        if pending.is_stale:
            print("dropped {test}: {golden} has changed since it failed".format(**pending.record))
            pending.discard()
        else:
            waiting.append(pending)
    accepted = rejected = 0
    for number, pending in enumerate(waiting, start=1):
        print("[{}/{}] {test}\n{message}".format(number, len(waiting), **pending.record))
        match arguments.answer or _ask():
            case "accept":
                pending.accept()
                accepted += 1
            case "reject":
                pending.discard()
                rejected += 1
            case "quit":
                break
        print()
    if all_pending(root) != found:
        write_report(root)
    print(f"{accepted} accepted, {rejected} rejected, {len(waiting) - accepted - rejected} pending")
    return 0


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
