"""The runs of the checks on one submission, arranged so that one mistake costs once."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from autograder.harness.contract import CLASS_PARTS, HEADERS, TOPICS
from autograder.harness.crashes import Crash
from autograder.harness.failure import Failure
from autograder.harness.hints import HINTS
from autograder.harness.lab import Lab
from autograder.harness.program import Program
from autograder.harness.result import Finding, Outcome, Verdict
from autograder.harness.session import Spare
from autograder.harness.suite import Check, Suite
from autograder.harness.text import printable

# Gives right code for some parts of the class. Only the instructor's grader has one.
Spares = Callable[[frozenset[str]], Spare]

# On top of a broken method these often run until their time is up, so their retry goes first.
RETRIED_FIRST = ("settle", "recolor")


def fault(blank: Verdict, reason: str) -> Verdict:
    finding = Finding("grader-fault", printable(reason), HINTS["grader-fault"])
    return replace(blank, outcome=Outcome.FAULT, finding=finding)


class Trial:
    def __init__(self, suite: Suite, program: Program, spares: Spares | None, pictures: bool) -> None:
        self.suite, self.program, self.spares = suite, program, spares
        self.pictures: dict[str, bytes] | None = {} if pictures else None
        self.attempts: dict[Check, BaseException | None] = {}
        self.retries: dict[Check, BaseException | None] = {}
        self.hung: dict[tuple[str, bool], set[bool]] = defaultdict(set)  # By topic, and whether in a retry.

    def begin_all(self, checks: Iterable[Check]) -> None:
        """The class comes first, while the slower host for the other files is starting. Workers last longest so."""

        def turn(check: Check) -> tuple[bool, ...]:
            is_class = TOPICS[check.topic].file == "cluster.py"
            return not is_class, check.topic == "settle", check.hidden, check.topic == "recolor"

        for check in sorted(checks, key=turn):
            if self.pictures is not None and check.topic == "recolor" and not check.hidden:
                self._paint(check)
            self.begin(check)

    def _paint(self, check: Check) -> None:
        """The report's picture must be their own and not a retry's, so their class gets a brief try even if broken."""
        lab = Lab(self.program, TOPICS[check.topic], hidden=False, spare=None, hung={True})
        lab.pictures = self.pictures
        if self.suite.run(check, lab):
            self.program.workers.close()
        else:
            self.attempts[check] = None

    def begin(self, check: Check) -> BaseException | None:
        """Run the check in the way that is likeliest to pass, unless that is done. Return what it raised."""
        if check in self.attempts and self.attempts[check] is None:
            return None
        if check.topic in RETRIED_FIRST and self.spares and self._broken(TOPICS[check.topic].needs):
            return self._retry(check, self.spares) and self._attempt(check)
        return self._attempt(check)

    def verdict(self, check: Check, blank: Verdict) -> Verdict:
        topic, raised = TOPICS[check.topic], self.begin(check)
        if raised is None:
            return blank if check in self.attempts else replace(blank, leans_on=self._broken(topic.needs))
        if not isinstance(raised, Failure):
            return fault(blank, f"{type(raised).__name__}: {raised}")

        waiting: tuple[str, ...] = ()
        if not raised.final and topic.file in ("cluster.py", "recolor.py"):
            waiting = self._broken(["init"] if raised.in_setup and topic.part != "init" else topic.needs)
            if self.spares and self._others_broken(check):
                again = self._retry(check, self.spares)
                if again is None:
                    return replace(blank, leans_on=waiting or self._others_broken(check))
                if not isinstance(again, Failure):  # Not even its message may be kept.
                    return fault(blank, f"{type(again).__name__} in a retry")
        outcome = Outcome.NOT_WRITTEN if raised.unwritten else Outcome.FAILED
        finding = Finding(raised.diagnosis or f"{check.topic}-wrong", printable(raised.detail), raised.hint)
        return replace(blank, outcome=outcome, finding=finding, leans_on=waiting)

    def _broken(self, parts: Iterable[str]) -> tuple[str, ...]:
        def fails(part: str) -> bool:
            return any(self.begin(check) for check in self.suite.checks if TOPICS[check.topic].part == part)

        return tuple(filter(fails, parts))

    def _others_broken(self, check: Check) -> tuple[str, ...]:
        return self._broken(part for part in CLASS_PARTS if part != TOPICS[check.topic].part)

    def _attempt(self, check: Check) -> BaseException | None:
        if check not in self.attempts:
            self.attempts[check] = self._run(check, None)
        return self.attempts[check]

    def _retry(self, check: Check, spares: Spares) -> BaseException | None:
        if check not in self.retries:
            whole = TOPICS[check.topic].file != "cluster.py"
            replaced = frozenset(CLASS_PARTS if whole else self._others_broken(check))
            again = self._run(check, spares(replaced))
            if "init" in replaced and isinstance(again, Crash) and again.kind == "AttributeError":
                again = self._run(check, replace(spares(replaced), keep_slots=True))
            self.retries[check] = again
        return self.retries[check]

    def _run(self, check: Check, spare: Spare | None) -> BaseException | None:
        """A used worker gets a brief try at a check, but a failure counts only from a fresh one."""
        topic, hung = TOPICS[check.topic], self.hung[check.topic, bool(spare)]
        lab = Lab(self.program, topic, check.hidden, spare, hung)
        open_to_student = not lab.secrets
        lab.pictures = self.pictures if open_to_student else None
        raised = self.suite.run(check, lab)
        if raised and lab.remote:
            self.program.workers.close()
            if lab.second_hand:
                return self._run(check, spare)

        own = isinstance(raised, Crash) and any(n.endswith(f".{raised.function}") for n in HEADERS.get(topic.part, ()))
        if lab.remote and lab.remote.overtime:
            hung.add(lab.long)
            if own or spare:  # No other part is to blame, so running it the other way will hardly help.
                self.hung[check.topic, not spare] |= {lab.long, False}
        if lab.remote and open_to_student:
            self.program.remark(lab.remote.events)
        if isinstance(raised, AssertionError):
            raised = Failure(str(raised) or "An assertion of this check does not hold.")
        if isinstance(raised, Crash) and raised.unwritten:
            raised.final = own
        if isinstance(raised, Failure) and not raised.unwritten and lab.remote:
            printed = "\n    ".join(lab.remote.printed.strip().splitlines()[:6])
            lines = [*lab.story, raised.detail, printed and f"Your code printed:\n    {printed}"]
            raised.detail = "\n".join(filter(None, lines))
        return raised and raised.with_traceback(None)
