import compileall
import shutil

import pytest

from autograder import paths
from autograder.config import load
from autograder.release import contents
from uploads import as_folder

AWKWARD = "[CS101] Zoë's première lab #1, 100%"


def compiled(path, files):
    """A folder whose checker is compiled, so that the tests that copy it need not each compile it again."""
    compileall.compile_dir(as_folder(path, files) / ".checker", quiet=1)
    return path


@pytest.fixture(scope="session")
def handed_out(config, tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("kmeans"), contents.student(config))


@pytest.fixture
def folder(handed_out, tmp_path):
    """The k-means lab, untouched."""
    return shutil.copytree(handed_out, tmp_path / AWKWARD)


@pytest.fixture(scope="session")
def shop_config():
    return load(paths.KIT / "tests/shop/lab.toml")


@pytest.fixture(scope="session")
def shop_solution(shop_config):
    return contents.folder(shop_config.assignment.solution, "")


@pytest.fixture(scope="session")
def solved_shop(shop_config, shop_solution, tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("shop"), contents.student(shop_config) | shop_solution)


@pytest.fixture
def shop(solved_shop, tmp_path):
    """A small lab, solved. Its checks are quick."""
    return shutil.copytree(solved_shop, tmp_path / AWKWARD)
