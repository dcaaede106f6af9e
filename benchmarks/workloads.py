"""Simulations that users bring, each drawn by gridreel and by the best plain script.

    workloads.py WORKLOAD TOOL OUTPUT [SIZE]

SIZE multiplies the number of steps. own_steps.py runs these side by side.
"""

import sys
import warnings

import numpy as np

SAND_COLOURS = [(6, 10, 28), (110, 120, 140), (240, 190, 80)]


def cave(depth):
    rng = np.random.default_rng(14)
    grid = np.zeros((depth + 1, 2 * depth + 3), np.uint8)
    grid[depth] = 1
    ledges = rng.integers(20, depth - 5, 40), rng.integers(60, 2 * depth - 70, 40)
    for row, column in zip(*ledges, strict=True):
        grid[row, column : column + 7] = 1
    return grid


def fall(grid, is_filled, source):
    """Yields the grid, changed in place, as each grain comes to rest: 0 air, 1 rock, 2 sand."""
    yield grid
    path = [source]
    while path:
        row, column = path[-1]
        for side in (0, -1, 1):
            if not is_filled((row + 1, column + side)):
                path.append((row + 1, column + side))
                break
        else:
            grid[path.pop()] = 2
            yield grid


def sand(size=1):
    """One cell changes in each of 21,480 steps."""
    grid = cave(round(150 * size**0.5))
    return fall(grid, grid.__getitem__, (0, len(grid)))


def sand_dict(size=1):
    grid = cave(round(150 * size**0.5))
    cells = dict.fromkeys(map(tuple, np.argwhere(grid).tolist()), 1)
    return fall(cells, cells.__contains__, (0, len(grid)))


def spread(z):
    return np.roll(z, 1, 0) + np.roll(z, -1, 0) + np.roll(z, 1, 1) + np.roll(z, -1, 1) - 4 * z


def field(size=1, side=512, between=2):
    """Gray-Scott in float32, from 0 to 0.5: 200 pictures."""
    rng = np.random.default_rng(1)
    u = np.ones((side, side), np.float32)
    v = np.kron(rng.random((side // 8, side // 8)) > 0.9, np.full((8, 8), 0.5)).astype(np.float32)

    for _ in range(round(200 * size)):
        for _ in range(between):
            meeting = u * v * v
            u = u + 0.16 * spread(u) - meeting + 0.035 * (1 - u)
            v = v + 0.08 * spread(v) + meeting - 0.095 * v
        yield v.clip(0, 0.5)


def coral(size=1, side=256):
    """Reaction-diffusion of which about a third changes between pictures: 200 of them."""
    u, v = np.ones((side, side), np.float32), np.zeros((side, side), np.float32)
    for row, column in np.random.default_rng(0).integers(10, side - 10, (20, 2)):
        u[row : row + 6, column : column + 6], v[row : row + 6, column : column + 6] = 0.5, 0.25
    for _ in range(round(200 * size)):
        yield v.clip(0, 0.5)
        for _ in range(30):
            meeting = u * v * v
            u += 0.16 * spread(u) - meeting + 0.06 * (1 - u)
            v += 0.08 * spread(v) + meeting - 0.122 * v


def colour(size=1, side=256):
    """Smooth RGB, which a GIF must quantise: 150 pictures."""
    y, x = np.mgrid[:side, :side].astype(np.float32) / side
    for step in range(round(150 * size)):
        t = step / 40
        waves = 9 * x + t, 7 * y - 2 * t + 3 * x, 14 * np.hypot(x - 0.5, y - 0.5) - t
        yield (127.5 + 127 * np.sin(np.stack(waves, -1))).astype(np.uint8)


def walk(size=1, side=2000):
    """One cell of a large grid changes in each of 300 steps."""
    grid = np.zeros((side, side), np.uint8)
    for step in range(round(300 * size)):
        grid[step % side, 5 * step % side] = 1
        yield grid


def policy(size=1):
    """Value iteration in a maze: the values, a direction for each cell, an agent and its goal."""
    moves = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])
    walls = np.random.default_rng(3).random((18, 24)) < 0.2
    agent, goal = (0, 0), (17, 23)
    walls[agent] = walls[goal] = False
    values = np.zeros(walls.shape)
    for _ in range(round(60 * size)):
        padded = np.pad(values, 1)
        around = np.array([padded[1 + r : 19 + r, 1 + c : 25 + c] for r, c in moves])
        values = 0.95 * around.max(0) * ~walls
        values[goal] = 1
        directions = moves[around.argmax(0)] * (values > 0)[..., None]
        directions[goal] = 0
        agent = tuple((agent + directions[agent]).tolist())
        yield np.where(walls, np.nan, values), directions, agent, goal


def crowd(size=1, side=100):
    """Grass from 0 to 1, and the places of 2,000 agents, which SIZE multiplies."""
    rng = np.random.default_rng(7)
    grass, places = np.ones((side, side)), rng.integers(0, side, (round(2000 * size), 2))
    for _ in range(150):
        places = (places + rng.integers(-1, 2, places.shape)) % side
        grass = np.minimum(grass + 0.05, 1)
        grass[tuple(places.T)] *= 0.5
        yield grass, places


def with_matplotlib(name, output, size):
    from matplotlib import colormaps
    from matplotlib.animation import FuncAnimation, PillowWriter
    from matplotlib.figure import Figure

    steps = list(policy(size))
    values, directions, agent, goal = steps[0]
    figure = Figure(figsize=(7.6, 5.2), layout="constrained")
    axes = figure.add_subplot()
    heat = axes.imshow(values, vmin=0, vmax=1, cmap=colormaps["viridis"].with_extremes(bad="grey"))
    across, up = directions[..., 1], -directions[..., 0]
    arrows = axes.quiver(across, up, color="white", pivot="middle", scale=40, minlength=0)
    (dot,) = axes.plot(*agent[::-1], "ro", markersize=14)
    axes.plot(*goal[::-1], "*", color="gold", markersize=18)
    figure.colorbar(heat)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")

    def show(step):
        values, directions, (row, column), _ = step
        heat.set_data(values)
        arrows.set_UVC(directions[..., 1], -directions[..., 0])
        dot.set_data([column], [row])

    FuncAnimation(figure, show, steps).save(output, writer=PillowWriter(fps=25))


def with_pillow(name, output, size):
    from PIL import Image, ImageDraw

    def indexed(cells, palette):
        image = Image.fromarray(cells)
        image.putpalette(bytes(np.array(palette, np.uint8)))
        return image

    if name == "sand":
        kept = []
        for step, grid in enumerate(sand(size)):
            if step % 100 == 0:
                kept.append(grid.copy())
        images = [indexed(g.repeat(3, 0).repeat(3, 1), SAND_COLOURS) for g in [*kept, grid]]
    elif name == "crowd":
        palette, images = [*np.linspace((0, 0, 0), (0, 128, 0), 250), (255, 255, 255)], []
        for grass, places in crowd(size):
            cells = np.rint(grass * 249).astype(np.uint8).repeat(8, 0).repeat(8, 1)
            images.append(indexed(cells, palette).copy())
            pen = ImageDraw.Draw(images[-1])
            for top, left in (places * 8).tolist():
                pen.ellipse((left + 1, top + 1, left + 6, top + 6), 250)
    elif name == "colour":
        octree = Image.Quantize.FASTOCTREE
        images = [Image.fromarray(rgb).quantize(256, octree) for rgb in colour(size)]
    else:
        from cmap import Colormap

        palette = Colormap("viridis")(np.linspace(0, 1, 250), bytes=True)[:, :3]
        images = [indexed(np.rint(v * 498).astype(np.uint8), palette) for v in field(size)]
    first, *rest = images
    first.save(output, save_all=True, append_images=rest, duration=40, loop=0, optimize=False)


SAND = {"every": 100, "colors": SAND_COLOURS, "scale": 3}
OPTIONS = {
    "sand": SAND,
    "sand_dict": SAND,
    "colour": {"scale": 1},
    "walk": {"scale": 1},
    "policy": {
        "colors": "viridis",
        "scale": 28,
        "legend": True,
        "marks": {"policy": "white arrow", "agent": "red circle", "goal": "gold star"},
    },
    "crowd": {
        "range": (0, 1),
        "colors": ["black", "green"],
        "scale": 8,
        "marks": {"sheep": "white circle"},
    },
    "coral": {"range": (0, 0.5), "colors": "viridis", "scale": 1},
    "field": {"range": (0, 0.5), "colors": "viridis", "scale": 1},
}


def with_animate(name, output, size, **changes):
    import render

    options, steps = OPTIONS[name] | changes, globals()[name](size)
    if names := options.get("marks"):
        steps = (render.Frame(s[0], marks=dict(zip(names, s[1:], strict=True))) for s in steps)
    render.animate(steps, delay="40ms", hold=0, **options).save(output)


def with_recorder(name, output, size, **changes):
    import render

    recorder = render.Recorder(delay="40ms", hold=0, **OPTIONS[name] | changes)
    for step in globals()[name](size):
        recorder.add(step)
    recorder.save(output)


def with_mark(name, output, size):
    import render

    recorder = render.Recorder(delay="40ms", hold=0, **OPTIONS[name])
    for number, step in enumerate(globals()[name](size)):
        place = number % len(step), 5 * number % len(step)
        recorder.add(render.Frame(step, marks={"walker": place}))
    recorder.save(output)


def with_live(name, output, size):
    with_recorder(name, output, size, live=True)


def with_paper(name, output, size):
    with_recorder(name, output, size, axes=True, legend=True, range="robust", title="Field")


def with_no_copy(name, output, size):
    with_recorder(name, output, size, copy=False)


def with_length(name, output, size):
    with_recorder(name, output, size, every=None, length="8.6s", copy=False)


def with_defaults(name, output, size):
    import render

    render.animate(globals()[name](size)).save(output)


def with_every_step(name, output, size):
    with_animate(name, output, size, every=1)


def with_nothing(name, output, size):
    print(sum(1 for _ in globals()[name](size)), "steps")


def with_psnr(name, output, size):
    """Writes nothing: prints how close the animation at OUTPUT is to the steps, in decibels."""
    from PIL import Image, ImageSequence

    pairs = zip(ImageSequence.Iterator(Image.open(output)), globals()[name](size), strict=True)
    errors = [np.square(np.asarray(seen.convert("RGB"), float) - rgb).mean() for seen, rgb in pairs]
    print(10 * np.log10(255**2 / np.mean(errors)))


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "copying skipped|too many colours|this animation could")
    workload, tool, path, *size = sys.argv[1:]
    globals()[f"with_{tool}"](workload, path, float(size[0]) if size else 1)
