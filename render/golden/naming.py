"""Where a check's golden lives, and how a golden is recognised. Imports nothing large."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

FOLDER = "golden"
KEYWORD = b"gridreel-golden\0"  # Of the text chunk that follows a golden's PNG header.
_SIMPLE = re.compile(r"[a-z0-9_]{1,60}")
_LONGEST_SLUG = 60


def golden_path(module: Path, test: str, name: str | None) -> Path:
    """No two checks share a file, even where file names ignore case."""
    parts = [test] if name is None else [test, name]
    if all(map(_SIMPLE.fullmatch, parts)):
        stem = ".".join(parts)
    else:
        digest = hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()
        stem = f"{_slug(' '.join(parts))}-{digest[:8]}"
    return module.parent / FOLDER / module.stem / f"{stem}.png"


def is_golden_path(path: PurePath) -> bool:
    """Whether `golden_path` could have given it. Git LFS may have left no golden there to ask."""
    return path.suffix == ".png" and path.parent.parent.name == FOLDER


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[A-Za-z0-9_]+", text))[:_LONGEST_SLUG].rstrip("-")


def mark_of(path: Path) -> list[str] | None:
    """The format version and any flags, or None if the file is not a golden."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        head = file.read(128)
    length, kind, text = int.from_bytes(head[33:37]), head[37:41], head[41:]
    is_golden = kind == b"tEXt" and text.startswith(KEYWORD)
    return text[len(KEYWORD) : length].decode("latin-1").split() if is_golden else None


def unused(
    modules: set[Path], used: set[Path], unfinished: Iterable[tuple[Path, str]]
) -> Iterator[Path]:
    """Goldens beside the modules that ran. A test that did not pass may yet need its own."""
    spared = [(module.parent / FOLDER / module.stem, _slug(test)) for module, test in unfinished]
    for folder in sorted({module.parent for module in modules}):
        for path in sorted(set(folder.glob(f"{FOLDER}/*/*.png")) - used):
            module = folder / f"{path.parent.name}.py"
            did_not_run = module.exists() and module not in modules
            is_spared = any(
                path.parent == home and _could_be_of(path, slug) for home, slug in spared
            )
            if not (did_not_run or is_spared) and mark_of(path):
                yield path


def _could_be_of(path: Path, slug: str) -> bool:
    return path.name.startswith((f"{slug}.", f"{slug}-"))
