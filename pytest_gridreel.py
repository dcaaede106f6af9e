"""The `golden` fixture. Every pytest run loads this module, so it imports nothing large."""

import sys
from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress
from importlib import import_module, util
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import Any, NamedTuple, cast

import pytest

__all__ = ["Golden"]


def _gridreel(module: str) -> Any:
    """Import a gridreel module, even in a suite whose own `render.py` hides the package."""
    return import_module(f"{_package()}.{module}")


def _package() -> str:
    """Return the name under which gridreel is imported, loading it as `_gridreel` if need be."""
    # An `Animation` is only recognised by the copy of the package that made it.
    if getattr(sys.modules.get("render"), "_DISTRIBUTION", None) == "gridreel":
        return "render"
    if "_gridreel" not in sys.modules:
        spec = util.spec_from_file_location(
            "_gridreel", Path(__file__).parent / "render/__init__.py"
        )
        assert spec
        assert spec.loader
        sys.modules[spec.name] = util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])
    return "_gridreel"


def _identify(item: pytest.Item) -> tuple[str, str, str]:
    """Return a test's module path, full name and short name, as a tuple that xdist can send.

    The short name leaves out collectors other than classes, such as pytest-describe's blocks. The
    node id is not used, because it changes under xdist's groups.
    """
    full, short = [], []
    for node in item.listchain():
        if isinstance(node, pytest.Class | pytest.Item):
            full.append(node.name)
            short.append(node.name)
        elif node.parent and node.parent.path == item.path:
            full.append(node.name)
    return str(item.path), "::".join(full), "::".join(short)


def _golden_key(item: pytest.Item) -> tuple[Path, str, str]:
    """Return everything that the paths of a test's goldens depend on."""
    _, full_name, _ = _identify(item)
    return item.path.parent, item.path.stem, full_name


def _is_known_to_fail(item: pytest.Item) -> bool:
    # pytest has no public way to evaluate a condition, which may be a string of code.
    from _pytest.skipping import evaluate_xfail_marks

    return evaluate_xfail_marks(item) is not None


class _Run:
    """What this run's tests did with goldens. Under xdist, the workers' notes are added up."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        kinds = ("collected", "passed", "in doubt", "checking", "used", "written", "failed", "gaps")
        self.notes: dict[str, set[Any]] = {kind: set() for kind in kinds}
        self.closing_lines: list[str] = []
        self._owners: dict[tuple[Path, str, str], list[pytest.Item]] = {}

    def has_name_clash(self, item: pytest.Item) -> bool:
        """Return whether another test would get the same goldens.

        The same test collected twice does not count.
        """
        owners = self._owners.get(_golden_key(item), [])
        return any(owner.location != item.location for owner in owners)

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self.notes["collected"].add(_identify(item))
        self._owners.setdefault(_golden_key(item), []).append(item)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.notes["gaps"].add(report.nodeid)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, None]:
        report = (yield).get_result()
        test = _identify(item)
        # A test that could use the fixture and checks nothing may have found no data to loop over.
        could_check = {"golden", "request"} & set(getattr(item, "fixturenames", ()))
        is_idle = could_check and test not in self.notes["checking"]
        if call.excinfo or not report.passed or (report.when == "teardown" and is_idle):
            self.notes["in doubt"].add(test)
        elif report.when == "call":
            self.notes["passed"].add(test)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        notes = getattr(node, "workeroutput", {}).get("gridreel", {"gaps": ["a worker crashed"]})
        for kind, entries in notes.items():
            self.notes[kind].update(entries)

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        if hasattr(self.config, "workeroutput"):
            self.config.workeroutput["gridreel"] = {k: list(v) for k, v in self.notes.items()}
            return
        self._list("goldens written", map(Path, self.notes["written"]))
        prune = self.config.getoption("golden_prune", False)
        if exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) and self._was_full():
            unused = self._unused()
            for path in unused if prune else []:
                path.unlink()
            self._list(
                "goldens removed" if prune else "unused goldens (--golden-prune removes them)",
                unused,
            )
        elif prune:
            self.closing_lines.append(
                "nothing removed: --golden-prune needs a run of whole folders"
            )
        if self.notes["used"]:  # After pruning, which can make a failure stale.
            self._report_pending()

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.closing_lines:
            terminalreporter.section("goldens")
            terminalreporter.write_line("\n".join(self.closing_lines))

    def _report_pending(self) -> None:
        pending, root = _gridreel("golden.pending"), self.config.rootpath
        self.closing_lines += [f"{n}: {path}" for n, path in pending.write_reports(root).items()]
        if waiting := len(pending.awaiting_review(root)):
            line = f"{waiting} to accept or reject with: render review"
            if (earlier := waiting - len(self.notes["failed"])) > 0:
                line += f" ({earlier} from earlier runs)"
            self.closing_lines.append(line)

    def _was_full(self) -> bool:
        """Return whether whole folders were run, with no filter, collection error or crash."""
        narrowing = ("keyword", "markexpr", "deselect", "lf", "stepwise", "collectonly")
        folders = all(
            (self.config.invocation_params.dir / arg).is_dir() for arg in self.config.args
        )
        return (
            folders
            and not self.notes["gaps"]
            and not any(self.config.getoption(name, None) for name in narrowing)
        )

    def _unused(self) -> list[Path]:
        modules = {Path(module) for module, *_ in self.notes["collected"]}
        if not any(module.with_name("golden").is_dir() for module in modules):
            return []
        collected, finished = self.notes["collected"], self.notes["passed"] - self.notes["in doubt"]
        tests, in_doubt = (
            [(Path(module), name) for module, *names in some for name in names]
            for some in (collected, collected - finished)
        )
        used = set(map(Path, self.notes["used"]))
        return list(_gridreel("golden.naming").unused(tests, in_doubt, used))

    def _list(self, heading: str, paths: Iterable[Path]) -> None:
        """Add a heading and its paths to the terminal summary, if there are any paths."""
        root = self.config.rootpath
        lines = [f"  {p.relative_to(root) if p.is_relative_to(root) else p}" for p in sorted(paths)]
        self.closing_lines += [f"{heading}:", *lines] if lines else []


class _LateFailure(NamedTuple):
    """A failed check, kept until its test ends so that the later checks run too."""

    problem: str
    traceback: TracebackType
    mark_count: int  # How many marks the test had by then.


_RUN = pytest.StashKey[_Run]()
_LATE_FAILURES = pytest.StashKey[list[_LateFailure]]()  # Only while a test's function runs.
_RAISED = pytest.StashKey[list[BaseException]]()  # The exceptions of checks that failed at once.
_SKIP_OR_XFAIL = (pytest.skip.Exception, pytest.xfail.Exception)
_PYTEST_GOLDEN = "pytest_golden.plugin"  # Another plugin, whose fixture has the same name.


class Golden:
    """The value of the `golden` fixture. Import it only to annotate a test.

    Examples
    --------
    >>> import render
    >>> from pytest_gridreel import Golden
    >>> def test_annotated(golden: Golden) -> None:
    ...     golden.check(render.animate(["#.", ".#"], scale=4))
    """

    def __init__(self, item: pytest.Item) -> None:
        self._item = item
        self._names: set[str | None] = set()

    def check(
        self,
        subject: object,
        name: str | None = None,
        *,
        max_pixels: int = 0,
        max_distance: int = 0,
        ignore: Iterable[Sequence[int]] | None = None,
        ignore_timing: bool = False,
        values_only: bool = False,
    ) -> None:
        """Fail the test unless `subject` has the values and the look of its stored golden.

        The test goes on after a failed check, and fails when it ends. Inside a `try` or `with`,
        in a fixture, under `xfail` and under `--pdb`, the check raises at once. A check that fails
        on another thread fails the test too.

        Parameters
        ----------
        subject : Animation, Recorder, path or iterable
            What to check. A path names a GIF, APNG, WebP, PNG or folder of PNGs. An iterable
            holds Pillow images, or grey, RGB or RGBA arrays.
        name : str, optional
            Tells this check from the others in the same test.
        max_pixels : int, optional
            How many pixels may differ in each picture.
        max_distance : int, optional
            How far each channel may be off, out of 255, before its pixel counts as different.
        ignore : iterable of (top, left, height, width), optional
            Regions, in pixels, that are not compared.
        ignore_timing : bool, optional
            Let the pictures show for any length of time. The number of plays still counts.
        values_only : bool, optional
            Let an animation's look and timing differ, as long as its cells and marks hold the same.

        Examples
        --------
        >>> import render
        >>> def test_two_themes(golden):
        ...     golden.check(render.life(frames=4, scale=2), "dark")
        ...     golden.check(render.life(frames=4, scale=2, theme="paper"), "light", max_distance=2)
        """
        __tracebackhide__ = True
        name = name if name is None else str(name)
        if name in self._names:
            self._fail("two checks in one test need different names: golden.check(..., name=...)")
            return
        self._names.add(name)
        config = self._item.config
        run = config.stash[_RUN]
        action = "update" if config.getoption("golden_update", False) else "queue"
        has_name_clash = run.has_name_clash(self._item)
        if has_name_clash or _is_known_to_fail(self._item):
            action = "report"  # Such a test must never overwrite the golden.
        path, short_path = (
            _gridreel("golden.naming").golden_path(self._item.path, test, name)
            for test in _identify(self._item)[1:]
        )
        # Fall back to a golden under the short name. Tests may share it, so it is never written.
        uses_short_name = action != "update" and short_path.exists() and not path.exists()
        stored = short_path if uses_short_name else path
        run.notes["used"].add(str(stored))
        run.notes["checking"].add(_identify(self._item))
        title = self._item.nodeid + (f" ({name})" if name else "")
        try:
            tolerance = _gridreel("golden.tolerance").read_tolerance(
                max_pixels, max_distance, ignore, ignore_timing, values_only
            )
            problem = _gridreel("golden.workflow").check(
                subject, path, stored, tolerance, config.rootpath, title, action
            )
        except (_gridreel("base.errors").Error, FileNotFoundError) as error:
            if isinstance(error, FileNotFoundError) and not isinstance(subject, str | PathLike):
                raise  # It comes from the user's own generator.
            problem = str(error)
        else:
            if problem and action != "report":
                run.notes["written" if action == "update" else "failed"].add(str(path))
            if action == "update":
                return
            if problem and has_name_clash:
                problem += "\nanother test has the same name, and so the same golden: rename one"
        if problem:
            self._fail(problem)

    def _fail(self, problem: str) -> None:
        """Fail the test when it ends, or at once if something may be waiting for the exception."""
        __tracebackhide__ = True
        item = self._item
        late = item.stash.get(_LATE_FAILURES, None)
        traceback = _gridreel("golden.callers").uncaught_traceback(sys._getframe(1))
        is_awaited = _is_known_to_fail(item) or item.config.getoption("usepdb", False)
        if late is None or traceback is None or is_awaited:
            item.stash.setdefault(_RAISED, []).append(failure := pytest.fail.Exception(problem))
            raise failure
        late.append(_LateFailure(problem, traceback, len(item.own_markers)))


@pytest.hookimpl(hookwrapper=True, trylast=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> Generator[None, Any, None]:
    """Fail a finished test at its first failed check. No later skip, xfail or error hides that."""
    late = pyfuncitem.stash[_LATE_FAILURES] = list[_LateFailure]()
    outcome = yield
    del pyfuncitem.stash[_LATE_FAILURES]
    error = outcome.excinfo and outcome.excinfo[1]
    if not late or isinstance(error, KeyboardInterrupt | pytest.exit.Exception):
        return
    del pyfuncitem.own_markers[late[0].mark_count :]
    failure = pytest.fail.Exception("\n\n".join(check.problem for check in late))
    failure.__context__ = error
    outcome.force_exception(failure.with_traceback(late[0].traceback))


@pytest.hookimpl(hookwrapper=True, trylast=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, Any, None]:
    """Fail a test whose check raised on another thread, where nothing saw the exception."""
    outcome = yield
    raised = item.stash.get(_RAISED, [])
    lost = [failure for failure in raised if _gridreel("golden.callers").was_lost(failure)]
    raised[:] = [failure for failure in raised if failure not in lost]
    if lost and (not outcome.excinfo or isinstance(outcome.excinfo[1], _SKIP_OR_XFAIL)):
        outcome.force_exception(lost[0])


pytest_runtest_teardown = pytest_runtest_call  # For the threads that a fixture waits for.


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef: Any, request: Any) -> Generator[None, Any, None]:
    """Give pytest-golden's fixture our `check` method, so that one `golden` serves both."""
    outcome = yield
    is_theirs = fixturedef.argname == "golden" and fixturedef.func.__module__ == _PYTEST_GOLDEN
    if is_theirs and not outcome.excinfo:
        outcome.get_result().check = Golden(request.node).check


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(parser: pytest.Parser) -> Generator[None, None, None]:
    """Add our flags after the suite's own, which may have the same names."""
    yield
    _add_flags(parser)


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    """Add our flags if a conftest is loading this plugin, which is too late for the hook above."""
    if any(name.endswith("conftest.py") for name, _ in pluginmanager.list_name_plugin()):
        _add_flags(parser)


def _add_flags(parser: pytest.Parser) -> None:
    for flag, summary in [
        ("--golden-update", "write the goldens that are missing or differ"),
        ("--golden-prune", "after a full run, remove goldens that no test uses"),
    ]:
        with suppress(pytest.UsageError):
            if parser.parse_known_and_unknown_args([flag])[1]:
                parser.getgroup("gridreel").addoption(flag, action="store_true", help=summary)


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_RUN] = _Run(config)
    config.pluginmanager.register(config.stash[_RUN])


@pytest.fixture
def golden(request: pytest.FixtureRequest) -> Golden:
    """Check animations against the files stored in golden/, beside the test.

    Run ``pytest --golden-update`` once to store them. `Golden.check` lists the arguments.

    Examples
    --------
    >>> import render
    >>> def test_glider(golden):
    ...     golden.check(render.life("bo$2bo$3o!", frames=4, scale=4))
    """
    other = sys.modules.get(_PYTEST_GOLDEN)
    if other and request.config.pluginmanager.is_registered(other):
        return cast(Golden, request.getfixturevalue("golden"))  # The one that ours overrides.
    return Golden(request.node)
