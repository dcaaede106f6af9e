"""The public face of a reel. What only some runs need is imported when they ask."""

from collections.abc import Iterable, Iterator

from .base import limits
from .base.files import PathLike, as_path
from .model.scene import Cells
from .pipeline import Reel
from .publish.saving import Saved, save


class Animation:
    """Made by `render.day20` and its like. It holds no pictures: each use draws them anew."""

    def __init__(self, reel: Reel) -> None:
        self._reel = reel

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels."""
        return self._reel.camera.size

    def __len__(self) -> int:
        return len(self._reel)

    def __iter__(self) -> Iterator[Cells]:
        """Each picture, as a (height, width, 3) array of RGB bytes."""
        return map(self._reel.colours, self._reel)

    def __repr__(self) -> str:
        width, height = self.size
        return f"<Animation {self._reel.scene.name}: {width}x{height}, {len(self)} pictures>"

    def _repr_png_(self) -> tuple[bytes, dict[str, str]]:
        """For notebooks, all of which play an animated PNG."""
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as folder:
            saved = self.save(f"{folder}/shown.png", max_size=limits.NOTEBOOK_BYTES)
            return saved.path.read_bytes(), {"alt": self._reel.scene.describe()}

    def save(
        self, path: PathLike, *, max_size: int | str | None = None, for_: str | None = None
    ) -> Saved:
        """Writes a .gif, .png, .apng, .webp, .mp4 or .html file, or a folder of PNGs.

        To stay within `max_size`, or the limits of the site `for_`, it lowers the scale and
        then skips steps.
        """
        reel = self._reel
        if max_size is not None or for_ is not None:
            from .publish.budget import fit, read_budget, weigh

            reel = fit(reel, read_budget(max_size, for_, path), lambda trial: weigh(trial, path))
        return save(reel, path)

    def sheet(self, path: PathLike, steps: Iterable[int] | str | None = None) -> Saved:
        """Writes a PNG of those steps side by side; by default six, evenly spaced."""
        from .publish.montage import save_sheet

        return save_sheet(self._reel, as_path(path), steps)

    def embed(
        self,
        folder: PathLike,
        *,
        alt: str | None = None,
        base_url: str | None = None,
        allow_flashing: bool = False,
        max_size: int | str | None = None,
        for_: str | None = None,
    ) -> Saved:
        """Writes light and dark animations and posters, with embed.html and embed.md to paste."""
        from .publish.budget import read_budget
        from .publish.embed import embed

        budget = read_budget(max_size, for_)
        return embed(self._reel, as_path(folder), alt, base_url or "", allow_flashing, budget)
