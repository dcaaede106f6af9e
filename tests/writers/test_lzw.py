import bisect
import io
import os
import struct
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import sanitisers
import stb
from outside import ROOT, missing
from render.draw.picture import Band
from render.writers import gif
from viewing import ffmpeg_pictures

PALETTE = bytes(level for index in range(256) for level in (index, 255 - index, 7))


@pytest.fixture(scope="module")
def compress():
    if library := os.environ.get("SANITISED_LZW"):
        sys.path.insert(0, library)
        return __import__("_lzw").compress
    return gif.compress if gif.ENCODER == "C" else missing("the C encoder")


def strict_decode(data):
    """GIF89a's appendix F, refusing any code that is out of range, missing or left over."""
    size, stream, at = data[0], b"", 1
    while data[at]:
        stream, at = stream + data[at + 1 : at + 1 + data[at]], at + 1 + data[at]
    assert at == len(data) - 1
    clear, bits, position, out, previous, table = 1 << size, size + 1, 0, [], None, None
    while True:
        window = int.from_bytes(stream[position // 8 : position // 8 + 3], "little")
        code, position = window >> position % 8 & (1 << bits) - 1, position + bits
        if code == clear:
            table, bits, previous = [bytes([n % 256]) for n in range(clear + 2)], size + 1, None
        elif code == clear + 1:
            assert (position + 7) // 8 == len(stream)
            return b"".join(out)
        else:
            string = previous + previous[:1] if code == len(table) else table[code]
            if previous and len(table) < 4096:
                table.append(previous + string[:1])
                bits += len(table) == 1 << bits and bits < 12
            out.append(previous := string)


def as_gif(data, height, width):
    screen = b"GIF89a" + struct.pack("<HHBBB", width, height, 0xF7, 0, 0) + PALETTE
    return screen + b"," + struct.pack("<HHHHB", 0, 0, width, height, 0) + data + b";"


def enlarged(bands):
    return np.concatenate([cells.repeat(scale, 0).repeat(scale, 1) for cells, scale in bands])


def noise(colours, shape):
    return np.random.default_rng(colours).integers(0, colours, shape, np.uint8)


def assert_stb_reads(compress, bands):
    expected = enlarged(bands)
    (picture,) = stb.play(as_gif(compress(bands), *expected.shape)).pictures
    assert np.array_equal(picture[..., 0], expected)


@st.composite
def bands(draw):
    """From one cell to enough noise to fill the dictionary, with changes of character."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    width, scale = draw(st.sampled_from([1, 2, 7, 40, 130])), draw(st.integers(1, 6))
    found = []
    for zoom in [scale, *draw(st.lists(st.sampled_from([1, scale]), max_size=3))]:
        shape = draw(st.sampled_from([1, 3, 30, 110])), width * scale // zoom
        cells = rng.integers(0, draw(st.sampled_from([1, 2, 3, 4, 5, 11, 17, 256])), shape)
        found.append(
            ((cells * (rng.random(shape) < draw(st.sampled_from([0.05, 1])))).astype("u1"), zoom)
        )
    return found


@given(bands=bands())
def test_independent_decoders_read_back_the_pixels(compress, bands):
    data, expected = compress(bands), enlarged(bands)
    assert strict_decode(data) == expected.tobytes()
    assert np.array_equal(Image.open(io.BytesIO(as_gif(data, *expected.shape))), expected)


@given(bands=bands())
def test_stb_image_reads_back_the_pixels(compress, bands):
    assert_stb_reads(compress, bands)


@pytest.mark.parametrize(("colours", "scale"), [(2, 1), (2, 4), (11, 1), (11, 5), (256, 2)])
def test_stb_image_reads_a_dictionary_that_never_goes_stale(compress, colours, scale):
    assert_stb_reads(compress, [(noise(colours, (400, 400)), scale)])


def test_stb_image_reads_a_picture_that_ends_near_its_limit(compress):
    cells = noise(16, (1, 30_000))
    # Its limit is 45,003 bits of codes that fill the dictionary and 4,096 of 12 bits, in blocks.
    longest = bisect.bisect(range(30_000), 11_818, key=lambda n: len(compress([(cells[:, :n], 1)])))
    for length in range(longest - 60, longest + 60):
        assert_stb_reads(compress, [(cells[:, :length], 1)])


@pytest.mark.parametrize("scale", [1, 3])
@pytest.mark.parametrize("shape", [(600, 400), (4, 65_535), (70_000, 1)])
def test_more_runs_than_are_held_at_once(compress, shape, scale):
    bands = [(noise(3, shape) * (noise(5, shape) == 0), scale)]
    assert strict_decode(compress(bands)) == enlarged(bands).tobytes()


def test_the_longest_strings_may_span_a_run_for_each_pixel(compress):
    stripes = np.tile(np.array([0, 1], np.uint8), (4200, 2100))
    bands = [(np.zeros((1, 2100), np.uint8), 2), (stripes, 1)]
    assert strict_decode(compress(bands)) == enlarged(bands).tobytes()


@pytest.mark.parametrize("place", range(19))
def test_one_high_colour_sets_the_code_size(compress, place):
    cells = np.zeros((1, 19), np.uint8)
    cells[0, place] = 32
    data = compress([(cells, 1)])
    assert (data[0], strict_decode(data)) == (6, cells.tobytes())


@pytest.mark.parametrize(("colours", "scale"), [(2, 1), (2, 4), (2, 24), (11, 1), (11, 8)])
def test_fewer_bytes_than_pillow(compress, colours, scale):
    bands = [Band(noise(colours, (150, 150)), scale)]
    assert len(compress(bands)) < len(gif.compress_with_pillow(bands))


@pytest.mark.slow
@pytest.mark.parametrize("scale", [1, 2])
@pytest.mark.parametrize("colours", [2, 256])
def test_a_picture_may_end_at_any_point_of_the_dictionary(compress, colours, scale):
    cells = noise(colours, (1, 4000))
    for length in [*range(1, 300), *range(755, 790), *range(3900, 4000)]:
        bands = [(cells[:, :length], scale)]
        assert strict_decode(compress(bands)) == enlarged(bands).tobytes()


def test_one_run_may_outlast_the_dictionary(compress):
    assert strict_decode(compress([(np.ones((1, 1), np.uint8), 3500)])) == b"\1" * 3500**2


@pytest.mark.parametrize(("colours", "scale"), [(2, 1), (2, 4), (11, 5), (256, 2)])
def test_ffmpeg_reads_a_kept_dictionary(compress, tmp_path, colours, scale):
    bands = [(noise(colours, (250, 250)), scale)]
    expected = enlarged(bands)
    (tmp_path / "a.gif").write_bytes(as_gif(compress(bands), *expected.shape))
    (picture,) = ffmpeg_pictures(tmp_path / "a.gif", expected.shape)
    assert np.array_equal(picture[..., 0], expected)


@pytest.mark.parametrize(
    "bands",
    [
        [],
        [(np.zeros((0, 4), np.uint8), 1)],
        [(np.zeros((1, 2**16), np.uint8), 1)],
        [(np.zeros(4, np.uint8), 1)],
        [(np.zeros((2, 2), np.int32), 1)],
        [(np.zeros((2, 2), np.uint8), 1), (np.zeros((2, 2), np.uint8), -1)],
        [(np.zeros((2, 2), np.uint8), 2**40)],
        [(np.zeros((4, 4), np.uint8)[:, ::2], 1)],
    ],
)
def test_unusable_bands_are_refused(compress, bands):
    with pytest.raises(ValueError, match=r"band|contiguous"):
        compress(bands)


@pytest.mark.slow
def test_under_sanitisers(tmp_path):
    environment = sanitisers.build(ROOT / "render/writers/_lzw.c", tmp_path / "_lzw.so")
    environment["SANITISED_LZW"] = str(tmp_path)
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-qs",
        __file__,
        "-k",
        "not sanitisers and not ffmpeg and not stb",
    ]
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
