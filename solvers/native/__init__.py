"""Both days in C, for NumPy arrays. Optional: an install without a compiler leaves it out."""

import os

try:
    from . import _day11, _day20  # noqa: F401
except ImportError:
    BUILT, INSTRUCTION_SET = False, ""
else:
    BUILT, INSTRUCTION_SET = True, _day20.INSTRUCTION_SET

# Those that this process may run on, which may be fewer than the machine has.
CPU_COUNT = (
    len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
)
