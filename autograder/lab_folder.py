"""Reads a lab's folder, and describes the lab that is in it."""

import re
import runpy
import sys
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
# Importing these libraries leaves out the part that is slow to load, or that the worker must seed.
PRELOAD = {"matplotlib": "matplotlib.pyplot", "numpy": "numpy.random"}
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
    if libraries:
        description = replace(description, libraries=_with_libraries(description.libraries, libraries))
    return LabFolder(root, checks, entries, description, skeletons)


def _with_libraries(own: Libraries, names: tuple[str, ...]) -> Libraries:
    """Allow these libraries too. A name may be that of the import or that of the distribution."""
    from importlib import metadata

    packages: dict[str, list[str]] = {}  # By their distribution.
    for package, distributions in metadata.packages_distributions().items():
        for distribution in distributions if package.isidentifier() and package[0] != "_" else ():
            packages.setdefault(_snake_case(distribution.lower()), []).append(package)
    allowed, needed = [], []
    for name in (name for name in names if name not in sys.stdlib_module_names):
        found = [each for each in packages if name in packages[each] or each == _snake_case(name.lower())]
        if not found:
            raise LabError(f"libraries names {name}, which is not installed; install it beside the kit")
        allowed += [name] if name in packages[found[0]] else sorted(packages[found[0]])
        needed += found
    for distribution in needed:  # The list grows as it is read.
        required = (line for line in metadata.requires(distribution) or () if not re.search(r"\bextra\b", line))
        needed += {_snake_case(re.split(r"[^\w.-]", line)[0].lower()) for line in required} & packages.keys() - {
            *needed
        }
    return replace(
        own,
        allowed=tuple(dict.fromkeys([*own.allowed, *allowed])),
        dependencies=(*own.dependencies, *sorted({package for each in needed for package in packages[each]})),
        preload=(*own.preload, *(PRELOAD.get(name, name) for name in allowed if name not in own.allowed)),
        environment={"MPLBACKEND": "agg", "MPLCONFIGDIR": "~/.cache/kmeans-lab", **own.environment},
    )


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
    return re.sub(r"[._-]+|(?<=[a-z0-9])(?=[A-Z])", "_", name).strip("_").lower()
