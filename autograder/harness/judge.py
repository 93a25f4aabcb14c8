"""Runs one task's checks on one program, and makes a verdict of each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import pytest
from msgspec.structs import replace

from autograder.harness import diagnoses
from autograder.harness.assignment import Task
from autograder.harness.crashes import Crash
from autograder.harness.failure import Failure, GraderFault, NotJudged, outcome_of
from autograder.harness.lab import Lab, Shared
from autograder.harness.plugin import Check, Session
from autograder.harness.program import Program
from autograder.harness.result import Outcome, Verdict
from autograder.harness.task_code import TaskCode
from autograder.harness.text import printable

LONGEST_DETAIL = 4000


@dataclass
class Judged:
    """How one check went."""

    check: Check
    verdict: Verdict
    stand_ins: tuple[str, ...] = ()  # Those of the run that shows this task's own mistake.
    failure: Failure | None = None  # Of that run.


@dataclass
class Judge:
    """It goes by `earlier`, the verdicts of the tasks before this one, to decide which of those need stand-ins."""

    session: Session
    task: Task
    seed: int | None
    earlier: Sequence[Verdict]
    pictures: dict[str, bytes] | None = None
    checks: list[Check] = field(init=False)  # The public ones first.

    def __post_init__(self) -> None:
        own = (check for check in self.session.checks if check.task == self.task.name)
        self.checks = sorted(own, key=lambda check: check.hidden)

    def judge(self, program: Program, checks: Iterable[Check], *, searching: bool = False) -> list[Judged]:
        """Run these checks in a new worker, so that nothing that an earlier hidden check showed can reach them."""
        program.connection.end_worker()
        shared = Shared(program, None if searching else self.pictures, searching=searching)
        code, judged = TaskCode(program, self.task), list[Judged]()
        for check in checks:
            judged += filter(None, [self._judge(shared, code, check, [each.verdict for each in judged])])
        return judged

    def lab(self, shared: Shared, check: Check, stand_ins: tuple[str, ...]) -> Lab:
        lab: Lab = self.session.assignment.fixture_class(
            shared, self.task, check.rule, self.seed if check.hidden else None
        )
        lab.stand_ins = stand_ins
        return lab

    def _judge(self, shared: Shared, code: TaskCode, check: Check, before: Sequence[Verdict]) -> Judged | None:
        """A skipped check has no verdict. Any exception that is not a failure is the grader's fault."""
        passed = Verdict(check.id, check.task, self.task.part, check.title, check.hidden, check.weight, Outcome.PASSED)
        try:
            stand_ins, failure, reported = self._run(shared, code, check)
        except pytest.skip.Exception:
            return None
        except Exception as error:
            reason = str(error) if isinstance(error, GraderFault) else f"{type(error).__name__}: {error}"
            fault = diagnoses.GRADER_FAULT.finding(printable(reason))
            return Judged(check, replace(passed, outcome=Outcome.FAULT, finding=fault))
        if not reported:
            return Judged(check, passed)
        finding = reported.finding
        detail, case = printable(finding.detail[:LONGEST_DETAIL]), printable(finding.case)
        # A finding without a diagnosis is known by its check, or else by the failure that kept this one from running.
        causes = [
            v.finding.diagnosis for v in before if v.finding and (v.finding.detail, v.finding.case) == (detail, case)
        ]
        finding = replace(finding, diagnosis=finding.diagnosis or [*causes, check.rule][0], detail=detail, case=case)
        # Code that answers as the placeholder does is not unwritten if the student has worked on it.
        if failure and not finding.crashed and code.written:
            failure.unwritten = reported.unwritten = False
        return Judged(check, replace(passed, outcome=outcome_of(reported), finding=finding), stand_ins, failure)

    def _run(
        self, shared: Shared, code: TaskCode, check: Check
    ) -> tuple[tuple[str, ...], Failure | None, Failure | None]:
        """A check that fails with stand-ins runs again on the code as it is written, and passes if that run does.

        Returns the stand-ins and the failure that show this task's own mistake, and the failure to report.
        """
        if obstacle := code.obstacle():
            failure = (Failure if check is self.checks[0] else NotJudged)(obstacle)
            return (), failure, failure
        stand_ins = tuple(name for name in self.task.needs if check.isolated or not self._has_passed(name, check))
        first = self._run_once(shared, check, stand_ins)
        if not (first and stand_ins):
            return (), first, first
        no_stand_in_fits = isinstance(first, Crash) and first.from_stand_in
        if not (second := self._run_once(shared, check, (), overrules=not no_stand_in_fits)):
            return (), None, None
        if no_stand_in_fits:
            second.finding = replace(second.finding, flag=diagnoses.NO_STAND_IN)
            return (), second, second
        # If the stand-ins made no difference, the case without them is simpler to read.
        alike = (first.finding.diagnosis, first.finding.detail) == (second.finding.diagnosis, second.finding.detail)
        return stand_ins, first, second if alike else first

    def _run_once(
        self, shared: Shared, check: Check, stand_ins: tuple[str, ...], overrules: bool = False
    ) -> Failure | None:
        """A check that uses no seed is the same as its hidden twin, so one run serves both."""
        key, earlier = (check.item.path, check.rule, stand_ins, overrules), shared.program.unseeded
        if check.hidden and key in earlier:
            return earlier[key]
        lab = self.lab(shared, check, stand_ins)
        lab.overrules = overrules
        failure = self.session.run(check, lab)
        if not lab.uses_seed:
            earlier[key] = failure
        return failure

    def _has_passed(self, task: str, check: Check) -> bool:
        """A public check looks only at public verdicts, so that it goes alike at home."""
        verdicts = [v for v in self.earlier if v.task == task and (check.hidden or not v.hidden)]
        return bool(verdicts) and all(verdict.passed for verdict in verdicts)
