"""Gets the possible edits from a worker, and sieves out those that a failing case shows to be wrong."""

import math
from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

import msgspec
import pytest

from autograder.harness.assignment import Task
from autograder.harness.crashes import Crash
from autograder.harness.failure import fail
from autograder.harness.judge import Judge, Judged
from autograder.harness.lab import LONG, Shared
from autograder.harness.plugin import Check
from autograder.harness.program import Program
from autograder.harness.task_code import TaskCode
from autograder.harness.worker.edits import Kind
from autograder.harness.worker.loader import Patch

T = TypeVar("T")

STEPS = 5_000  # The lines that one call may run with an edit, or ten times those of the failing case if that is more.
# A search ends when it has used up one of these.
MAX_STEPS = 1_500_000
MAX_CHECK_RUNS = 120
MAX_STOPPED = 2  # Runs that the count of lines could not stop, so that they took all their time or memory.
PARTIAL_REPAIRS = 3  # Once so many survivors have failed a later check, the others must pass it too.
MAX_CASES = 4  # Each edit is tried on at most so many failing cases.


class Change(msgspec.Struct):
    """As worker/edits makes it. It comes from a worker, so it is validated."""

    kind: Kind
    line: Annotated[int, msgspec.Meta(ge=1)]
    start: int
    end: int
    new: list[Annotated[str, msgspec.Meta(pattern=r"\A.*\Z")]]
    function: tuple[str, int, int] | None  # Its name and its lines, if the change is within one function's body.

    def applied_to(self, lines: list[str]) -> list[str]:
        return [*lines[: self.start], *self.new, *lines[self.end :]]


class _Run(msgspec.Struct):
    shown: str  # What the case printed, or the kind of its exception.
    crash: str
    endless: bool
    steps: int


class _Listed(msgspec.Struct):
    original: _Run
    changes: list[Change]


def unloadable_changes(program: Program, task: Task, failed: Judged) -> list[Change]:
    """The changes that may mend a syntax error or a header in the task. There are none if it has no such mistake."""
    code = TaskCode(program, task)
    source, skeleton = program.sources[task.file], program.assignment.skeletons[task.file]
    if problem := next((each for each in code.problems if not each.too_new), None):
        program.connection.use_worker(plotting=False)
        return _ask(program, list[Change], "syntax_changes", source, skeleton, problem.function, problem.line)
    detail = failed.failure.finding.detail if failed.failure else ""
    miscalled = [name for name in task.functions if f"{name}() takes" in detail]
    for name in code.changed_headers or miscalled:
        program.connection.use_worker(plotting=False)
        return _ask(program, list[Change], "header_changes", source, skeleton, name)
    return []


class Sieve:
    """Code that shows the same as wrong code on a failing case is wrong too, so its checks need not run."""

    def __init__(self, judge: Judge, program: Program, failed: Judged) -> None:
        self.past_the_crash: list[Change] = []
        self._judge, self._program, self._failed = judge, program, failed
        self._lines = program.readable(judge.task.file).split("\n")
        self._wrong: dict[str, set[str]] = {}  # For each failing case, what wrong code has shown on it.
        self._runs: dict[str, _Run] = {}  # The runs of the change that is being tried, so that none is repeated.
        self._later: list[Check] = []  # The checks that survivors went on to fail.
        self._most = STEPS
        self._steps = self._check_runs = self._stopped = 0
        self._loaded = False

    def survivors(self) -> Iterator[Change]:
        """The changes with which the failed check passes, and those outside a function, which cannot be tried here."""
        finding = self._failed.failure and self._failed.failure.finding
        if not (finding and finding.case):
            return
        task = self._judge.task
        self._load()
        arguments = (task.file, "\n".join(self._lines), TaskCode(self._program, task).written, finding.case)
        listed = _ask(self._program, _Listed, "body_changes", *arguments, STEPS if finding.crashed else math.inf)
        original = listed.original
        self._most = max(STEPS, 10 * original.steps * (not original.endless))
        self._wrong[finding.case] = {original.shown}
        for change in listed.changes:
            if self._steps > MAX_STEPS or self._check_runs > MAX_CHECK_RUNS or self._stopped > MAX_STOPPED:
                return
            if not change.function:
                self.past_the_crash.append(change)
                yield change
                continue
            self._runs.clear()
            run = self._run(change, finding.case)
            is_further = not run.crash or (run.crash != original.crash and run.steps > original.steps)
            if original.crash and is_further and not run.endless and change.kind is not Kind.REMOVAL:
                self.past_the_crash.append(change)
            checks = dict.fromkeys([self._failed.check, *self._later[PARTIAL_REPAIRS:]])
            if not self._is_wrong(change) and all(self._passes(change, each) for each in checks):
                yield change
            self._loaded &= self._program.connection.has_worker

    def learn(self, change: Change, failed: Judged) -> None:
        """Take note of how a survivor has failed another check."""
        self._loaded = False
        if failed.failure and failed.stand_ins == self._failed.stand_ins:
            self._learn(change, failed.failure.finding.case)
            self._later.append(failed.check)

    def _learn(self, change: Change, case: str) -> None:
        if case and change.function and (case in self._wrong or len(self._wrong) < MAX_CASES):
            self._wrong.setdefault(case, set()).add(self._run(change, case).shown)

    def _is_wrong(self, change: Change) -> bool:
        runs = ((case, self._run(change, case)) for case in self._wrong)
        return any(run.endless or run.shown in self._wrong[case] for case, run in runs)

    def _passes(self, change: Change, check: Check) -> bool:
        self._check_runs += 1
        shared = Shared(self._program.patched(self._patch(change)), None, searching=True)
        lab = self._judge.lab(shared, check, self._failed.stand_ins)
        try:
            failure = self._judge.session.run(check, lab)
        except (Exception, pytest.skip.Exception):  # The check cannot cope with this answer, so it is no repair.
            return False
        finally:
            self._loaded = False
        if failure and not self._program.connection.has_worker:
            self._stopped += 1
        if failure:
            self._learn(change, failure.finding.case)
        return not failure

    def _run(self, change: Change, case: str) -> _Run:
        if case in self._runs:
            return self._runs[case]
        self._load()
        try:
            run = _ask(self._program, _Run, "run", case, self._patch(change), self._most)
        except Crash:
            self._stopped, self._loaded = self._stopped + 1, False
            return _Run("", "stopped", True, 0)
        self._steps, self._runs[case] = self._steps + run.steps, run
        return run

    def _load(self) -> None:
        if not (self._loaded and self._program.connection.has_worker):
            lab = self._judge.lab(Shared(self._program, None), self._failed.check, self._failed.stand_ins)
            self._program.load(self._judge.task.file, [], lab.support_modules())
            self._loaded = True

    def _patch(self, change: Change) -> Patch:
        name, start, end = change.function or ("", 0, 0)
        text = "\n".join([*self._lines[start : change.start], *change.new, *self._lines[change.end : end]])
        return self._judge.task.file.removesuffix(".py"), name, start + 1, text


def _ask(program: Program, shape: type[T], function: str, *arguments: Any) -> T:
    """Call a function of worker/trial.py."""
    answer = program.connection.call(f"trial.{function}(*arguments)", LONG, arguments=arguments)
    try:
        return msgspec.convert(answer, shape)
    except msgspec.ValidationError:
        fail("The list of changes cannot be read.")
