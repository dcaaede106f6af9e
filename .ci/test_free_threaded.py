"""What only holds without a GIL. .ci/platforms runs it with the other tests."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from render.base import _changes

USE_EVERY_CORE = """
import sys, render
from render.base import extensions

render.day20().save("day20.gif")
print(extensions.missing(), sys._is_gil_enabled())
"""


def test_the_gil_stays_off(tmp_path):
    command = [sys.executable, "-E", "-c", USE_EVERY_CORE]  # -E, lest PYTHON_GIL force it off.
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[] False\n", "")


def test_a_dict_is_read_whole_while_another_thread_changes_it():
    assert not sys._is_gil_enabled()
    cells, full = {}, dict.fromkeys(range(5000))

    def refill():
        for _ in range(5000):
            cells.clear()
            cells.update(full)

    with ThreadPoolExecutor(1) as pool:
        refilling = pool.submit(refill)
        while not refilling.done():
            assert len(_changes.touched_keys({}, cells)) in (0, len(full))
        refilling.result()
