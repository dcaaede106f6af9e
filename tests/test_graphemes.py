import pytest
from hypothesis import given
from hypothesis import strategies as st

from render.base.graphemes import cells_of

# Each is one cluster by Unicode's annex 29.
VISIBLE = [
    *"#. é生█",
    "\u2b1b\ufe0f",
    "e\u0301",
    "1\ufe0f\u20e3",
    "\U0001f44d\U0001f3fd",
    "\U0001f468\u200d\U0001f469\u200d\U0001f467",
    "\u2764\ufe0f\u200d\U0001f525",
    "\U0001f1ef\U0001f1f5",
    "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    "क्षि",
    "\u1112\u1161\u11ab",
]


@given(cells=st.lists(st.sampled_from(VISIBLE)))
def test_a_line_parts_into_the_characters_it_was_made_of(cells):
    assert list(cells_of("".join(cells))) == cells


@pytest.mark.parametrize("line", ["", "#. #", "█░é生\U0001f7e5"])
def test_a_line_of_single_code_points_is_its_own_cells(line):
    assert cells_of(line) is line
