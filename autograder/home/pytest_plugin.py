"""Lets `pytest`, and an editor's test runner, run the public checks in a student's folder."""

from functools import partial

import pytest

from autograder.harness.display import DisplayPlugin
from autograder.home import folder


def pytest_configure(config: pytest.Config) -> None:
    assignment = folder.assignment()
    config.pluginmanager.register(DisplayPlugin(assignment, partial(folder.check, assignment), hidden=False))
