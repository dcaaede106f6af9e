"""Draws sharded JAX arrays, and says of each job whether the result is NumPy's."""

from contextlib import nullcontext

import jax
import numpy as np
from jax.sharding import NamedSharding, PartitionSpec

import render
from render.solvers import day20, life_rules

RANDOM = np.random.default_rng(0)
BOARD = (RANDOM.random((32, 40)) < 0.4).astype(np.uint8)
FIELD = RANDOM.random((32, 40), np.float32)
JOBS = {
    "no data": lambda put: render.animate([put(np.where(FIELD > 0.99, np.nan, FIELD))], shrink=2),
    "viewport": lambda put: render.animate([put(FIELD)] * 2, viewport=(1, 2, 9, 9), every=5),
    "shrink": lambda put: render.animate(map(put, [BOARD * 3, BOARD]), shrink=3, every=5),
    "batch": lambda put: render.animate([put(np.stack([BOARD] * 4))], batch=True, shrink=2),
    "life": lambda put: render.life(put(BOARD), frames=40, every=20),
    "day 11": lambda put: render.day11(put(BOARD * 8), frames=2),
    "answers": lambda put: render.solve("day11", put(BOARD * 8), steps=2).values(),
}


def check(mesh, spec, context):
    def put(array):
        return jax.device_put(array, NamedSharding(mesh, spec))

    for name, job in JOBS.items():
        with context(mesh):
            is_same = np.array_equal(list(job(put)), list(job(np.asarray)))
        print(f"{name} over {spec}: {'the same' if is_same else 'different'}")
    adopted = render.solvers.arrays.checked_cells(put(BOARD), 1)
    (image,) = day20.states(life_rules.parse_rule("B3/S23"), adopted, [1])
    is_spread = len(image.board.mask.devices()) == 4
    print(f"the board's devices: {'the same' if is_spread else 'fewer'}")


check(jax.make_mesh((4,), ("x",)), PartitionSpec("x"), nullcontext)
check(jax.make_mesh((2, 2), ("x", "y")), PartitionSpec("x", "y"), jax.set_mesh)
