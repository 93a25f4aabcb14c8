"""Finds a lab's tasks in its solution, and checks that the solution, the tasks and the files of checks agree."""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from autograder import skeleton
from autograder.harness.assignment import Task

DEFAULT_POINTS = 10
# A marks file or the gradebook already has a column of each of these names.
TAKEN_NAMES = ("student", "id", "total", "points", "adjustment", "due", "late", "flags", "email", "submitted", "folder")
TAKEN_FIXTURES = ("lab", "rng", "printed", "request")
UNSEEDED = re.compile(rb"(?m)^[^#\n]*\b(SystemRandom|Random|RandomState|default_rng|random\.seed)\(\)")


def derive(solutions: Mapping[str, str], checks: Path) -> tuple[Task, ...]:
    """Each function with a solution block is a task. A class is one task if a file of checks is named after it."""
    found: dict[tuple[str, str], list[str]] = {}  # By its file and its dotted name, the functions of each task.
    for file, source in solutions.items():
        for function in dict.fromkeys(block.function for block in skeleton.blocks(file, source) if block.function):
            owner = function.partition(".")[0]
            spellings = (_snake_case(owner), owner.lower()) if "." in function else ()
            whole_class = next((name for name in spellings if (checks / "public" / f"test_{name}.py").is_file()), "")
            found.setdefault((file, whole_class or function), []).append(function)
    short = {key: _snake_case(key[1].rpartition(".")[2]) for key in found}
    uses = Counter(short.values())
    tasks = []
    for number, ((file, dotted), functions) in enumerate(found.items(), 1):
        qualified = dotted if "." in dotted else f"{Path(file).stem}.{dotted}"
        name = short[file, dotted] if uses[short[file, dotted]] == 1 else _snake_case(qualified)
        part = f"{name}_task" if name in TAKEN_NAMES else name
        tasks.append(Task(name, f"task {number}", part, DEFAULT_POINTS, file, tuple(functions)))
    return tuple(tasks)


def problems(tasks: Sequence[Task], solutions: Mapping[str, str], checks: Path) -> Iterator[str]:
    """A line for each step of adding a task that was left out."""
    table, names = checks / "tasks.py", [task.name for task in tasks]
    for file in solutions:
        if not (module := Path(file).stem).isidentifier() or module in (*TAKEN_FIXTURES, *sys.stdlib_module_names):
            yield f"solution/{file} needs another name: one that can be imported, and that no module or fixture has"
    written = {(file, block.function) for file, text in solutions.items() for block in skeleton.blocks(file, text)}
    for file, function in sorted(written - {(task.file, function) for task in tasks for function in task.functions}):
        if function:
            yield f"solution/{file} has a block in {function}, but no row of {table} lists it"
        yield f"solution/{file} has a block outside any function; put the markers inside one"
    for path in sorted([*checks.glob("test_*.py"), *checks.glob("*/test_*.py")]):
        if path.parent not in (checks / "public", checks / "hidden"):
            yield f"{path} would never run; move it to {checks / 'public'}, or to {checks / 'hidden'} if it is secret"
        if path.stem.removeprefix("test_") not in names:
            yield f"{path} is named after no task, so its checks would never run; the tasks are {', '.join(names)}"
        source = path.read_bytes()
        if unseeded := UNSEEDED.search(source):
            yield f"{path} calls {unseeded[1].decode()} without a seed, so scores would vary; use the fixture rng"
        for test, count in Counter(re.findall(rb"(?m)^def (test\w*)", source)).items():
            if count > 1:
                yield f"{path} has {count} checks called {test.decode()}, and only the last would run; rename one"
        for module in re.findall(rb"(?m)^(?:import|from) (\w+)", source):
            if (name := module.decode()) + ".py" in solutions:
                yield f"{path} imports {name}; take it as a fixture instead, as in def test_example({name})"
    for task in tasks:
        if names.count(task.name) > 1:
            yield f"two tasks are called {task.name}; rename one"
        if task.functions and not any((task.file, function) in written for function in task.functions):
            yield f"{task.name} has no solution block: solution/{task.file} needs one in {task.functions[0]}"
        if not (path := checks / "public" / f"test_{task.name}.py").is_file():
            yield f"{task.name} has no checks: write {path}"
        for unknown in {*task.needs, *task.builds_on} - set(names):
            yield f"{task.name} needs {unknown!r}, which is not in {table}"


def _snake_case(name: str) -> str:
    """BankAccount.__init__ becomes bank_account_init."""
    return re.sub(r"[._]+|(?<=[a-z0-9])(?=[A-Z])", "_", name).strip("_").lower()
