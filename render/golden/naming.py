"""Where a check's golden lives, and how a golden is recognised. Imports nothing large."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

FOLDER = "golden"
KEYWORD = b"gridreel-golden\0"  # Starts the text chunk that follows a golden's PNG header.
_SIMPLE = re.compile(r"[a-z0-9_]{1,60}")
_LONGEST_SLUG = 60


def golden_path(module: Path, test: str, name: str | None) -> Path:
    """Return the path of a check's golden. No two checks share one, even if names ignore case."""
    parts = [test] if name is None else [test, name]
    if all(map(_SIMPLE.fullmatch, parts)):
        stem = ".".join(parts)
    else:
        digest = hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()
        stem = f"{_slug(' '.join(parts))}-{digest[:8]}"
    return _golden_folder(module) / f"{stem}.png"


def is_golden_path(path: PurePath) -> bool:
    """Return whether `golden_path` could have returned this path.

    The contents are not read, because Git LFS may have left only a pointer there.
    """
    return path.suffix == ".png" and path.parent.parent.name == FOLDER


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[A-Za-z0-9_]+", text))[:_LONGEST_SLUG].rstrip("-")


def mark_of(path: Path) -> list[str] | None:
    """Return a golden's format version and flags, or None if the file is not a golden."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        head = file.read(128)
    length, kind, text = int.from_bytes(head[33:37]), head[37:41], head[41:]
    is_golden = kind == b"tEXt" and text.startswith(KEYWORD)
    return text[len(KEYWORD) : length].decode("latin-1").split() if is_golden else None


def unused(
    tests: Iterable[tuple[Path, str]], in_doubt: Iterable[tuple[Path, str]], used: set[Path]
) -> Iterator[Path]:
    """Yield the goldens beside the collected tests that surely no test needs, on any machine.

    Each test is given as its module and its name there. A test in `in_doubt` keeps the goldens of
    all its parametrized cases, since it may have more cases elsewhere. So does a test that was not
    collected.
    """
    collected: defaultdict[Path, set[str]] = defaultdict(set)
    for module, test in tests:
        collected[module].update(_function_of(test).split("::"))
    spared = {(_golden_folder(module), _slug(_function_of(test))) for module, test in in_doubt}
    absent: defaultdict[Path, set[str]] = defaultdict(set)
    for module, names in collected.items():
        absent[_golden_folder(module)].update(map(_slug, _test_names_in(module) - names))
    ran = set(absent)
    for folder in sorted({module.parent for module in collected}):
        idle = {_golden_folder(file) for file in folder.iterdir() if file.is_file()} - ran
        for path in sorted(set(folder.glob(f"{FOLDER}/*/*.png")) - used):
            is_kept = (
                path.parent in idle
                or any(_mentions(path, slug) for slug in absent[path.parent])
                or any(
                    path.parent == its_folder and _could_be_of(path, slug)
                    for its_folder, slug in spared
                )
            )
            if not is_kept and mark_of(path):
                yield path


def _golden_folder(module: Path) -> Path:
    return module.parent / FOLDER / module.stem


def _function_of(test: str) -> str:
    """Return a test's name without its parameters."""
    return test.partition("[")[0]


def _test_names_in(module: Path) -> set[str]:
    """Return the words in a module that could name a test, even an imported or generated one."""
    source = module.read_text("utf-8", errors="replace") if module.is_file() else ""
    return {*re.findall(r"\b(?:def|class)\s+(\w+)", source), *re.findall(r"\b[Tt]est\w+", source)}


def _mentions(path: Path, slug: str) -> bool:
    """Return whether a golden's file name contains the slug as whole words."""
    ending = "" if slug.endswith("_") else "-"  # Code may add to a name such as "test_case_".
    return bool(slug) and f"-{slug}{ending}" in f"-{path.name.replace('.', '-')}"


def _could_be_of(path: Path, slug: str) -> bool:
    """Return whether a golden's file name starts with a test's slug."""
    return path.name.startswith((f"{slug}.", f"{slug}-"))
