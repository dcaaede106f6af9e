"""The same options keep giving the pixels, timing and plays that a release gave."""

import json
from pathlib import Path

import pytest

import sweep

CASES = sweep.cases()
RECORD = json.loads(Path(__file__).with_name("88616d4.json").read_text())


@pytest.mark.slow
@pytest.mark.parametrize("name", RECORD)
def test_it_draws_what_was_released(name):
    assert sweep.digest(CASES[name]) == RECORD[name]


def test_the_record_is_whole():
    assert len(RECORD) == 444
