"""Builds every platform's wheel with zig: cross_build.py UNPACKED_SDIST PYTHONS OUTPUT.

setuptools cannot build for another system, so it packs the Python files, and the cores are added.
"""

import os
import re
import runpy
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple


class Platform(NamedTuple):
    tag: str
    target: str  # As zig names it. Its default CPU is the oldest that the target has.
    python: str  # As conda names it.
    headers: str = "include/python3.11"
    suffix: str = ".abi3.so"
    linking: str = ""


WINDOWS = Platform("win_amd64", "x86_64-windows-gnu", "win-64", "include", ".pyd", "-lpython3")
PLATFORMS = [
    WINDOWS,  # First, since zig takes longest over its C library.
    Platform("manylinux_2_17_x86_64", "x86_64-linux-gnu.2.17", "linux-64"),
    Platform("manylinux_2_17_aarch64", "aarch64-linux-gnu.2.17", "linux-aarch64"),
    Platform(
        "macosx_11_0_arm64", "aarch64-macos.11.0", "osx-arm64", linking="-undefined dynamic_lookup"
    ),
]
SOURCE, PYTHONS, OUTPUT = (Path(word).resolve() for word in sys.argv[1:])
LISTED = runpy.run_path(str(SOURCE / "render/base/extensions.py"))
# MSVC offers every intrinsic to every function, and has no arrays of variable length.
AS_MSVC = "-std=c11 -pedantic -Wall -Wextra -Wno-missing-field-initializers -Wvla -mavx2 -mxsave"
# Python's slots demand this one departure from ISO C, and MSVC allows it.
SLOT_WARNING = "converts between void pointer and function pointer"


def run(module: str, *words: object, **environment: str) -> str:
    """Gives its complaints, which are only shown if it fails."""
    command = [sys.executable, "-m", module, *map(str, words)]
    done = subprocess.run(
        command, cwd=SOURCE, env=os.environ | environment, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{' '.join(command)}\n{done.stdout}{done.stderr}")
    return done.stderr


def compile_for(platform: Platform, *words: object) -> str:
    headers = PYTHONS / platform.python / platform.headers
    return run("ziglang", "cc", "-target", platform.target, "-isystem", headers, *words)


def add_cores(platform: Platform, package: Path) -> None:
    libraries = ["-L", PYTHONS / platform.python / "libs"] if platform is WINDOWS else []
    linking = ["-shared", "-s", *libraries, *platform.linking.split()]
    for core in LISTED["CORES"]:
        place = package / (core.module.replace(".", "/") + platform.suffix)
        with TemporaryDirectory() as folder:  # The linker leaves other files beside its output.
            built = Path(folder, place.name)
            compile_for(platform, *LISTED["GNU_FLAGS"], *core.sources, *linking, "-o", built)
            shutil.move(built, place)


def build_wheel(platform: Platform, coreless: Path) -> None:
    with TemporaryDirectory() as folder:
        run("wheel", "unpack", coreless, "--dest", folder)
        (tree,) = Path(folder).iterdir()
        add_cores(platform, tree / "render")
        run("wheel", "pack", tree, "--dest-dir", folder)
        run(
            "wheel", "tags", "--remove", "--platform-tag", platform.tag, *Path(folder).glob("*.whl")
        )
        shutil.move(*Path(folder).glob("*.whl"), OUTPUT)


def check_as_msvc(folder: Path) -> None:
    """The nearest that we can get to MSVC: ISO C11 for Windows, with every GNU feature barred."""
    code = "".join(path.read_text("utf-8") for path in SOURCE.rglob("*.[ch]"))
    builtins = " ".join(set(re.findall(r"__builtin_\w+", code)))
    prelude = folder / "prelude.h"
    prelude.write_text(f"{Path('.ci/msvc.h').read_text()}#pragma GCC poison {builtins}\n")
    for source in (source for core in LISTED["CORES"] for source in core.sources):
        files = ["-I", SOURCE, "-include", prelude, "-c", source, "-o", folder / "unused.obj"]
        said = compile_for(WINDOWS, *AS_MSVC.split(), *files)
        if any("warning:" in line and SLOT_WARNING not in line for line in said.splitlines()):
            sys.exit(f"MSVC may not build {source}:\n{said}")


def main() -> None:
    with TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        run("build", "--no-isolation", "--wheel", "--outdir", folder, CC="false")
        (coreless,) = Path(folder).iterdir()
        jobs = [pool.submit(build_wheel, platform, coreless) for platform in PLATFORMS]
        jobs.append(pool.submit(check_as_msvc, Path(folder)))
        for job in jobs:
            job.result()


main()
