"""Reading our files back with other people's decoders."""

import subprocess

import numpy as np
from PIL import Image, ImageSequence

from outside import program


def pictures(path):
    """RGB arrays, from an animation or a folder of PNGs."""
    if path.is_dir():
        return [picture for file in sorted(path.glob("frame_*.png")) for picture in pictures(file)]
    with Image.open(path) as image:
        return [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]


def delays(path):
    with Image.open(path) as image:
        return [frame.load() and frame.info["duration"] for frame in ImageSequence.Iterator(image)]


def loop_field(path):
    with Image.open(path) as image:
        return image.info.get("loop")


def ffmpeg_pictures(path, size):
    command = [program("ffmpeg"), "-v", "error", "-i", path, "-vsync", "0", "-f", "rawvideo"]
    raw = subprocess.run([*command, "-pix_fmt", "rgb24", "-"], capture_output=True, check=True)
    return list(np.frombuffer(raw.stdout, np.uint8).reshape(-1, size[1], size[0], 3))


def assert_same(actual, expected):
    actual, expected = list(actual), list(expected)
    assert len(actual) == len(expected)
    for number, (got, wanted) in enumerate(zip(actual, expected, strict=True)):
        assert np.array_equal(got, wanted), f"picture {number} differs"


def grey(levels, scale=1):
    """A grid of grey levels as an RGB picture."""
    return np.kron(np.array(levels, np.uint8), np.ones((scale, scale), np.uint8))[..., None].repeat(
        3, 2
    )


def luminance(rgb):
    level = np.asarray(rgb) / 255
    return np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4) @ [
        0.2126,
        0.7152,
        0.0722,
    ]
