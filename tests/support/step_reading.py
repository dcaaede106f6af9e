"""The steps that `frames` finds in a text, as lists."""

import warnings

import numpy as np

from render.step_files.reading import Reading
from render.step_files.text import steps_in


def steps_of_text(text, format=None, coords=None):
    return steps_in([("in", text)], Reading(set(), format, coords))


def read(text, format=None, coords=None):
    """Returns each step's cells, and the notes."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        cells = [step.cells for step in steps_of_text(text, format, coords)]
    steps = [step.tolist() if isinstance(step, np.ndarray) else step for step in cells]
    return steps, [str(note.message).removeprefix("in: ") for note in caught]
