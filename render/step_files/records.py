"""Finding the steps in an array, or among named arrays and numbers, as JSON and .npz hold them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from ..base.errors import Error
from ..base.series import counting_order, series_in
from ..data.frame import Frame
from .reading import Reading

_CHANNELS = (1, 3, 4)


def steps_of(array: NDArray[Any], name: str, reading: Reading, is_part: bool) -> Iterable[Any]:
    """Return an array's steps. One that is part of a run is a single step, if it can be."""
    if not is_part and array.ndim in (3, 4, 5):
        return array
    if not array.ndim:
        raise Error(f"{name}: a lone number is no step; to keep it as a fact, use np.savez")
    if array.ndim > 5:
        raise Error(f"{name}: expected steps, rows and columns, not shape {array.shape}")
    has_channels = array.shape[-1] in _CHANNELS and array.dtype.kind in "buif"
    is_step = array.ndim < 3 or reading.has_third_axis or (array.ndim == 3 and has_channels)
    return [array] if is_step else array


def steps_of_record(
    record: Mapping[str, NDArray[Any]], name: str, reading: Reading, is_part: bool = False
) -> Iterator[Frame]:
    """Yield the steps in the arrays with the most axes. Numbers that go with a step are facts."""
    shapes = {key: record[key].shape for key in record}
    most = max(map(len, shapes.values()), default=0)
    grids = [key for key, shape in shapes.items() if len(shape) == most]
    # A list of points or of tags is narrow, and goes with a grid that is not.
    grids = [key for key in grids if most and shapes[key][-1] > 2] or grids
    if most < 2:
        raise Error(f"{name}: found no grid; expected an array of rows and columns")
    check_has_one_grid(grids, name)
    is_part = is_part or reading.is_part or len(grids) > 1
    first = steps_of(record[grids[0]], name, reading, is_part)
    count = len(first) * len(grids)  # type: ignore[arg-type]
    # Beside a whole run, a lone number is a parameter and says nothing of any step.
    wanted = [(), (1,)] if count == 1 else [(count,)]
    beside = {key: record[key].ravel() for key, shape in shapes.items() if shape in wanted}
    facts = {fact_name(key): each for key, each in beside.items() if each.dtype.kind in "iuf"}
    if skipped := [key for key in shapes if shapes[key] and key not in {*grids, *beside}]:
        reading.note(
            name, f"skipped what is neither the grid nor a fact ({', '.join(skipped[:5])})"
        )
    later = (record[grids[at]] for at in counting_order(grids))
    arrays = [first] if len(grids) == 1 else (steps_of(a, name, reading, is_part) for a in later)
    for number, cells in enumerate(step for steps in arrays for step in steps):
        yield Frame(cells, facts={k: each[number] for k, each in facts.items() if number < count})


def check_has_one_grid(keys: Sequence[str], name: str) -> None:
    """Refuse several keys that hold grids, unless they only number the steps."""
    if len(series_in(keys)) > 1:
        raise Error(
            f"{name}: its grid may be {keys[0]!r} or {keys[-1]!r};"
            " save one alone, or give it to render.animate"
        )


def fact_name(key: str) -> str:
    """Return a key as a name that a caption can hold."""
    name = re.sub(r"[^\w-]+", " ", key).strip()
    return name if re.match(r"[^\W\d]", name) else f"_{name}"
