"""Rewrites what the manual derives from the code: its tables, the pictures and the showcase."""

import contextlib
import math
import re
import shlex
from pathlib import Path

from render.base.errors import flag
from render.cli import main
from render.options.keywords import PYTHON_ONLY, by_topic, declared
from render.publish.sites import SITES

DOCS = Path(__file__).parent
COMMANDS = ["day11", "day20", "life", "frames", "solve"]


def option_rows():
    options = dict(pair for command in COMMANDS for pair in declared(command).items())
    for topic, chosen in by_topic(options):
        yield f"| **{topic.capitalize()}** | | |"
        for name in (name for name in chosen if name not in PYTHON_ONLY):
            users = {}  # Of each meaning that the name has.
            for command in (command for command in COMMANDS if name in declared(command)):
                users.setdefault(declared(command)[name][2:], []).append(command)
            for (metavar, summary), commands in users.items():
                usage = f"{flag(name)} {metavar or ''}".strip()
                where = "all that draw" if commands == COMMANDS[:4] else ", ".join(commands)
                yield f"| `{usage}` | {where} | {summary} |"


def site_rows():
    for name, budget in SITES.items():
        limits = {key: value for key, value in budget._asdict().items() if value != math.inf}
        source = limits.pop("source")
        words = ", ".join(f"{key.replace('_', ' ')} {value:,}" for key, value in limits.items())
        yield f"| `{name}` | {words} | {source} |"


def with_tables(page):
    for heading, rows in [
        ("| Option | For | Meaning |", option_rows),
        ("| Site | At most | Source |", site_rows),
    ]:
        table = "\n".join([heading, "|---|---|---|", *rows(), ""])
        page = re.sub(rf"{re.escape(heading)}\n(\|.*\n)*", lambda _, table=table: table, page)
    return page


def commands(page):
    """The words after `render` on each line of its `sh` blocks."""
    lines = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines]


def scripts(page):
    return re.findall(r"```python\n(.*?)```", page, re.DOTALL)


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(with_tables(path.read_text("utf-8")), "utf-8")
    with contextlib.chdir(DOCS / "gallery"):
        gallery = Path("../gallery.md").read_text("utf-8")
        for words in commands(gallery + Path("../tutorial.md").read_text("utf-8")):
            main(words)
        for script in scripts(gallery + (DOCS.parent / "README.md").read_text("utf-8")):
            exec(script, {})
    with contextlib.chdir(DOCS.parent):
        for day in ("day11", "day20"):
            main([day])
