"""One task's part of a submission: what the student wrote for it, and whether its checks can run at all."""

import ast
from functools import cache
from typing import Any

from autograder.harness import borrowing, crashes, diagnoses
from autograder.harness.assignment import Task
from autograder.harness.failure import GraderFault
from autograder.harness.program import Problem, Program
from autograder.harness.result import Finding
from autograder.harness.worker.loader import PROPERTY


class TaskCode:
    def __init__(self, program: Program, task: Task) -> None:
        self._program, self._task = program, task
        self._skeleton = program.assignment.skeletons.get(task.file, "")
        self._unusable: Finding | None = None
        self._headers: dict[str, str] = {}
        self.written: dict[str, list[int]] = {}  # The numbers of the student's own lines, by function.
        self.problems: list[Problem] = []  # In the task's functions, and in the helpers that they call.
        self.borrowed: list[int] = []  # Those of the student's lines that call on the checker, or come from it.
        if not self._skeleton:  # The task's file is not code.
            return
        module = program.module(task.file)
        missing = (module.missing_classes.get(name.rpartition(".")[0]) for name in task.functions)
        self._unusable = module.unusable or next(filter(None, missing), None)
        if self._unusable:
            return
        self._headers, self.written = module.headers, module.prepared.written.get(task.name, {})
        self.problems = [
            problem
            for problem in module.prepared.problems
            if problem.function in (*task.functions, *self.written) and problem.block in ("", task.block)
        ]
        lines = program.sources[task.file].split("\n")
        self.borrowed = [n for n in self.lines if n in module.copied or borrowing.names_the_checker(lines[n - 1])]

    @property
    def lines(self) -> tuple[int, ...]:
        """A file that was handed in but cannot be used counts as written, so that a person looks at it."""
        if self._unusable and self._task.file in self._program.sources:
            return (self._unusable.line or 1,)
        return tuple(sorted({line for lines in self.written.values() for line in lines}))

    @property
    def changed_headers(self) -> list[str]:
        """The task's functions that are missing, or whose headers differ where the lab does not allow that."""
        found = {name: self._headers[name] for name in self._task.functions if name in self._headers}
        if not self._program.assignment.fixed_headers:
            return [name for name, header in found.items() if not header]
        return [name for name, header in found.items() if header != _given_header(self._skeleton, name)]

    def obstacle(self) -> Finding | None:
        """Why none of the task's checks can run, if so."""
        file, sources = self._task.file, self._program.sources
        if self._unusable:
            return self._unusable
        if broken := [problem for problem in self.problems if problem.function in self._task.functions]:
            return self._program.problem_finding(file, broken[0])
        if self.changed_headers:
            return self._header_finding(self.changed_headers[0])
        if self.borrowed:
            detail = f"This task uses the checker's code\n{crashes.place(sources, file, self.borrowed[0])}"
            return diagnoses.BORROWED.finding(detail, file=file, line=self.borrowed[0])
        return None

    def _header_finding(self, name: str) -> Finding:
        found, wanted = self._headers[name], _given_header(self._skeleton, name)
        if not found:
            return diagnoses.MISSING_DEFINITION.finding(f"{self._task.file} has no {name}.")
        if wanted == PROPERTY:
            return diagnoses.NOT_A_PROPERTY.finding(f"{name} is a method, but it must be a property.")
        return diagnoses.CHANGED_HEADER.finding(f"The header of {name} must be {wanted}, but it is {found[:200]}.")


_parsed = cache(ast.parse)  # The trees are shared. Removing their annotations, as below, is safe to repeat.


@cache
def _given_header(skeleton: str, name: str) -> str:
    """A dotted name's header in the skeleton, in the form that worker/loader.py gives."""
    node: Any = _parsed(skeleton)
    for step in name.split("."):
        node = next((child for child in node.body if getattr(child, "name", "") == step), None)
        if node is None:
            raise GraderFault(f"the table of tasks names {name}, which the solution does not define")
    if "property" in map(ast.unparse, node.decorator_list):
        return PROPERTY
    for parameter in ast.walk(node.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    return f"({ast.unparse(node.args)})"
