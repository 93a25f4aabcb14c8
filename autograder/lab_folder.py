"""Reads a lab's folder, and describes the lab that is in it."""

import re
import runpy
from dataclasses import dataclass, replace
from pathlib import Path

from autograder import libraries, paths, skeleton, task_table
from autograder.errors import LabError
from autograder.harness.assignment import Description, Task
from autograder.harness.worker import quota

# The build gives these to students, but a submission has no use for them.
NOT_GIVEN_TO_CODE = re.compile(r"requirements\.txt|.*\.(md|pdf|html|docx|pptx|ipynb)", re.IGNORECASE)
MAX_DATA_BYTES, MAX_DATA_FILES = quota.MAX_BYTES // 2, quota.MAX_FILES // 2  # They are copied to a worker's folder.


@dataclass(frozen=True)
class LabFolder:
    root: Path
    checks: Path
    entries: Path  # The audit's.
    description: Description
    skeletons: dict[str, str]


def read(folder: Path | None, allowed: tuple[str, ...]) -> LabFolder:
    """Without a folder, read the lab that comes with the kit. The libraries in `allowed` come beside the lab's own."""
    root = folder or paths.KIT
    checks, entries = (root / "checks", root / "audit") if folder else (paths.CHECKS, paths.ENTRIES)
    for needed in (root / "solution", root / "student", checks / "public"):
        if not needed.is_dir():
            raise LabError(f"the lab is incomplete: the folder {needed} is missing")
    solutions = skeleton.solutions(root / "solution")
    if not solutions:
        raise LabError(f"{root / 'solution'} has no .py file")
    skeletons = {name: skeleton.strip(name, source) for name, source in solutions.items()}
    try:
        table = runpy.run_path(str(checks / "tasks.py")) if (checks / "tasks.py").is_file() else {}
    except Exception as error:
        raise LabError(f"{checks / 'tasks.py'} cannot be loaded: {type(error).__name__}: {error}") from error
    description = table.get("DESCRIPTION") or _plain(root, table.get("TASKS") or task_table.derive(solutions, checks))
    for problem in task_table.problems(description.tasks, solutions, checks):
        raise LabError(problem)
    if allowed:
        description = replace(description, libraries=libraries.extended(description.libraries, allowed))
    return LabFolder(root, checks, entries, description, skeletons)


def _plain(root: Path, tasks: tuple[Task, ...]) -> Description:
    """Describe a lab that has no description of its own."""
    handed_in = {name for task in tasks for name in (task.file, *task.other_files)}
    student = root / "student"
    files = [path.relative_to(student) for path in paths.files_under(student)]
    given = sorted({file.parts[0] for file in files if not NOT_GIVEN_TO_CODE.fullmatch(file.name)} - handed_in)
    code = {file.parts[0] for file in files if file.suffix == ".py"}
    data = tuple(name for name in given if name not in code)
    sizes = [(student / file).stat().st_size for file in files if file.parts[0] in data]
    if sum(sizes) > MAX_DATA_BYTES or len(sizes) > MAX_DATA_FILES:
        most = f"{MAX_DATA_FILES} data files and {MAX_DATA_BYTES // 2**20} MB"
        raise LabError(f"{student} may hold at most {most}; move those that no check needs to {root / 'assets'}")
    return Description(name=root.name, title=root.name, tasks=tuple(tasks), given=tuple(given), given_data=data)
