"""The same options keep giving the pixels, timing and plays that a release gave."""

import json
from pathlib import Path

import pytest

import figure_sweep
import sweep


def record_of(commit):
    return json.loads(Path(__file__).with_name(f"{commit}.json").read_text())


CASES = sweep.cases() | figure_sweep.cases()
RECORD = record_of("88616d4") | record_of("e15022c")


@pytest.mark.slow
@pytest.mark.parametrize("name", RECORD)
def test_it_draws_what_was_released(name):
    assert sweep.digest(CASES[name]) == RECORD[name]


def test_the_record_is_whole():
    assert len(RECORD) == 545
