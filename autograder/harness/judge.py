"""Turns a submission into a result."""

import contextlib
import time
from collections.abc import Collection
from dataclasses import dataclass

from autograder.harness.contract import EXTRAS, TOPICS
from autograder.harness.hosts import Hosts
from autograder.harness.points import share_out
from autograder.harness.program import Program
from autograder.harness.result import Outcome, Result, Verdict
from autograder.harness.settings import Settings
from autograder.harness.submission import Submission
from autograder.harness.suite import Check, Suite
from autograder.harness.trial import Spares, Trial, fault


@dataclass(frozen=True)
class Judge:
    suite: Suite
    hosts: Hosts
    settings: Settings
    spares: Spares | None = None

    def judge(self, submission: Submission, topics: Collection[str] = TOPICS, pictures: bool = False) -> Result:
        started = time.monotonic()
        program = Program(submission, self.hosts, self.settings.seconds)
        trial = Trial(self.suite, program, self.spares, pictures)
        chosen = {check: blank for check, blank in self._blanks() if check.topic in topics}
        with contextlib.closing(program.workers):
            trial.begin_all(chosen)
            verdicts = [trial.verdict(check, blank) for check, blank in chosen.items()]
        seconds = time.monotonic() - started
        return Result(tuple(verdicts), tuple(program.notes), program.sources, trial.pictures or {}, seconds)

    def faulty(self, reason: str) -> Result:
        """The result for a submission that the grader could not judge at all."""
        return Result(tuple(fault(blank, reason) for _, blank in self._blanks()))

    def _blanks(self) -> list[tuple[Check, Verdict]]:
        checks = self.suite.checks
        groups = [(TOPICS[check.topic].part, check.hidden) for check in checks]
        blanks = []
        for check, (part, hidden), points in zip(checks, groups, share_out(groups, self.settings.points), strict=True):
            bonus = self.settings.bonus and part in EXTRAS
            blanks.append((check, Verdict(check.topic, part, check.title, hidden, points, bonus, Outcome.PASSED)))
        return blanks
