"""The fixture, in suites of their own."""

import io
import re
import sys
from functools import partial

import numpy as np
import pytest
from PIL import Image

from browser import canvas_pixels
from outside import library
from viewing import pictures

SUITE = """
import render

def test_cavern(golden):
    golden.check(render.day11("{}", frames=4, scale=20, cells="square", no_caption=True))
"""


@pytest.fixture
def run(pytester):
    idle = (f"-pno:{name}" for name in ("hypothesispytest", "pytest-golden", "anyio"))
    return partial(pytester.runpytest_subprocess, *idle)


def goldens(pytester):
    return {path.name: path.stat().st_mtime_ns for path in pytester.path.glob("golden/*/*")}


def test_from_missing_to_accepted_to_changed(pytester, run, cli, monkeypatch, visit):
    monkeypatch.chdir(pytester.path)
    pytester.makepyfile(test_a=SUITE.format("00\\n03"))
    run().stdout.fnmatch_lines(["*no golden at golden/test_a/test_cavern.png", "*--golden-update*"])
    assert not goldens(pytester)
    monkeypatch.setattr(sys, "stdin", io.StringIO("what\na\n"))
    assert cli("review").out.endswith("1 accepted, 0 rejected, 0 pending\n")
    accepted = goldens(pytester)
    run("--golden-update").assert_outcomes(passed=1)
    assert goldens(pytester) == accepted

    pytester.makepyfile(test_a=SUITE.format("00\\n04"))
    run().stdout.fnmatch_lines(
        ["*5 pictures*step 0, cell (1, 1): expected energy 3, got energy 4 *"]
    )
    (figure,) = pictures(next(pytester.path.glob(".gridreel/pending/*/difference.png")))
    assert (figure == (255, 0, 200)).all(axis=2).any()
    page = visit(pytester.path / ".gridreel/report.html")
    page.locator(".facts", has_text="step 0: 400 px changed").wait_for()
    assert cli("review --reject-all").out.endswith("0 accepted, 1 rejected, 0 pending\n")
    assert goldens(pytester) == accepted
    run("--golden-update").stdout.fnmatch_lines(["goldens written:", "*test_cavern.png"])
    run().assert_outcomes(passed=1)


def test_no_two_checks_share_a_file_under_xdist(pytester, run):
    pytester.makepyfile(
        test_a="""
        import numpy as np, pytest
        IDS = ["a/b", "a_b", "A_B", "a b", "../..", "", "é", "x" * 300, "x" * 301, "<b>:*?"]

        @pytest.mark.parametrize("level", range(len(IDS)), ids=IDS)
        def test_ids(golden, level):
            golden.check(np.full((2, 2), level) for _ in range(2))

        class TestNames:
            def test_ids(self, golden):
                for level, name in enumerate([None, *IDS]):
                    golden.check([np.full((2, 2), 50 + level)], name)
        """
    )
    run("-n2", "--golden-update").assert_outcomes(passed=11)
    assert len({name.lower() for name in goldens(pytester)}) == 21
    result = run("-n2")
    result.assert_outcomes(passed=11)
    result.stdout.no_fnmatch_line("*unused*")


def test_only_truly_unused_goldens_are_listed_and_pruned(pytester, run):
    test = "def test_{}(golden):\n    {}\n    golden.check([[[0]]])\n".format
    pytester.makepyfile(
        test_a="".join(test(name, "") for name in ("kept", "gone", "skipped", "failing", "slow")),
        test_deleted=test("module", ""),
        test_optional=test("optional", ""),
    )
    run("--golden-update")
    Image.new("L", (1, 1)).save(pytester.path / "golden/test_a/mine.png")
    before = goldens(pytester).keys()
    (pytester.path / "test_deleted.py").unlink()
    pytester.makepyfile(
        test_a="import pytest\n"
        + test("kept", "")
        + test("skipped", "pytest.skip()")
        + test("failing", "1/0")
        + test("slow", ""),
        test_optional="import pytest\npytest.importorskip('absent')",
        conftest="def pytest_collection_modifyitems(items):\n    items.pop()",
    )
    run().stdout.fnmatch_lines(["unused goldens*", "*test_gone.png", "*test_module.png"])
    for narrowing in (["-k", "kept"], ["test_a.py::test_kept"]):
        run("--golden-prune", *narrowing).stdout.fnmatch_lines(["nothing removed*"])
    assert goldens(pytester).keys() == before
    run("--golden-prune", "-n2")
    assert before - goldens(pytester).keys() == {"test_gone.png", "test_module.png"}


def test_misuse_and_bad_goldens_fail_even_when_updating(pytester, run):
    pytester.makepyfile(
        test_a="""
        def test_twice(golden): golden.check([[[0]]]); golden.check([[[0]]])
        def test_nothing(golden): golden.check(iter([]))
        def test_floats(golden): golden.check([[[0.5]]])
        def test_pointer(golden): golden.check([[[0]]])
        """
    )
    (folder := pytester.path / "golden/test_a").mkdir(parents=True)
    (folder / "test_pointer.png").write_text("version https://git-lfs.github.com/spec/v1\n")
    result = run("--golden-update")
    result.assert_outcomes(failed=4)
    result.stdout.fnmatch_lines(
        ["*different names*", "*no pictures*", "*not float64*", "*Git LFS pointer*"]
    )


def test_a_neighbour_with_its_own_render_and_solvers(pytester, run):
    pytester.makepyfile(render="MINE = 1", **{"solvers/day1": "MINE = 2"})
    pytester.makepyfile(
        test_a="""
        import sys

        def test_untouched():
            import render, solvers.day1
            assert (render.MINE, solvers.day1.MINE) == (1, 2)
            assert not {"numpy", "PIL"} & set(sys.modules)

        def test_the_fixture_works_all_the_same(golden):
            golden.check([[[0]]])
            assert sys.modules["render"].MINE
        """
    )
    run("--golden-update").assert_outcomes(passed=2)


def test_the_report(cli, tmp_path, visit):
    frames = np.zeros((2, 4, 40, 40, 3), np.uint8)
    frames[1, 2] = 200
    for name, side in zip(("a", "<img src=x>"), frames, strict=True):
        (tmp_path / name).mkdir()
        for number, frame in enumerate(side):
            Image.fromarray(frame + number).save(tmp_path / name / f"{number}.png")
    assert cli("diff a '<img src=x>' --html report.html").status == 1
    page = visit(tmp_path / "report.html")
    page.wait_for_selector("section[data-picture='2']")
    assert page.locator("h2").inner_text() == "<img src=x> against a"
    page.get_by_label("Mark changed pixels").uncheck()
    for wipe, middle in [("20", 202), ("80", 2)]:
        page.get_by_label("Wipe").fill(wipe)
        screen = Image.open(io.BytesIO(page.locator(".screen").screenshot()))
        assert screen.getpixel((screen.width // 2, 9))[0] == middle
    page.get_by_label("Picture").fill("3")
    page.locator(".facts", has_text="frame 3: the same").wait_for()
    assert canvas_pixels(page.locator(".actual"))[0, 0, 0] == 3


def test_a_suite_may_have_a_flag_of_the_same_name(pytester, run):
    pytester.makeconftest("def pytest_addoption(parser): parser.addoption('--golden-update')")
    pytester.makepyfile("def test(request): assert request.config.option.golden_update == 'x'")
    run("--golden-update=x").assert_outcomes(passed=1)


def test_no_good_golden_is_lost(pytester, run, cli, monkeypatch):
    monkeypatch.chdir(pytester.path)
    suite = """
        import pytest
        BROKEN = {}

        @pytest.fixture
        def late(golden):
            yield
            assert not BROKEN
            golden.check([[[0]]])

        def test_teardown(late): pass

        @pytest.mark.xfail(BROKEN, reason="known")
        def test_known(golden): golden.check([[[int(BROKEN)]]])

        def test_pulled(golden): golden.check([[[int(BROKEN)]]])
        """
    pytester.makepyfile(test_a=suite.format(False))
    run("--golden-update")
    pytester.makepyfile(test_a=suite.format(True))
    run("--golden-prune").assert_outcomes(passed=1, errors=1, xfailed=1, failed=1)
    (pytester.path / "golden/test_a/test_pulled.png").write_bytes(b"newer")
    before = goldens(pytester)
    assert "has changed since it failed\n0 accepted" in cli("review --accept-all").out
    run("--golden-update", "-k", "known")
    assert goldens(pytester) == before
    assert len(before) == 3


def test_an_untimed_golden_does_not_vouch_for_timing(pytester, run):
    suite = "import render\ndef test(golden): golden.check({}(render.animate(['#.', '.#'])))"
    pytester.makepyfile(test_a=suite.format("list"))
    run("--golden-update")
    pytester.makepyfile(test_a=suite.format(""))
    run().stdout.fnmatch_lines(["*timing: * has none*"])


def test_a_changed_delay_fails(pytester, run):
    suite = "import render\ndef test_a(golden): golden.check(render.day20(frames=2, delay='{}'))"
    pytester.makepyfile(test_a=suite.format("200ms"))
    run("--golden-update").assert_outcomes(passed=1)
    pytester.makepyfile(test_a=suite.format("900ms") + "\n")
    run().stdout.fnmatch_lines(["*timing:*expected 200 ms, got 900 ms*"])


# Collects the tests that a `block_...` function returns, much as pytest-describe does.
BLOCKS = """
import types, pytest

class Block(pytest.Module):
    def _getobj(self):
        module = types.ModuleType(self.name)
        vars(module).update(self.function())
        return module

def pytest_pycollect_makeitem(collector, name, obj):
    if name.startswith("block_"):
        name = obj.__doc__ or name
        nodeid = f"{collector.nodeid}::{name}"
        block = Block.from_parent(collector, path=collector.path, nodeid=nodeid)
        block.name, block.function = name, obj
        return block
"""


def block(name, level, first_line=""):
    return (
        f"def block_{name}():\n    {first_line}\n"
        f"    def test_it(golden): golden.check([[[{level}]]])\n    return locals()\n"
    )


def plain(name, level):
    return f"def test_{name}(golden): golden.check([[[{level}]]])\n"


def test_tests_of_one_name_in_different_blocks_get_a_golden_each(pytester, run):
    pytester.makeconftest(BLOCKS)
    pytester.makepyfile(test_a=block("a", 1) + plain("it", 2) + block("b", 3))
    run("--golden-update", "-n2").assert_outcomes(passed=3)
    assert len(goldens(pytester)) == 3
    run().assert_outcomes(passed=3)


def test_a_golden_under_the_short_name_is_read_and_never_written(pytester, run, cli, monkeypatch):
    monkeypatch.chdir(pytester.path)
    pytester.makeconftest(BLOCKS)
    pytester.makepyfile(test_a=plain("it", 1))
    run("--golden-update")
    before = goldens(pytester)
    assert before.keys() == {"test_it.png"}

    pytester.makepyfile(test_a=block("a", 1, "import pytest; pytestmark = pytest.mark.skip"))
    run("--golden-prune").assert_outcomes(skipped=1)
    pytester.makepyfile(test_a=block("a", 1) + block("b", 22))
    run("--golden-prune").assert_outcomes(passed=1, failed=1)
    cli("review --accept-all")
    run("--golden-prune").assert_outcomes(passed=2)
    assert before.items() < goldens(pytester).items()

    run("--golden-update", "--golden-prune").stdout.fnmatch_lines(["*removed:", "*/test_it.png"])
    run().assert_outcomes(passed=2)


def test_namesakes_are_not_given_one_golden(pytester, run):
    pytester.makeconftest(BLOCKS)
    pytester.makepyfile(test_a=block("a", 1, "'same'") + block("b", 2, "'same'"))
    result = run("--golden-update")
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(["*another test has the same name*"])
    assert not goldens(pytester)
    pytester.makepyfile(test_b=plain("it", 1))
    run("--golden-update", "--keep-duplicates", "test_b.py", "test_b.py").assert_outcomes(passed=2)


def test_xfail_counts_only_where_pytest_finds_it_true(pytester, run):
    marks = {
        "false_text": "\"sys.platform == 'none'\"",
        "false_keyword": "condition='not BROKEN'",
        "false_both": "False, '0', reason=''",
        "true_text": "'BROKEN'",
        "true_either": "'0', True, reason=''",
        "true_always": "",
    }
    tests = (f"@pytest.mark.xfail({mark})\n{plain(name, 0)}" for name, mark in marks.items())
    pytester.makepyfile(test_a="import pytest\nBROKEN = True\n" + "".join(tests))
    run("--golden-update").assert_outcomes(passed=3, xfailed=3)
    assert goldens(pytester).keys() == {f"test_{name}.png" for name in marks if "false" in name}


def test_the_count_the_report_and_review_agree(pytester, run, cli, monkeypatch):
    monkeypatch.chdir(pytester.path)
    names, report = ["one", "two", "three", "four"], pytester.path / ".gridreel/report.html"

    def reported():
        return set(re.findall(r"test_a.py::test_(\w+)", report.read_text("utf-8")))

    pytester.makepyfile(test_a="".join(plain(name, 0) for name in names), test_b=plain("fine", 0))
    run("--golden-update")
    pytester.makepyfile(test_a="".join(plain(name, 99) for name in names))
    run().stdout.fnmatch_lines(["4 to accept or reject with: render review"])
    for chosen, earlier in [("one", 3), ("fine", 4)]:
        run("-k", chosen).stdout.fnmatch_lines([f"4 to accept*({earlier} from earlier runs)"])
        assert reported() == set(names)

    (pytester.path / "golden/test_a/test_two.png").write_bytes(b"pulled")
    run("-k", "fine").stdout.fnmatch_lines(["3 to accept*"])
    assert reported() == {"one", "three", "four"}
    monkeypatch.setattr(sys, "stdin", io.StringIO("a\nq\n"))
    assert cli("review").out.endswith("1 accepted, 0 rejected, 2 pending\n")
    assert reported() == {"one", "three"}
    assert cli("review --accept-all").out.endswith("2 accepted, 0 rejected, 0 pending\n")
    assert not report.exists()


def test_one_run_queues_every_failure_of_a_test(pytester, run, cli, monkeypatch):
    monkeypatch.chdir(pytester.path)
    suite = """
        def helper(golden, name):
            golden.check([[[{0}]]], name)

        def test_it(golden):
            golden.check([[[{0}]]])
            for name in "ab":
                helper(golden, name)
        """
    for level, kind in [(0, "added"), (99, "changed")]:
        pytester.makepyfile(test_a=suite.format(level))
        result = run()
        result.assert_outcomes(failed=1)
        result.stdout.fnmatch_lines([">*golden.check(*)", "*it.png", "*it.a.png", "*it.b.png"])
        assert f"3 {kind}" in (pytester.path / ".gridreel/summary.md").read_text("utf-8")
        assert "test_it (b)" in (pytester.path / ".gridreel/report.html").read_text("utf-8")
        assert cli("review --accept-all").out.endswith("3 accepted, 0 rejected, 0 pending\n")
    run().assert_outcomes(passed=1)


def test_outcomes_are_those_of_a_check_that_raises_at_once(pytester, run):
    pytester.makepyfile(
        test_a="""
        import concurrent.futures, pytest
        Failed, WRONG = pytest.fail.Exception, [[[0]]]

        def helper(golden): golden.check(WRONG)

        def test_passed_raises(golden):
            with pytest.raises(Failed, match="no golden"):
                helper(golden)

        def test_passed_called_by_raises(golden): pytest.raises(Failed, golden.check, WRONG)

        def test_passed_future(golden):
            with pytest.raises(Failed):
                concurrent.futures.ThreadPoolExecutor().submit(helper, golden).result()

        def test_skipped_caught(golden):
            try:
                golden.check(WRONG)
            except Failed:
                pytest.skip()

        @pytest.mark.xfail(raises=Failed, strict=True)
        def test_xfail_marked(golden): helper(golden); open("reached", "w")

        @pytest.fixture
        def early(golden): helper(golden)
        def test_error_fixture(early): open("reached", "w")

        def test_failed_then_skip(golden): helper(golden); pytest.skip()
        def test_failed_then_xfail(golden): helper(golden); pytest.xfail()
        def test_failed_then_mark(golden, request): helper(golden); request.applymarker("xfail")
        def test_failed_then_error(golden): helper(golden); 1 / 0
        """
    )
    result = run("-v")
    outcomes = re.findall(r"(?m)^test_a.py::test_([a-z]+)_\w+ ([A-Z]+)", result.stdout.str())
    assert len(outcomes) == 10
    assert [got.lower() for _, got in outcomes] == [expected for expected, _ in outcomes]
    assert not (pytester.path / "reached").exists()
    result.stdout.fnmatch_lines(["*ZeroDivisionError*", "*no golden at*then_error.png"])


def test_a_check_on_another_thread_fails_its_test(pytester, run):
    pytester.makepyfile(
        test_a="""
        import concurrent.futures, multiprocessing.pool, threading, pytest

        def check(golden): golden.check([[[0]]])

        def check_locked(golden):
            with threading.Lock():
                check(golden)

        def expect_failure(golden):
            with pytest.raises(pytest.fail.Exception):
                check(golden)

        def on_a_thread(function, golden):
            thread = threading.Thread(target=function, args=[golden])
            thread.start()
            thread.join()

        @pytest.fixture
        def late(golden):
            yield
            on_a_thread(check, golden)

        def test_failed_thread(golden): on_a_thread(check, golden)
        def test_failed_locked(golden): on_a_thread(check_locked, golden)
        def test_failed_then_skip(golden): on_a_thread(check_locked, golden); pytest.skip()
        def test_failed_pool(golden): multiprocessing.pool.ThreadPool(1).map(check, [golden])
        def test_failed_future(golden):
            with concurrent.futures.ThreadPoolExecutor() as pool:
                pool.submit(check, golden)
        def test_failed_misuse(golden):
            on_a_thread(lambda golden: [golden.check([[[0]]], 1) for _ in "ab"], golden)
        def test_passed_expected(golden): on_a_thread(expect_failure, golden)
        def test_passed_but_for_its_teardown(late): pass
        """
    )
    result = run()
    result.assert_outcomes(failed=6, passed=2, errors=1)
    result.stdout.no_fnmatch_line("FAILED*test_passed*")


def test_goldens_that_another_machine_may_need_are_not_pruned(pytester, run):
    pytester.makepyfile(
        test_a="""
        from pathlib import Path
        import pytest
        DATA = sorted(path.stem for path in Path().glob("*.dat"))

        @pytest.mark.parametrize("name", DATA)
        def test_cases(golden, name): golden.check([[[0]]])

        class TestClass:
            @pytest.mark.parametrize("name", DATA)
            def test_method(self, golden, name): golden.check([[[0]]])

        def test_loop(golden):
            for name in DATA: golden.check([[[0]]], name)

        if DATA:
            def test_conditional(golden): golden.check([[[0]]])
            def test_été(golden): golden.check([[[0]]])
            globals()["test_made_" + DATA[0]] = lambda golden: golden.check([[[0]]])

        def test_dynamic(request):
            if DATA: request.getfixturevalue("golden").check([[[0]]])

        @pytest.mark.parametrize("name", ["kept", *DATA[:1]])
        def test_fewer(golden, name): golden.check([[[0]]])
        """
    )
    data = [pytester.makefile(".dat", **{name: ""}) for name in "ab"]
    run("--golden-update").assert_outcomes(passed=11)
    before = goldens(pytester).keys()
    for path in data:
        path.unlink()
    run("--golden-prune")
    assert [name[:13] for name in before - goldens(pytester).keys()] == ["test_fewer-a-"]


def test_a_picture_that_we_did_not_write_is_compared_but_never_replaced(pytester, run):
    pytester.makepyfile(test_a=plain("same", 0) + plain("other", 9))
    (folder := pytester.path / "golden/test_a").mkdir(parents=True)
    for name in ("same", "other"):
        Image.new("L", (1, 1)).save(folder / f"test_{name}.png")
    before = goldens(pytester)
    result = run("--golden-update")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*gridreel did not write this golden*"])
    assert goldens(pytester) == before


def test_a_generators_own_exception_passes_through(pytester, run):
    pytester.makepyfile("def test(golden): golden.check(open(name) for name in ['absent'])")
    run().stdout.fnmatch_lines(["E*FileNotFoundError*absent*"])


@pytest.mark.parametrize("autoload", [False, True])
def test_a_conftest_may_load_the_plugin(pytester, run, monkeypatch, autoload):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "" if autoload else "1")
    pytester.makeconftest("pytest_plugins = ['pytest_gridreel']")
    pytester.makepyfile(test_a=plain("it", 0))
    run("--golden-update", "--golden-prune").assert_outcomes(passed=1)


@pytest.mark.parametrize("order", [1, -1])
def test_pytest_golden_works_beside_us(pytester, monkeypatch, order):
    library("pytest_golden")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makefile(".yml", case="input: 2\noutput: 4")
    pytester.makepyfile(
        test_a="""
        import pytest

        @pytest.mark.golden_test("*.yml")
        def test_marked(golden): assert 2 * golden["input"] == golden.out["output"]
        def test_opened(golden): assert golden.open("case.yml")["input"] == 2
        def test_ours(golden): golden.check([[[0]]])
        """
    )
    plugins = ["-ppytest_gridreel", "-ppytest_golden.plugin"][::order]
    pytester.runpytest_subprocess(*plugins).assert_outcomes(passed=2, failed=1)
    pytester.runpytest_subprocess(*plugins, "--golden-update").assert_outcomes(passed=3)
    assert goldens(pytester).keys() == {"test_ours.png"}
