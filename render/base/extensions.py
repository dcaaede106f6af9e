"""The one list of the C cores, and what to say when an install lacks some.

`setup.py` and `.ci/wheels` run this file on its own, so it imports nothing of ours.
"""

from importlib import import_module
from typing import NamedTuple


class Core(NamedTuple):
    """A C extension module, and the work that it speeds up."""

    module: str  # Within the package.
    sources: list[str]  # Headers need no listing.
    job: str
    commands: list[str]  # The commands that are slower without it.


_DRAWING = ["day11", "day20", "life", "frames"]
CORES = [
    Core("solvers.native._day11", ["solvers/native/_day11.c"], "day 11", ["day11", "solve"]),
    Core(
        "solvers.native._day20",
        ["solvers/native/_day20.c"],
        "day 20 and Life",
        ["day20", "life", "solve"],
    ),
    Core("base._changes", ["render/base/_changes.c"], "finding changes", ["frames", "diff"]),
    Core("flash._sites", ["render/flash/_sites.c"], "the flash check", [*_DRAWING, "lint"]),
    Core("readers._gif", ["render/readers/_gif.c"], "reading GIFs", ["diff", "lint"]),
    Core("writers._lzw", ["render/writers/_lzw.c"], "writing GIFs", _DRAWING),
]

# Older GCCs vectorise little below -O3. Compilers for ARM fuse multiplies and adds by default,
# so the flash check would round differently in C and in Python. MSVC needs C11 for `restrict`.
GNU_FLAGS = ["-O3", "-ffp-contract=off"]
MSVC_FLAGS = ["/std:c11"]


def missing(command: str | None = None) -> list[Core]:
    """Return the cores that fail to import, among all or among those that `command` uses."""
    return [core for core in CORES if command in (None, *core.commands) and not _loads(core)]


def advice(command: str | None = None) -> str | None:
    """Return a message about any missing cores, since pip hides a failure to compile them."""
    if not (lost := missing(command)):
        return None
    which = "cores" if missing() == CORES else f"code for {', '.join(core.job for core in lost)}"
    return (
        f"gridreel runs more slowly here, because it was installed without its C {which};"
        " install it again from a wheel, or with a C compiler (see docs/installing.md)"
    )


def _loads(core: Core) -> bool:
    try:
        import_module(f"..{core.module}", __package__)
    except ImportError:
        return False
    return True
