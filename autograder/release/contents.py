"""What goes into each zip, as names and their bytes."""

import json
from dataclasses import asdict
from pathlib import Path

from autograder import paths
from autograder.config import Config
from autograder.release.handout import fill_in
from autograder.release.otter.student_tests import student_tests
from autograder.release.skeleton import skeletons

Files = dict[str, bytes]

STUDENT_FOLDERS = ("harness", "checks/public", "checks/rules")
GRADER_FOLDERS = ("harness", "checks", "grading", "sandbox")
STUDENT_IGNORES = b".venv/\n__pycache__/\n.ipynb_checkpoints/\n.OTTER_LOG\nhand-in.zip\n"


def folder(source: Path, name: str) -> Files:
    return {Path(name, path.relative_to(source)).as_posix(): path.read_bytes() for path in paths.files_under(source)}


def package(folders: tuple[str, ...], files: list[str]) -> Files:
    chosen = {f"autograder/{name}": (paths.PACKAGE / name).read_bytes() for name in files}
    for name in folders:
        chosen |= folder(paths.PACKAGE / name, f"autograder/{name}")
    return chosen


def student(config: Config) -> Files:
    files = folder(paths.STUDENT, "") | skeletons() | folder(paths.ASSETS, "assets") | student_tests()
    files |= package(STUDENT_FOLDERS, ["__init__.py", "checks/__init__.py", "checks/pytest.ini"])
    files["autograder/checks/settings.json"] = json.dumps(asdict(config.settings), indent=2).encode()
    files["README.md"] = fill_in(files["README.md"].decode(), config.settings).encode()
    files[".gitignore"] = STUDENT_IGNORES
    return files


def grader(config: Config) -> Files:
    """All that `python -m autograder grade --config lab.toml` needs, but for the libraries."""
    files = package(
        GRADER_FOLDERS, [path.name for path in paths.PACKAGE.glob("*.*") if path.suffix in (".py", ".toml")]
    )
    files |= folder(paths.STUDENT, "student") | folder(paths.SOLUTION, "solution") | folder(paths.ASSETS, "assets")
    return files | {"lab.toml": config.path.read_bytes()}


def gradescope(config: Config) -> Files:
    return grader(config) | folder(Path(__file__).with_name("gradescope"), "")
