"""H.264 through imageio, set up so that browsers show sharp cells in their true colours."""

import math
import warnings
from collections.abc import Iterable
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

from ..base.errors import Error
from ..drawing.timing import UNIT
from ..model.picture import Band, Picture, pixels
from ..options.values import MILLISECOND, SECOND
from ..pipeline import Reel

if find_spec("imageio_ffmpeg") is None:
    raise Error("MP4 needs the video extra: in gridreel's folder, run pip install '.[video]'")

# Untagged, browsers guess the colour matrix and show (0, 204, 0) as (0, 173, 2).
_FILTERS = (
    "scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd+full_chroma_int,"
    "format=yuv420p,"
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"
)
_SETTINGS = ["-vf", _FILTERS, "-crf", "18", "-preset", "veryfast", "-movflags", "+faststart"]
_WIDEST_DOUBLED = 8192


def size(reel: Reel) -> tuple[int, int]:
    """Colour is stored for 2x2 pixels, so a picture at an odd scale is doubled."""
    width, height = reel.camera.size
    if reel.camera.scale % 2 == 0:
        return width, height
    if max(width, height) > _WIDEST_DOUBLED:
        raise Error("this picture is too large for MP4 at an odd --scale; lower it")
    return 2 * width, 2 * height


def write(reel: Reel, pictures: Iterable[Picture], path: Path) -> None:
    import imageio.v2 as imageio

    tick, zoom = _tick(reel), size(reel)[0] // reel.camera.size[0]
    # JAX objects to any fork, also to this one, which only starts ffmpeg.
    warnings.filterwarnings("ignore", "os.fork", RuntimeWarning, "jax")
    video = imageio.get_writer(
        path,
        fps=1000 // tick,
        codec="libx264",
        quality=None,
        macro_block_size=1,  # The default resamples the picture to multiples of 16.
        output_params=_SETTINGS,
        ffmpeg_log_level="quiet",
    )
    # Video has no loop count: a number of plays is written out, and forever as one.
    plays = chain(pictures, *[reel] * ((reel.timing.plays or 1) - 1))
    try:
        with video:
            for picture in plays:
                enlarged = pixels(Band(band.indices, band.zoom * zoom) for band in picture.bands)
                colours = reel.palette.take(enlarged, axis=0)
                for _ in range(picture.milliseconds // tick):
                    video.append_data(colours)
        # imageio ignores ffmpeg's exit status, but moving the index to the front is its last act.
        with path.open("rb") as file:
            finished = b"moov" in file.read(64)
    except OSError:
        finished = False
    if not finished:
        raise Error("ffmpeg could not finish the video; is the disk full?")


def _tick(reel: Reel) -> int:
    """Milliseconds to a frame of video, for which a picture is repeated as long as it lasts."""
    lengths = [reel.timing.delay, reel.timing.hold or 0, reel.timing.default_hold]
    if any(length % UNIT for length in lengths) or reel.scene.shortest_nanoseconds:
        lengths = [UNIT]
    # A whole number to the second, since imageio rounds the rate.
    return math.gcd(*lengths, SECOND) // MILLISECOND
