"""Runs the checks on a submission, and sees to it that one mistake costs once."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from autograder.harness.contract import CLASS_PARTS, EXTRAS, HEADERS, TOPICS
from autograder.harness.crashes import Crash
from autograder.harness.failure import Failure
from autograder.harness.hints import HINTS
from autograder.harness.hosts import Hosts
from autograder.harness.lab import Lab
from autograder.harness.points import share_out
from autograder.harness.program import Program
from autograder.harness.result import Finding, Outcome, Result, Verdict
from autograder.harness.session import Spare
from autograder.harness.settings import Settings
from autograder.harness.submission import Submission
from autograder.harness.suite import Check, Suite
from autograder.harness.text import printable

# Gives right code for some parts of the class. Only the instructor's grader has one.
Spares = Callable[[frozenset[str]], Spare]


@dataclass(frozen=True)
class Judge:
    suite: Suite
    hosts: Hosts
    settings: Settings
    spares: Spares | None = None

    def judge(
        self, submission: Submission, topics: Collection[str] = TOPICS, pictures: bool = False
    ) -> Result:
        started = time.monotonic()
        program = Program(submission, self.hosts, self.settings.seconds)
        trial = _Trial(self, program, {} if pictures else None)
        chosen = [check for check in self.suite.checks if check.topic in topics]
        # The class comes first, while the slower host for the other files is still starting.
        for check in sorted(chosen, key=lambda check: TOPICS[check.topic].file != "cluster.py"):
            trial.first_attempt(check)
        verdicts = [trial.verdict(check, blank) for check, blank in self._blanks() if check.topic in topics]
        seconds = time.monotonic() - started
        return Result(tuple(verdicts), tuple(program.notes), program.sources, trial.pictures or {}, seconds)

    def faulty(self, reason: str) -> Result:
        """The result for a submission that the grader could not judge at all."""
        return Result(tuple(_fault(blank, reason) for _, blank in self._blanks()))

    def _blanks(self) -> list[tuple[Check, Verdict]]:
        checks = self.suite.checks
        groups = [(TOPICS[check.topic].part, check.hidden) for check in checks]
        blanks = []
        for check, (part, hidden), points in zip(
            checks, groups, share_out(groups, self.settings.points), strict=True
        ):
            bonus = self.settings.bonus and part in EXTRAS
            blanks.append(
                (check, Verdict(check.topic, part, check.title, hidden, points, bonus, Outcome.PASSED))
            )
        return blanks


def _fault(blank: Verdict, reason: str) -> Verdict:
    finding = Finding("grader-fault", printable(reason), HINTS["grader-fault"])
    return replace(blank, outcome=Outcome.FAULT, finding=finding)


class _Trial:
    """The runs of the checks on one submission."""

    def __init__(self, judge: Judge, program: Program, pictures: dict[str, bytes] | None) -> None:
        self.suite, self.spares, self.program, self.pictures = judge.suite, judge.spares, program, pictures
        self.attempts: dict[Check, BaseException | None] = {}
        self.hung: dict[tuple[str, bool], set[bool]] = defaultdict(set)  # By topic, and whether in a retry.

    def first_attempt(self, check: Check) -> BaseException | None:
        if check not in self.attempts:
            self.attempts[check] = self._run(check, None)
        return self.attempts[check]

    def verdict(self, check: Check, blank: Verdict) -> Verdict:
        raised = self.first_attempt(check)
        if raised is None:
            return blank
        if not isinstance(raised, Failure):
            return _fault(blank, f"{type(raised).__name__}: {raised}")

        topic = TOPICS[check.topic]
        waiting: tuple[str, ...] = ()
        if not raised.final and topic.file in ("cluster.py", "recolor.py"):
            suspects = ("init",) if raised.in_setup and topic.part != "init" else topic.needs
            waiting = self._broken(suspects)
            if self.spares and (broken := self._broken([part for part in CLASS_PARTS if part != topic.part])):
                again = self._retry(check, self.spares, broken)
                if again is None:
                    return replace(blank, leans_on=waiting or broken)
                if not isinstance(again, Failure):  # Not even its message may be kept.
                    return _fault(blank, f"{type(again).__name__} in a retry")
        outcome = Outcome.NOT_WRITTEN if raised.unwritten else Outcome.FAILED
        finding = Finding(raised.diagnosis or f"{check.topic}-wrong", printable(raised.detail), raised.hint)
        return replace(blank, outcome=outcome, finding=finding, leans_on=waiting)

    def _broken(self, parts: Collection[str]) -> tuple[str, ...]:
        def fails(part: str) -> bool:
            return any(self.first_attempt(c) for c in self.suite.checks if TOPICS[c.topic].part == part)

        return tuple(filter(fails, parts))

    def _retry(self, check: Check, spares: Spares, broken: tuple[str, ...]) -> BaseException | None:
        if TOPICS[check.topic].file == "recolor.py":
            return self._run(check, spares(frozenset(CLASS_PARTS)))
        spare = spares(frozenset(broken))
        again = self._run(check, spare)
        if "init" in broken and isinstance(again, Crash) and again.kind == "AttributeError":
            again = self._run(check, replace(spare, keep_slots=True))
        return again

    def _run(self, check: Check, spare: Spare | None) -> BaseException | None:
        topic = TOPICS[check.topic]
        open_to_student = not check.hidden and not spare
        lab = Lab(self.program, topic, spare, self.hung[check.topic, bool(spare)])
        lab.pictures = self.pictures if open_to_student else None
        try:
            raised = self.suite.run(check, lab)
        finally:
            lab.close()
        if lab.remote and open_to_student:
            self.program.remark(lab.remote.events)
        if isinstance(raised, AssertionError):
            raised = Failure(str(raised) or "An assertion of this check does not hold.")
        if isinstance(raised, Crash) and raised.unwritten:
            raised.final = any(name.endswith(f".{raised.function}") for name in HEADERS.get(topic.part, ()))
        if isinstance(raised, Failure) and not raised.unwritten and lab.remote:
            printed = "\n    ".join(lab.remote.printed.strip().splitlines()[:6])
            lines = [*lab.story, raised.detail, printed and f"Your code printed:\n    {printed}"]
            raised.detail = "\n".join(filter(None, lines))
        return raised and raised.with_traceback(None)
