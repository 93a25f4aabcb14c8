"""The worker's side of a repair: it lists the edits that may help a failing case, and runs that case with each.

Lines are counted and time is not, so an endless loop is stopped early, and alike on every machine.
"""

import ast
import builtins
import re
import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from autograder.harness.worker import authorship, console, layout, loader
from autograder.harness.worker.edits import Change, Kind, expressions, statements, unloadable, words

MAX_CHANGES = 1500
CALLS = 6  # A case may run this many times as many lines as one call may.


class OutOfSteps(BaseException):
    pass


@dataclass
class _Run:
    """One run of a case."""

    most: float  # The lines that one call of a student's function may run.
    watched: str = ""  # A file in which to record the lines that are reached and the variables' values.
    steps: int = 0
    error: BaseException | None = None
    reached: set[int] = field(default_factory=set)
    values: dict[tuple[int, str], Any] = field(default_factory=dict)  # By their function's first line, and name.

    def start(self, case: str, patch: loader.Patch | None) -> "_Run":
        console.reset()
        self._files = {f"{name}.py" for name in loader.student_modules}
        try:
            loader.start_afresh(patch)
            code = _echoing(case)
            sys.settrace(self._on_call)
            exec(code, {})
        except BaseException as error:
            self.error = error
        finally:
            sys.settrace(None)
        return self

    def _on_call(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        if frame.f_code.co_filename not in self._files:
            return None
        left = self.most

        def on_line(frame: FrameType, event: str, _argument: Any) -> Any:
            nonlocal left
            left -= 1
            self.steps += 1
            if frame.f_code.co_filename == self.watched and frame.f_code.co_name != "<module>":
                self.reached.add(frame.f_lineno)
                if event != "line" or left < 0:
                    self.values.update({(frame.f_code.co_firstlineno, k): v for k, v in frame.f_locals.items()})
            if left < 0 or self.steps > CALLS * self.most:
                raise OutOfSteps
            return on_line

        return on_line

    @property
    def line(self) -> int:
        """The innermost line of the student's at which it crashed, or 0."""
        stack = traceback.walk_tb(self.error.__traceback__) if self.error else ()
        return [0, *(line for frame, line in stack if frame.f_code.co_filename in self._files)][-1]

    def report(self) -> dict[str, Any]:
        crash = type(self.error).__name__ if self.error else ""
        return {
            "shown": crash or re.sub(r" at 0x\w+", "", console.printed()),
            "crash": f"{crash} {self.line} {self.error}"[:200] if crash else "",
            "endless": isinstance(self.error, (OutOfSteps, RecursionError, MemoryError, SyntaxError)),
            "steps": self.steps,
        }


@lru_cache(maxsize=64)
def _echoing(case: str) -> CodeType:
    """The case, compiled so that it prints the value of each expression, as Python's prompt does."""
    return compile(ast.Interactive(ast.parse(case).body), "<case>", "single")


def run(case: str, patch: loader.Patch | None, most: float) -> dict[str, Any]:
    return _Run(most).start(case, patch).report()


def body_changes(file: str, source: str, written: dict[str, list[int]], case: str, most: float) -> dict[str, Any]:
    """Run the case, and list the changes to the lines that it reached. `written` has each function's own lines."""
    seen, lines = _Run(most, watched=file).start(case, None), source.split("\n")
    report, module = seen.report(), sys.modules.get(file.removesuffix(".py"), builtins)
    found: list[tuple[Change, Any]] = [(each, ()) for each in unloadable.declarations(lines, seen.error, seen.line)]
    functions = {name: node for name, node in authorship.definitions(ast.parse(source)).items() if name in written}
    is_attempt = authorship.is_an_attempt(functions, written)
    for name, node in functions.items():
        start, end = min([node.lineno, *(each.lineno for each in node.decorator_list)]) - 1, node.end_lineno or 0
        spans = [authorship.opening_lines(each) for each in authorship.editable(node, written[name])]
        reached = [line for span in spans if seen.reached.intersection(span) for line in span]
        values = {key: value for (line, key), value in seen.values.items() if start < line <= end}
        scope = words.Scope(lines, node, vars(module) | values, seen.error)
        changes = [*words.changes(scope, [line - 1 for line in reached]), *expressions.changes(scope, reached)]
        changes += statements.changes(scope, [span[0] for span in spans]) if reached else ()
        found += [(change, (name, start, end)) for change in changes if is_attempt or change.kind is Kind.STRING]
    return {"original": report, "changes": _listed(lines, found, 0 if report["endless"] else seen.line)}


def syntax_changes(source: str, skeleton: str, name: str, line: int) -> list[dict[str, Any]]:
    lines, given = source.split("\n"), [function.name for function in layout.functions(skeleton.split("\n"))]
    broken = [each for each in layout.functions(lines, given) if each.name == name and each.start < line <= each.end]
    return _listed(lines, [(change, ()) for each in broken for change in unloadable.syntax_changes(lines, each, line)])


def header_changes(source: str, skeleton: str, name: str) -> list[dict[str, Any]]:
    lines = source.split("\n")
    return _listed(lines, [(change, ()) for change in unloadable.header_changes(lines, name, skeleton)])


def _listed(lines: list[str], found: Iterable[tuple[Change, Any]], crash_line: int = 0) -> list[dict[str, Any]]:
    """Each different change once. Those that supply a missing name come first, then those at the line of a crash."""
    kinds = {kind: place for place, kind in enumerate(Kind)}

    def order(change: Change) -> tuple[bool, bool, int]:
        return kinds[change.kind] > kinds[Kind.SLOT], change.line != crash_line, kinds[change.kind]

    listed: dict[object, dict[str, Any]] = {}
    for change, function in sorted(found, key=lambda pair: order(pair[0])):
        if change.new != lines[change.start : change.end]:
            described = change._asdict() | {"kind": change.kind.value, "function": function or None}
            listed.setdefault((change.start, change.end, *change.new), described)
    return list(listed.values())[:MAX_CHANGES]
