"""Reads a lab's folder, and describes the lab that is in it."""

import re
import runpy
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from autograder import paths, skeleton
from autograder.errors import LabError
from autograder.harness.assignment import Description, Libraries, Task

DEFAULT_POINTS = 10
# A marks file or the gradebook already has a column of each of these names.
TAKEN_NAMES = (
    *("student", "id", "total", "points", "adjustment", "due", "late"),
    *("flags", "email", "submitted", "folder", "final", "work"),
)
# The build gives these to students, but a submission has no use for them.
NOT_GIVEN_TO_CODE = ("README.md", "check.py", "pytest.ini", "requirements.txt")


@dataclass(frozen=True)
class LabFolder:
    root: Path
    checks: Path
    entries: Path  # The audit's.
    description: Description
    skeletons: dict[str, str]


def read(folder: Path | None, libraries: tuple[str, ...]) -> LabFolder:
    """Without a folder, read the lab that comes with the kit. `libraries` are allowed beside the lab's own."""
    root = folder or paths.KIT
    checks, entries = (root / "checks", root / "audit") if folder else (paths.CHECKS, paths.ENTRIES)
    for needed in (root / "solution", root / "student", checks / "public"):
        if not needed.is_dir():
            raise LabError(f"the lab is incomplete: the folder {needed} is missing")
    solutions = skeleton.solutions(root / "solution")
    if not solutions:
        raise LabError(f"{root / 'solution'} has no .py file")
    skeletons = {name: skeleton.strip(name, source) for name, source in solutions.items()}
    table = runpy.run_path(str(checks / "tasks.py")) if (checks / "tasks.py").is_file() else {}
    description = table.get("DESCRIPTION") or _plain(root, table.get("TASKS") or _tasks(solutions, checks))
    own = description.libraries
    added = tuple(name for name in libraries if name not in own.allowed)
    allowed = replace(own, allowed=own.allowed + added, preload=own.preload + added)
    return LabFolder(root, checks, entries, replace(description, libraries=allowed), skeletons)


def _plain(root: Path, tasks: tuple[Task, ...]) -> Description:
    """Describe a lab that has no description of its own."""
    handed_in = {name for task in tasks for name in (task.file, *task.other_files)}
    present = {path.relative_to(root / "student").parts[0] for path in paths.files_under(root / "student")}
    given = tuple(sorted(present - {*handed_in, *NOT_GIVEN_TO_CODE}))
    return Description(name=root.name, title=root.name, tasks=tuple(tasks), given=given, libraries=Libraries())


def _tasks(solutions: dict[str, str], checks: Path) -> tuple[Task, ...]:
    """Each function with a solution block is a task. A class is one task if a file of checks is named after it."""
    found: dict[tuple[str, str], list[str]] = {}  # By its file and its dotted name, the functions of each task.
    for file, source in solutions.items():
        for function in dict.fromkeys(block.function for block in skeleton.blocks(file, source) if block.function):
            owner = function.partition(".")[0]
            whole_class = (checks / "public" / f"test_{_snake_case(owner)}.py").is_file()
            found.setdefault((file, owner if whole_class else function), []).append(function)
    short = {key: _snake_case(key[1].rpartition(".")[2]) for key in found}
    uses = Counter(short.values())
    tasks = []
    for number, ((file, dotted), functions) in enumerate(found.items(), 1):
        qualified = dotted if "." in dotted else f"{Path(file).stem}.{dotted}"
        name = short[file, dotted] if uses[short[file, dotted]] == 1 else _snake_case(qualified)
        tasks.append(Task(name, f"task {number}", name, DEFAULT_POINTS, file, tuple(functions)))
    return tuple(tasks)


def _snake_case(name: str) -> str:
    """BankAccount.__init__ becomes bank_account_init."""
    return re.sub(r"[._]+|(?<=[a-z0-9])(?=[A-Z])", "_", name).strip("_").lower()
