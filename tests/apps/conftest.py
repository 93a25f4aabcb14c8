import pytest

from autograder import paths
from autograder.release import contents
from uploads import as_folder


@pytest.fixture(scope="session")
def solved_files(config):
    return contents.student(config) | {path.name: path.read_bytes() for path in paths.SOLUTION.glob("*.py")}


@pytest.fixture
def lab(solved_files, tmp_path):
    """A student's folder in which every task is solved, but which has no elbow.pdf yet."""
    return as_folder(tmp_path / "[CS101] Zoë's lab #1, 100%", solved_files)
