"""Arrays of any library are read as NumPy's are."""

import numpy as np
import pytest

from foreign_arrays import KINDS, Sparse
from outside import library
from render import Error
from render.golden.subjects import as_clip

COLOUR = np.arange(2 * 5 * 3, dtype=np.uint8).reshape(2, 5, 3)
GREY = COLOUR[..., 0].copy()
GREY_AS_COLOUR = np.dstack([GREY] * 3)


def shown(subject):
    return [still.rgba[..., :3].tolist() for still in as_clip(subject).stills()]


@pytest.mark.parametrize("kind", KINDS)
def test_one_picture_or_several(kind):
    array = KINDS[kind]
    assert shown(array(GREY)) == [GREY_AS_COLOUR.tolist()]
    assert shown(array(np.stack([GREY] * 2))) == [GREY_AS_COLOUR.tolist()] * 2
    assert shown([array(COLOUR)]) == [COLOUR.tolist()]
    assert shown(array(np.stack([COLOUR] * 2))) == [COLOUR.tolist()] * 2
    with pytest.raises(Error, match="one picture or several"):
        as_clip(array(COLOUR))


def test_float_tensors_are_refused_as_floats():
    torch = library("torch")
    for tensor in torch.ones(2, 2, requires_grad=True), torch.ones(2, 2, dtype=torch.bfloat16):
        for subject in tensor, [tensor]:
            with pytest.raises(Error, match="integers from 0 to 255, not float32"):
                as_clip(subject)


@pytest.mark.parametrize(
    ("subject", "words"),
    [
        ([[[0]], [[0], [0, 0]]], "picture 1: cannot read this list as an array"),
        ([None], "picture 0: expected an array, not NoneType"),
        (Sparse(np.broadcast_to(0, (10**6, 10**6))), "past the limit of 67,108,864 pixels"),
    ],
)
def test_what_is_no_picture_is_refused(subject, words):
    with pytest.raises(Error, match=words):
        as_clip(subject)
