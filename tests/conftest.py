import shlex
from typing import NamedTuple

import pytest
from hypothesis import settings

import browser
import engines
from render.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

SLOW_FIXTURES = {"browsers", "pytester"}
SLOW_PARAMETERS = {"torch", "jax", "array_api_strict", "cuda-on-host"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Whole kinds of test are slow. Others have the mark where they stand."""
    for item in items:
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else []
        names = {value.removesuffix("@cuda") for value in parameters if isinstance(value, str)}
        if SLOW_FIXTURES & set(item.fixturenames) or SLOW_PARAMETERS & names:
            item.add_marker("slow")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def refusal(self):
        """The one line with which the command refused."""
        assert (self.status, self.err.count("\n")) == (2, 1), self
        return self.err


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(line, *more):
        status = main([*shlex.split(line), *map(str, more)])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def browsers():
    with browser.browsers() as running:
        yield running


@pytest.fixture(params=browser.NAMES)
def visit(request, browsers, tmp_path):
    """Opens a file in each browser in turn, with the settings of Playwright's `new_context`."""
    with browser.visits(browsers, request.param, tmp_path) as open_page:
        yield open_page


@pytest.fixture
def visit_chromium(browsers, tmp_path):
    """For tests that take Chromium's decoders as their reference, or change a reader's settings."""
    with browser.visits(browsers, "chromium", tmp_path) as open_page:
        yield open_page


@pytest.fixture(params=engines.ON_THE_CPU + engines.ON_A_GPU)
def engine(request, monkeypatch):
    return engines.set_up(request.param, monkeypatch)
