import pytest

from autograder import config as configuration


@pytest.fixture(scope="session")
def config():
    return configuration.load()
