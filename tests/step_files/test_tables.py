"""Tables and lists of points, as the programs of several languages write them."""

import io
import json

import numpy as np
import pytest

import render
from outside import library
from step_reading import read, steps_of_text

STEPS = np.random.default_rng(3).integers(0, 2, (3, 5, 6))
FIELD = np.random.default_rng(4).integers(-40, 40, (3, 5, 6)) / 4


def saved(steps, header, **how):
    file = io.StringIO()
    for number, step in enumerate(steps):
        np.savetxt(file, step, header=header.format(n=number, t=number / 4), **how)
    return file.getvalue()


@pytest.mark.parametrize("steps", [STEPS, FIELD, STEPS[:, :3, :4], STEPS[:, :2, :2]], ids=np.shape)
@pytest.mark.parametrize("separator", " ,\t")
@pytest.mark.parametrize(
    "header",
    [
        "# t = {t:f}",
        "# {t}",
        "# made by heat.c\n# step {n} of 3, dt=0.25",
        "% {n}",
        "Step{n}",
        "T{n}",
        "time:   {t:e}",
        "iteration={n} residual=1e-3",
        "{n}",
        "2024/01/02 10:00:00 step {n}",
        "--------",
        ", , {n}\n",
        "5×6 Matrix{{Int64}}:",  # noqa: RUF001
        "\nu =\n",
    ],
)
def test_any_header_leaves_numbers_as_numbers(steps, separator, header):
    text = saved(steps, header, comments="", delimiter=separator, fmt="%g")
    assert read(text)[0] == steps.tolist()


@pytest.mark.parametrize("title", ["Step{}", "gen{}", "T{}", "frame_{:03}", "# t = {}.5", "<{}>"])
@pytest.mark.parametrize("width", [2, 5, 9])
def test_a_numbered_title_above_a_drawing(title, width):
    grids = [["#".ljust(width, "."), "#".rjust(width, ".")][::way] for way in (1, -1, 1)]
    text = "".join("\n".join([title.format(n), *grid, ""]) for n, grid in enumerate(grids))
    assert read(text)[0] == [list(map(list, grid)) for grid in grids]


def test_a_cell_that_counts_is_no_title():
    assert read("..1..\n.....\n\n..2..\n.....")[0][1][0] == list("..2..")


@pytest.mark.parametrize(
    "text",
    [
        "     [,1] [,2] [,3]\n[1,]    0    1    0\n[2,]    1    1    5\n",
        "[1,] 0 1 0\n[2,] 1 1 5\n",
        "     [,1] [,2]\n[1,]    0    1\n[2,]    1    1\n     [,3]\n[1,]    0\n[2,]    5\n",
        '"","V1","V2","V3"\n"1",0,1,0\n"2",1,1,5\n',
        '"V1" "V2" "V3"\n"1" 0 1 0\n"2" 1 1 5\n',
        "y,0,1,2\n0,0,1,0\n1,1,1,5\n",
        "x  0  1  2\ny\n0  0  1  0\n1  1  1  5\n",
        "| 0 | 1 | 0 |\n| 1 | 1 | 5 |\n",
        "Int8[0 1 0; 1 1 5]\n",
        "pop 3 falling\n0 1 0\n1 1 5\n",
        "0: 0 1 0\n1: 1 1 5\n",
        "2 3\n0 1 0\n1 1 5\n",
        "[0 1 0; 1 1 5]\n",
        "[[0 1 0] [1 1 5]]\n",
        " 0.0D+00 1.0D+00 0.0D+00\n 1.0D+00 1.0D+00 5.0D+00\n",
        "0,0 1,0 0,0\n1,0 1,0 5,0\n",
    ],
    ids=repr,
)
def test_other_languages(text):
    assert read(text)[0] == [[[0, 1, 0], [1, 1, 5]]]


@pytest.mark.slow
@pytest.mark.parametrize("steps", [STEPS, FIELD], ids=["bits", "floats"])
@pytest.mark.parametrize("names", [None, list("abcdef"), np.arange(6) / 10], ids=str)
def test_labels_as_pandas_writes_them(steps, names):
    pandas = library("pandas")
    tables = [pandas.DataFrame(step, columns=names) for step in steps]
    ways = [
        lambda table: table.to_csv(),
        lambda table: table.to_csv(sep="\t"),
        lambda table: table.to_csv(index_label="row"),
        lambda table: table.set_axis([f"r{n}" for n in range(5)]).to_csv(),
        lambda table: table.to_string() + "\n",
    ]
    if names is None:
        ways += [lambda t: t.to_csv(index=False), lambda t: t.to_csv(header=False)]
    for way in ways:
        assert read("\n".join(map(way, tables)))[0] == steps.tolist(), way(tables[0])
    assert read("".join(table.to_csv() for table in tables))[0] == steps.tolist()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1|2|3\n4|5|6", "may be numbers"),
        ("0.25\n0.50\n0.75", "may be numbers"),
        ("0\n1\n1\n0", "may be numbers"),
        ("A =\n\n 1.0e+03 *\n\n 1.0 0.5\n 0.2 0.0", "scaled"),
        ("a,b,c\n#DIV/0!,1,0\n1,1,0\n0,0,2", "'#DIV/0!' is not"),
        ("1.00 2.00 3.00\n1.00****** 3.00\n0.00 2.00 1.00", "line 2"),
        ("0 1 2 3\n1 2 3 4", "labels or cells"),
        ("1 2 3\n4 5 6\n7 8 9\n\n#..\n.#.\n\n1 2 3\n4 5 6\n", "a drawing among tables"),
        (" Columns 1 through 3:\n\n 1 2 3\n 4 5 6\n\n Columns 4 and 5:\n\n 1 2\n 3 4", "wrapped"),
        ("   0  1  ...  9\n0  5  6  ...  7\n1  5  6  ...  7", "shortened"),
    ],
    ids=repr,
)
def test_numbers_are_never_drawn_by_the_digit_nor_left_out(text, cause):
    with pytest.raises(render.Error, match=cause):
        read(text)


GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
FLIGHT = [[(x + n, y + n) for x, y in GLIDER] for n in range(3)]


def each_step(write, between="\n"):
    return between.join(map(write, FLIGHT))


@pytest.mark.parametrize(
    "text",
    [
        each_step(lambda step: "".join(f"{x} {y}\n" for x, y in step)),
        each_step(lambda step: "x,y\n" + "".join(f"{x},{y}\n" for x, y in step)),
        each_step(lambda step: "row,col\n" + "".join(f"{y},{x}\n" for x, y in step)),
        each_step(lambda step: "".join(f"({x}, {y})\n" for x, y in step)),
        each_step(str),
        each_step(lambda step: str(set(step))),
        each_step(lambda step: str([tuple(point) for point in np.array(step)])),
        each_step(lambda step: str(np.array(step))),
        each_step(json.dumps),
        each_step(lambda step: json.dumps({"alive": step})),
        json.dumps(FLIGHT),
        json.dumps([[{"x": x, "y": y} for x, y in step] for step in FLIGHT]),
        "step,x,y\n" + "".join(f"{n},{x},{y}\n" for n, s in enumerate(FLIGHT) for x, y in s),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_points_need_the_flag(text):
    with pytest.raises(render.Error, match=r"may be points.*format='points'"):
        read(text)
    assert read(text, "points")[0] == [{(y, x) for x, y in step} for step in FLIGHT]


def test_points_in_other_coordinates():
    assert read("0 5\n1 6", "points", "rc")[0] == [{(0, 5), (1, 6)}]
    assert read("{(0, 5): '#', (1, 6): 'o'}", "points")[0] == [{(5, 0): "#", (6, 1): "o"}]


@pytest.mark.parametrize("spacing", [1, 0.1, 25])
@pytest.mark.parametrize(
    ("after_line", "after_step", "has_time"),
    [("", "\n", False), ("\n", "\n", False), ("", "", False), ("", "", True)],
)
def test_a_field_as_x_y_value(spacing, after_line, after_step, has_time):
    text = "".join(
        "".join(
            "".join(
                f"{n} " * has_time + f"{x * spacing:g} {y * spacing:g} {step[y, x]}\n"
                for y in range(5)
            )
            + after_line
            for x in range(6)
        )
        + after_step
        for n, step in enumerate(FIELD)
    )
    with pytest.raises(render.Error, match="format='points' or format='spaces'"):
        read(text)
    assert read(text, "points")[0] == FIELD.tolist()


def test_a_narrow_grid_is_no_list_of_points():
    narrow = np.random.default_rng(1).integers(0, 2, (4, 12, 3))
    assert read(saved(narrow, "step {n}", fmt="%d"))[0] == narrow.tolist()


def test_scattered_points_are_refused():
    with pytest.raises(render.Error, match="round them"):
        read("0.5 1.2\n3.1 4", "points")


RECORDS = [{"step": 10 * n, "energy (J)": n / 2, "u": s} for n, s in enumerate(FIELD.tolist())]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS, indent=2),
        "\n".join(map(json.dumps, RECORDS)),
        "\n".join(map(json.dumps, [{"seed": 1}, *RECORDS])),
        json.dumps({"width": 6, "frames": RECORDS}),
        json.dumps({"u": FIELD.tolist(), "step": [0, 10, 20], "energy (J)": [0, 0.5, 1], "dt": 2}),
    ],
    ids=lambda text: repr(text[:20]),
)
@pytest.mark.filterwarnings("ignore:.*skipped an object")
def test_the_numbers_beside_a_grid_are_facts(text):
    steps = list(steps_of_text(text))
    assert [step.cells.tolist() for step in steps] == FIELD.tolist()
    assert [step.facts for step in steps] == [{"step": 10 * n, "energy J": n / 2} for n in range(3)]


@pytest.mark.parametrize(
    "grid", [["#.", ".#"], "#.\n.#\n", [["#", "."], [".", "#"]]], ids=["rows", "text", "cells"]
)
def test_drawings_in_json(grid):
    expected = [[["#", "."], [".", "#"]]] * 2
    assert read(json.dumps([{"grid": grid}] * 2))[0] == expected
    assert read(json.dumps([grid] * 2))[0] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"u": [[1]], "v": [[2]]}', "may be 'u' or 'v'"),
        ('{"u": [[1]]}\n{"u": [[1', "line 2, column 10: not valid JSON"),
        ('{"u": [[1, 2], [3]]}', "equal rows"),
        ('{"u": {"g": [[1]]}, "v": {"g": [[2]]}}', "may be 'u' or 'v'"),
        ('{"seed": 1}', "found no grid"),
        ('{"a":' * 5000, "too deep"),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_faults_in_json(text, cause):
    with pytest.raises(render.Error, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "0 #..\n1 #..\n2 .#.\n",
        '     [,1] [,2] [,3]\n[1,] "#"  "."  "." \n[2,] "#"  "."  "." \n[3,] "."  "#"  "." \n',
    ],
)
def test_numbered_rows_of_symbols(text):
    assert read(text)[0] == [[list("#.."), list("#.."), list(".#.")]]


def test_steps_with_nothing_between_them():
    box = ["+--+", "|#.|", "|..|", "+--+"]
    assert read("\n".join(box * 2))[0] == [list(map(list, box))] * 2
    assert read(saved(STEPS, "5 6", comments="", fmt="%d"))[0] == STEPS.tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x,y,T\n0,0,7\n1,0,8", [{(0, 0): 7, (0, 1): 8}]),
        (
            "t,x,y,state\n0,0,0,S\n0,2,1,wolf\n1,1,0,R",
            [{(0, 0): "S", (1, 2): "wolf"}, {(0, 1): "R"}],
        ),
        ("step,x,y\n0,0,0\n\n0,2,1\n1,1,0", [{(0, 0), (1, 2)}, {(0, 1)}]),
        ('{"x": 1, "y": 2}\n{"x": 2, "y": 3}', [{(2, 1), (3, 2)}]),
        (
            "".join(f"{x} {y} 1\n" for x in (0, 1, 50) for y in (0, 1, 50)),
            [{(y, x): 1 for x in (0, 1, 50) for y in (0, 1, 50)}],
        ),
    ],
    ids=lambda text: repr(text)[:20],
)
def test_what_the_columns_of_points_mean(text, expected):
    assert read(text, "points")[0] == expected


def test_an_empty_cell_among_labels_has_no_data():
    (step,), _ = read(",0,1\n0,5,\n1,,7")
    assert np.array_equal(step, [[5, np.nan], [np.nan, 7]], equal_nan=True)
