"""What a check says when it cannot compare."""

import numpy as np
import pytest

from render import Error
from render.golden import store
from render.golden.subjects import as_clip
from render.golden.tolerance import read_tolerance
from render.golden.workflow import check

PICTURES = np.random.default_rng(0).integers(0, 256, (3, 20, 20))
ADVICE = "; restore the golden, or delete it"


@pytest.fixture
def stored(tmp_path):
    store.write_golden(as_clip(PICTURES), tmp_path / "golden.png")
    return tmp_path / "golden.png"


def refusal(subject, golden, **tolerance):
    with pytest.raises(Error) as raised:
        check(subject, golden, golden, read_tolerance(**tolerance), golden.parent, "", "update")
    return str(raised.value)


@pytest.mark.parametrize("kept", [0, 20, -100])
def test_only_the_goldens_own_damage_gets_advice(stored, kept):
    damaged = stored.with_name("damaged.png")
    damaged.write_bytes(stored.read_bytes()[:kept])
    assert refusal(PICTURES, damaged).endswith(ADVICE)
    assert ADVICE not in refusal(damaged, stored)


def test_a_later_format_is_not_called_damage(stored, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(store, "VERSION", "2")
        store.write_golden(as_clip(PICTURES), stored)
    assert refusal(PICTURES, stored).endswith("it needs a newer gridreel")


def test_an_option_is_named_as_the_caller_spells_it(stored, cli):
    words = "ignore: that region is the whole picture, so nothing would be checked"
    assert refusal(PICTURES, stored, ignore=[(0, 0, 20, 20)]) == words
    assert cli("diff golden.png golden.png --ignore 0,0,20,20").refusal == f"error: --{words}\n"
