import os
from pathlib import Path

import pytest

# The tests use the default settings, whatever an instructor has made of the kit's own lab.toml.
os.environ["KMEANS_LAB_CONFIG"] = str(Path(__file__).with_name("lab.toml"))
collect_ignore = ["shop"]  # A second lab. Its checks are run by the grader.


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Many tests wait for a time limit or a browser, so one more process keeps the cores busy."""
    from autograder.grading.pool import cores

    return cores() + 1


@pytest.fixture(scope="session")
def config():
    from autograder.config import load

    return load()


@pytest.fixture(scope="session")
def grade(config):
    """Grades a submission, or some tasks of it, and gives it its points. Hangs end sooner than by default."""
    from autograder.grading.grader import Grader
    from support import impatient

    with Grader(impatient(config), trust=True) as grader:
        yield lambda submission, *tasks, **options: config.scored(grader.grade(submission, tasks, **options))
