"""Each public docstring explains its parameters, and has an example that runs."""

import doctest
import inspect
import re
from types import FunctionType

import pytest

import pytest_gridreel
import render


def with_members(things):
    """Each thing, and each public method or property that a class among them defines."""
    for name, thing in things.items():
        yield name, thing
        for member, value in vars(thing).items() if inspect.isclass(thing) else []:
            if not member.startswith("_") and isinstance(value, property | FunctionType):
                yield f"{name}.{member}", value


PUBLIC = dict(
    with_members(
        {"render": render, "golden": pytest_gridreel.golden, "Golden": pytest_gridreel.Golden}
        | {name: getattr(render, name) for name in render.__all__}
    )
)
# Users call none of these: gridreel or pytest does.
MADE_FOR_YOU = {"Animation", "Error", "FlashWarning", "Note", "Golden", "golden"}


@pytest.mark.parametrize("name", PUBLIC)
def test_examples_run_as_pasted(name, tmp_path, monkeypatch):
    """Those of the fixture only define tests here. test_manual.py runs them under pytest."""
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, {}, name, None, None)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert failed == 0
    assert attempted or isinstance(PUBLIC[name], property), "there is no example"


@pytest.mark.parametrize(
    "name", [name for name, thing in PUBLIC.items() if callable(thing) and name not in MADE_FOR_YOU]
)
def test_parameters_are_explained(name):
    thing = PUBLIC[name]
    text = inspect.getdoc(thing)
    if inspect.isclass(thing):  # `help` shows both.
        text += f"\n{inspect.getdoc(thing.__init__)}"
    # A line of names and maybe their type, above an indented line; or an option and its summary.
    entries = re.findall(r"(?m)^\**(\w+(?:, \w+)*)(?: : .*)?\n {4}\S|^    (\w+): \S", text)
    explained = {name for entry in entries for name in "".join(entry).split(", ")}
    assert inspect.signature(thing).parameters.keys() - explained <= {"self"}
