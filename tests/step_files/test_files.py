"""Folders, numbered files, pictures, arrays and video."""

import gzip
import io
import random
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import render
from outside import library
from render.base.inputs import Input
from render.base.series import counting_order
from render.step_files import numpy_files
from viewing import assert_same, delays, pictures

VALUES = np.random.default_rng(6).integers(0, 5, (12, 6, 7))
COLORS = np.random.default_rng(7).integers(0, 256, (5, 3), np.uint8)[VALUES]


@pytest.fixture(autouse=True)
def in_a_folder(cli):
    Path("out").mkdir()


def drawn(steps, **options):
    return list(render.animate(steps, scale=1, **options))


def as_bytes(write):
    write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "names",
    [
        "u_0.25 u_0.5 u_1 u_1.5 u_10",
        "-2.0 -1.0 0.0 0.5",
        "f-2 f-10 f-11",
        "t-2 t-1 t0 t1",
        "u_-10 u_-9",
        "t=1e-05 t=0.001 t=1e+02",
        "v1.9 v1.10 v1.11",
        "u_0p25 u_0p5 u_1p0",
        "u~~9 u~10 u100",
        "a1_b2 a1_b10 a2_b1",
        "2024-01-09 2024-01-10 2024-02-01",
        "1700000000000000001 1700000000000000002 11700000000000000000",
    ],
)
def test_counting_order(names):
    names = [f"{name.replace('~', ' ')}.png" for name in names.split()]
    shuffled = random.Random(1).sample(names, len(names))
    assert [shuffled[at] for at in counting_order(shuffled)] == names


@pytest.mark.parametrize("suffix", ["png", "ppm", "bmp", "tif", "tga", "gif", "pcx"])
def test_a_picture_for_each_step(cli, suffix):
    for number, step in enumerate(COLORS):
        Image.fromarray(step).save(f"out/f{number}.{suffix}")
    names = sorted(map(str, Path("out").iterdir()))
    for given in ("out", Path("out"), names, Path("out").iterdir(), f"out/*.{suffix}"):
        assert_same(drawn(given), COLORS)
    assert cli("frames --scale 1 -o a.png", *names).err == ""
    assert_same(pictures(Path("a.png")), COLORS)


@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK"])
def test_jpeg(mode):
    image = Image.fromarray(COLORS[0]).convert(mode)
    image.save("a.jpg")
    with Image.open("a.jpg") as decoded:
        assert_same(drawn("a.jpg"), [np.asarray(decoded.convert("RGB"))])


WRITERS = {
    "f_{}.npy": np.save,
    "f_{}.npz": lambda name, step: np.savez(name, u=step),
    "f_{}.csv": lambda name, step: np.savetxt(name, step, "%d", ","),
    "f_{}.txt.gz": np.savetxt,
    "f_{}.dat": np.savetxt,
    "fort.{}": np.savetxt,
    "f_{}.json": lambda name, step: Path(name).write_text(str(step.tolist())),
    "f_{}.png": lambda name, step: Image.fromarray(step.astype(np.uint16)).save(name),
    "f_{}.pgm": lambda name, step: Image.fromarray(step.astype(np.uint16)).save(name),
    "f_{}.tif": lambda name, step: Image.fromarray(step.astype(np.float32)).save(name),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_of_numbers_for_each_step(name):
    for number, step in enumerate(VALUES):
        WRITERS[name](f"out/{name.format(number)}", step)
    assert_same(drawn("out"), drawn(VALUES))
    assert_same(drawn(sorted(Path("out").iterdir())), drawn(VALUES))


def test_drawings_in_files_stay_where_they_were_drawn():
    steps = ["  #\n  #\n", "# #\n #\n", "    #\n   #\n"]
    for number, step in enumerate(steps):
        Path(f"out/{number}.txt").write_text(step)
    assert_same(drawn("out"), drawn([[row.ljust(5) for row in s.splitlines()] for s in steps]))


def test_other_files_in_the_folder(cli):
    for number, step in enumerate(VALUES):
        np.savetxt(f"out/u{number}.txt", step, header="t = 1")
    Path("out/log.txt").write_text("it went well")
    Image.new("RGB", (3, 3)).save("out/plot.png")
    said = cli("frames out --scale 1 -o a.png").err
    assert_same(pictures(Path("a.png")), drawn(VALUES))
    assert (said.count("skipped line 1"), said.count("skipped log.txt")) == (1, 1)


def test_two_series_are_refused_in_a_folder_and_panels_when_named(cli):
    for number, step in enumerate(VALUES):
        np.save(f"out/u_{number}.npy", step)
        np.save(f"out/v_{number}.npy", step.T)
    assert "may be u_*.npy or v_*.npy" in cli("frames out").refusal
    both = [render.animate(steps, scale=9) for steps in (VALUES, VALUES.transpose(0, 2, 1))]
    assert_same(render.animate("out/*.npy", scale=9), render.panels(both, labels=["u", "v"]))


def test_whole_runs_stay_panels_and_so_do_stills_in_columns(cli):
    for number in (1, 2):
        np.save(f"run{number}.npy", VALUES)
        np.savetxt(f"still{number}.txt", VALUES[number])
    assert "12 pictures" in cli("frames run1.npy run2.npy").out
    assert "2 pictures" in cli("frames still1.txt still2.txt").out
    assert "1 picture," in cli("frames still1.txt still2.txt --columns 2").out


def test_a_list_that_was_ordered_on_purpose():
    for name, step in zip(("start", "end"), COLORS, strict=False):
        Image.fromarray(step).save(f"{name}.png")
    assert_same(drawn(["start.png", "end.png", "start.png"]), COLORS[[0, 1, 0]])


def test_names_are_never_drawn_as_letters():
    Image.fromarray(COLORS[0]).save("a1.png")
    with pytest.raises(FileNotFoundError):
        render.animate(["a1.png", "a2.png"])
    with pytest.raises(render.Error, match="is a file"):
        render.Recorder().add("a1.png")
    assert render.animate([".", ".."], scale=1).size == (2, 1)


def test_no_output_replaces_or_joins_the_input():
    render.animate(COLORS).save("out/")
    with pytest.raises(render.Error, match="would replace the input"):
        render.animate("out").save("out/")
    with pytest.raises(render.Error, match="would replace the input"):
        render.panels([render.animate("out/*.png")]).save("out/frame_0001.png")


def netpbm(kind, step):
    samples = step if kind in "36" else step[..., 0] // (128 if kind in "14" else 1)
    header = f"P{kind}\n# by hand\n7 6\n{'' if kind in '14' else '255'}".rstrip().encode() + b"\n"
    if kind in "123":
        return header + " ".join(map(str, samples.ravel())).encode() + b"\n"
    return header + (np.packbits(samples, axis=1) if kind == "4" else samples).tobytes()


@pytest.mark.parametrize("kind", "123456")
def test_netpbm_pictures_one_after_another(kind):
    stills = [netpbm(kind, step) for step in COLORS]
    Path("all").write_bytes(b"".join(stills))
    assert_same(
        drawn("all"), [np.asarray(Image.open(io.BytesIO(s)).convert("RGB")) for s in stills]
    )


def test_deep_greys_are_not_rescaled():
    Path("a.pgm").write_bytes(b"P5 7 6 1000\n" + (VALUES[0] * 99).astype(">u2").tobytes())
    look = {"range": (0, 500), "colors": "viridis"}
    assert_same(drawn("a.pgm", **look), drawn(VALUES[:1] * 99, **look))


def test_greys_take_a_colour_map():
    Image.fromarray(VALUES[0].astype(np.uint8)).save("a.png")
    assert_same(drawn("a.png", colors="magma"), drawn(VALUES[:1], colors="magma"))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["endless ppm", "npy", "gif", "gzip"])
def test_pipes(kind):
    data = {
        "endless ppm": b"".join(netpbm("6", step) for step in [*COLORS, *COLORS]),
        "npy": as_bytes(lambda file: [np.save(file, step) for step in COLORS]),
        "gif": render.animate(COLORS, scale=1).save("in.gif").path.read_bytes(),
        "gzip": gzip.compress(as_bytes(lambda file: np.save(file, COLORS))),
    }[kind]
    command = [
        sys.executable,
        "-m",
        "render",
        *["frames", "-", "--frames", "11", "--scale", "1", "-o", "a.png"],
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        process.stdin.write(data)
        process.stdin.flush() if kind == "endless ppm" else process.stdin.close()
        assert process.wait(60) == 0
    assert_same(pictures(Path("a.png")), COLORS)


@pytest.mark.parametrize(
    "write",
    [
        lambda file: [np.save(file, step) for step in VALUES],
        lambda file: [np.save(file, np.asfortranarray(part)) for part in (VALUES[:5], VALUES[5:])],
        lambda file: np.savez(file, *VALUES),
        lambda file: np.savez_compressed(file, u=VALUES, dt=0.1, settings={"seed": 1}),
        lambda file: Image.fromarray(VALUES[0].astype(np.uint16)).save(
            file,
            "TIFF",
            save_all=True,
            append_images=[Image.fromarray(step.astype(np.uint16)) for step in VALUES[1:]],
        ),
    ],
)
def test_a_run_in_one_file(write):
    Path("run").write_bytes(as_bytes(write))
    assert_same(drawn("run"), drawn(VALUES))


def test_arrays_of_one_number_a_step_are_facts():
    np.savez("run.npz", u=VALUES, t=np.arange(12) / 4)
    frames = [render.Frame(step, facts={"t": n / 4}) for n, step in enumerate(VALUES)]
    assert_same(render.animate("run.npz"), render.animate(frames))


@pytest.mark.slow
def test_video(cli):
    library("imageio_ffmpeg")
    source = render.animate(COLORS, scale=16, delay="250ms", hold=0)
    whole = source.save("a.mp4").path.read_bytes()
    assert cli("frames a.mp4 --scale 1 --hold 0 -o a.png").status == 0
    assert sum(delays(Path("a.png"))) == 3000
    first, *_, last = pictures(Path("a.png"))
    assert np.abs(np.array([first, last])[:, 8::16, 8::16] - COLORS[::11].astype(int)).max() < 12
    Path("a.mp4").write_bytes(whole[: len(whole) // 2])
    assert cli("frames a.mp4").refusal.startswith("error: a.mp4: ")


PNG = as_bytes(lambda file: Image.new("RGB", (2, 2)).save(file, "PNG"))
JPEG = as_bytes(lambda file: Image.new("RGB", (2, 2)).save(file, "JPEG"))
NPY = as_bytes(lambda file: np.save(file, VALUES))
BMP = as_bytes(lambda file: Image.new("RGB", (2, 2)).save(file, "BMP"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89HDF\r\n\x1a\n", "HDF5"),
        (b"CDF\x01\0\0", "NetCDF"),
        (b"MATLAB 5.0 MAT-file", "MATLAB"),
        (b"# vtk DataFile Version 3.0\n", "VTK"),
        (b"\x80\x04\x95", "pickle"),
        (b"%!PS-Adobe-3.0 EPSF-3.0", "PostScript"),
        (b'<?xml version="1.0"?>\n<svg>', "SVG"),
        (b"#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!", "render life"),
        (PNG * 2, "several pictures"),
        (JPEG * 2, "several pictures"),
        (JPEG[:200], "damaged"),
        (NPY[:-1], "cut short"),
        (NPY + NPY[:-1], "cut short"),
        (as_bytes(lambda file: np.save(file, np.array([{}]))), "objects"),
        (as_bytes(lambda file: np.savez(file, u=VALUES, v=VALUES)), "may be 'u' or 'v'"),
        (b"P6 2 2 255\n" + bytes(12) + b"P6 2 2 255\n" + bytes(5), "picture 1: it is truncated"),
        (b"P2 2 1 9\n3 10\n", "header stops at 9"),
        (b"P2 2 1 9\n3 1 4\n", "more samples"),
        (b"P5 99999 99999 255\n", "the limit is"),
        (BMP[:18] + (9000).to_bytes(4, "little") * 2 + BMP[26:], "the limit is"),
        (BMP[:18] + (90000).to_bytes(4, "little") * 2 + BMP[26:], "the limit"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_what_cannot_be_read_is_named(cli, data, cause):
    Path("in").write_bytes(data)
    refusal = cli("frames in").refusal
    assert refusal.startswith("error: in: ")
    assert cause in refusal


@pytest.mark.slow
@pytest.mark.parametrize("name", ["f_{}.npy", "f_{}.csv", "f_{}.pgm"])
def test_memory_does_not_follow_the_files(name):
    def peak(count):
        for number in range(count):
            WRITERS[name](f"out/{name.format(number)}", np.eye(100, k=number % 2))
        tracemalloc.start()
        try:
            render.animate("out", every=50)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(2)
    few = peak(10)
    assert peak(60) - few < 50 * 3000  # A step takes 10,000 bytes or more.


def test_a_large_member_of_an_archive_is_unpacked_once(monkeypatch):
    copies, copied = [], Input.copied
    monkeypatch.setattr(numpy_files, "_SMALL_BYTES", 0)
    monkeypatch.setattr(Input, "copied", lambda *given: copies.append(1) or copied(*given))
    np.savez_compressed("run.npz", u=VALUES)
    assert_same(drawn("run.npz"), drawn(VALUES))
    assert len(copies) == 1
