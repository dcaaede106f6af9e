"""A pytest plugin for qemu, which runs Python about ten times as slowly."""

from hypothesis import settings


def pytest_sessionstart():
    settings.register_profile("emulated", settings.default, max_examples=12)
    settings.load_profile("emulated")
