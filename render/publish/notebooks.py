"""The live view's screens in notebooks."""

import io
import sys
from base64 import b64encode
from typing import Any

from PIL import Image

from .still import Still


def notebook() -> "Jupyter | Marimo | None":
    """Return a screen in the notebook that runs this code, if one does."""
    if (marimo := sys.modules.get("marimo")) and marimo.running_in_notebook():
        return Marimo(marimo)
    if (ipython := sys.modules.get("IPython")) and hasattr(ipython.get_ipython(), "kernel"):
        return Jupyter(ipython)
    return None


class Jupyter:
    """One output, which is updated in place."""

    def __init__(self, ipython: Any) -> None:
        self._display, self._handle = ipython.display.display, None

    def show(self, still: Still) -> None:
        data = {"image/png": b64encode(_png(still)).decode(), "text/plain": still.words}
        if self._handle:
            self._handle.update(data, raw=True)
        else:
            self._handle = self._display(data, raw=True, display_id=True)

    def leave(self) -> None:
        self._handle = None


class Marimo:
    """The output of the running cell."""

    def __init__(self, marimo: Any) -> None:
        self._marimo = marimo

    def show(self, still: Still) -> None:
        self._marimo.output.replace(self._marimo.image(_png(still), alt=still.words))

    def leave(self) -> None:
        """The cell keeps its last output by itself."""


def _png(still: Still) -> bytes:
    Image.fromarray(still.rgb).save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()
