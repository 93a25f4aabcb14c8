"""Lets `pytest autograder/checks --submission=PATH` run the public and the hidden checks. pyproject.toml loads it."""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--submission", type=Path, help="what to check (default: the solution)")
    parser.addoption("--config", dest="lab_toml", type=Path, help="your lab.toml")
    parser.addoption("--trust-submissions", action="store_true", help="run it even where it cannot be confined")


def pytest_configure(config: pytest.Config) -> None:
    places = [Path(config.invocation_params.dir, argument.partition("::")[0]).resolve() for argument in config.args]
    if not any((folder / "public").is_dir() for place in places for folder in (place, *place.parents[:2])):
        return
    from autograder.config import load
    from autograder.errors import LabError
    from autograder.grading.grader import Grader
    from autograder.grading.intake import read_submission
    from autograder.harness.display import DisplayPlugin

    try:
        settings = load(config.option.lab_toml)
        path = config.option.submission or settings.assignment.solution
        submission = read_submission(path, settings.assignment)
        grader = Grader(settings, trust=config.option.trust_submissions or not config.option.submission, private=[path])
    except LabError as error:
        raise pytest.UsageError(str(error)) from error
    config.add_cleanup(grader.launcher.close)
    config.pluginmanager.register(
        DisplayPlugin(settings.assignment, lambda tasks: settings.scored(grader.grade(submission, tasks)), hidden=True)
    )
