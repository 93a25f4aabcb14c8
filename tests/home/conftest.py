import pytest

from autograder import paths
from autograder.config import load
from autograder.release import contents
from uploads import as_folder

AWKWARD = "[CS101] Zoë's première lab #1, 100%"


@pytest.fixture(scope="session")
def handed_out(config):
    return contents.student(config)


@pytest.fixture
def folder(handed_out, tmp_path):
    """The k-means lab, untouched."""
    return as_folder(tmp_path / AWKWARD, handed_out)


@pytest.fixture(scope="session")
def shop_config():
    return load(paths.KIT / "tests/shop/lab.toml")


@pytest.fixture(scope="session")
def shop_solution(shop_config):
    return contents.folder(shop_config.assignment.solution, "")


@pytest.fixture
def shop(shop_config, shop_solution, tmp_path):
    """A small lab, solved. Its checks are quick."""
    return as_folder(tmp_path / AWKWARD, contents.student(shop_config) | shop_solution)
