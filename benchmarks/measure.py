"""Whole-process time and memory. Imports nothing large: a child inherits its parent's peak."""

import operator
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

RENDER = Path(sys.executable).with_name("gridreel")
PILLOW_SCRIPT = [sys.executable, Path(__file__).with_name("pillow_script.py")]
SAMPLES = Path(__file__).parents[1] / "render" / "samples"


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def once(command):
    # Bytecode is cached on users' machines, so it is here.
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"failed: {process.args}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(time.perf_counter() - start, usage.ru_maxrss / unit)


def medians(commands, runs):
    """A cost for each named command. They take turns, so that a busy spell hits all alike."""
    rounds = [{name: once(command) for name, command in commands.items()} for _ in range(runs + 1)]
    return {
        name: Cost(*map(statistics.median, zip(*(r[name] for r in rounds[1:]), strict=True)))
        for name in commands
    }


def report(label, value, target, aim=None, meets=operator.le):
    goals = [("target", target), ("aim", aim)]
    verdicts = [
        f"{kind} {goal}: {'met' if meets(value, goal) else 'MISSED'}"
        for kind, goal in goals
        if goal
    ]
    print(f"  {label:<40}{value:7.2f}   {', '.join(verdicts)}")
