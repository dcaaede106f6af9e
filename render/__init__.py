"""Pixel-exact animations of grid simulations.

To draw a simulation of your own, add its steps to a `Recorder`, or give them all to `animate`.
Three simulations are built in: `day11`, `day20` and `life`.

The public API is exactly `__all__`. Every submodule is private and may change.

Examples
--------
>>> import render
>>> render.animate(["o..", ".o.", "..o"]).save("ball.gif").pictures
3
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .animation import Animation
    from .api import animate, day11, day20, life, panels, solve, states
    from .base.errors import Error, FlashWarning, Note
    from .data.frame import Frame
    from .options.marks import Mark
    from .publish.output import Saved
    from .recorder import Recorder

__all__ = [
    "Animation",
    "Error",
    "FlashWarning",
    "Frame",
    "Mark",
    "Note",
    "Recorder",
    "Saved",
    "animate",
    "day11",
    "day20",
    "life",
    "panels",
    "solve",
    "states",
]
__version__ = "0.2.0"
_DISTRIBUTION = "gridreel"  # By this the pytest plugin tells us from a suite's own `render`.

# Run from a checkout, `solvers/` lies beside this package instead of inside it.
_checkout = os.path.dirname(__path__[0])  # noqa: PTH120
if os.path.exists(f"{_checkout}/solvers/day20.py"):  # noqa: PTH110
    __path__.append(_checkout)

# Loaded on first use: start-up is most of a puzzle-sized run.
_HOMES = {
    "Animation": "animation",
    "Error": "base.errors",
    "FlashWarning": "base.errors",
    "Frame": "data.frame",
    "Mark": "options.marks",
    "Note": "base.errors",
    "Recorder": "recorder",
    "Saved": "publish.output",
    "animate": "api",
    "day11": "api",
    "day20": "api",
    "life": "api",
    "panels": "api",
    "solve": "api",
    "states": "api",
}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:  # Or a misspelt name would pass a user's type check.

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)
