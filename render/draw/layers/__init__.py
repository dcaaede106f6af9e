"""The layers of a panel, from the bottom up. To add a kind, write its module and list it here."""

from importlib import import_module

from ...data.source import Source
from ...options.groups import Look
from .layer import Layer


def layers_for(source: Source, look: Look) -> list[Layer]:
    """Return the layers that a look calls for. Each module's `layers` sees those before it."""
    is_wanted = {  # Only those modules are imported, since start-up is most of a short run.
        "grid": True,
        "history": look.shows_history,
        "text": look.writes_in_cells,
        "marks": source.marks or look.marks or look.outline,
    }
    layers: list[Layer] = []
    for kind, wanted in is_wanted.items():
        if wanted:
            layers += import_module(f".{kind}", __package__).layers(source, look, tuple(layers))
    return layers
