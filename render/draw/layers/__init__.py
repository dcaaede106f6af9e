"""The layers of a panel, from the bottom up. To add a kind, write its module and list it here."""

from ...data.source import Source
from ...options.groups import Look
from . import grid, history, marks, text
from .layer import Layer

_KINDS = [grid, history, text, marks]


def layers_for(source: Source, look: Look) -> list[Layer]:
    """Return the layers that a look calls for. Each module's `layers` sees those before it."""
    layers: list[Layer] = []
    for kind in _KINDS:
        layers += kind.layers(source, look, tuple(layers))
    return layers
