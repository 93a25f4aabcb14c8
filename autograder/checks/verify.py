"""Applies a rule to many calls of a method, and reports the smallest failure with its cause if that is known."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from msgspec.structs import replace

from autograder.checks.calls import Call, Family, Scenario, observe, scenarios_of
from autograder.checks.lab import KMeansLab, seeding
from autograder.checks.mistakes import MOSTLY_RIGHT, NOT_REPEATABLE, Mistake
from autograder.harness.failure import Diagnosis, Failure, show

Rule = Callable[[Call], None]  # It raises Failure if the call breaks the rule.
PRINTED_LINES = 4


@dataclass(frozen=True)
class Method:
    """One method of the class, and what makes a call of it right."""

    name: str
    example: Scenario  # It runs first and alone, so that code that never ends is waited for only once.
    plain: Family  # Scenarios with nothing special about them.
    rule: Rule
    mistakes: Sequence[Mistake]

    def verify_plain(self, lab: KMeansLab) -> None:
        """Fail unless every plain call is right. Only here does a known mistake state the share that it keeps."""
        calls = self.plain_calls(lab)
        if any(call.failure for call in calls):
            cause = _cause(self.mistakes, calls) or (MOSTLY_RIGHT if _are_mostly_right(calls) else None)
            raise self._failure(calls, self.rule, cause)

    def require_plain(self, lab: KMeansLab) -> None:
        """Leave the check unjudged unless every plain call is right."""
        with lab.precondition():
            self.verify_plain(lab)

    def verify(self, lab: KMeansLab, family: Family) -> None:
        """Fail unless the family's calls are right. If they fail only as the plain ones do, nothing is judged."""
        calls = _judged(self._calls(lab, [family]), self.rule)
        if not any(call.failure for call in calls):
            return
        if not lab.wants_explanation:
            raise self._failure(calls, self.rule, None)
        plain = self.plain_calls(lab)
        cause, plain_cause = _cause(self.mistakes, calls + plain), _cause(self.mistakes, plain)
        if cause == plain_cause or not plain_cause:
            self.require_plain(lab)
        raise self._failure(calls, self.rule, cause and Diagnosis(cause.id, cause.title, cause.hint))

    def verify_also(
        self, lab: KMeansLab, rule: Rule, families: Sequence[Family], mistakes: Sequence[Mistake] = ()
    ) -> None:
        """Apply a further rule, such as "nothing changes", to the calls that return.

        Code that does nothing keeps such a rule too, so it counts as kept only if most plain calls are right.
        """
        calls = _judged([call for call in self._calls(lab, families) if not call.crash], rule)
        if any(call.failure for call in calls):
            raise self._failure(calls, rule, _cause(mistakes, calls))
        # Another task's mistake can spoil the very calls that broke this rule with stand-ins, and so hide that.
        if lab.overrules and any(call.failure for call in _judged(calls, self.rule)):
            with lab.precondition():
                raise self._failure(calls, self.rule, None)
        if not _are_mostly_right(self.plain_calls(lab)):
            self.require_plain(lab)

    def plain_calls(self, lab: KMeansLab) -> list[Call]:
        """The plain calls, judged. If the example crashes, there are no others."""
        calls = observe(lab, self.name, [self.example])
        if not any(call.crash for call in calls):
            calls += observe(lab, self.name, scenarios_of(lab, self.plain))
        return _judged(calls, self.rule)

    def _calls(self, lab: KMeansLab, families: Sequence[Family]) -> list[Call]:
        if any(call.crash for call in observe(lab, self.name, [self.example])):
            self.require_plain(lab)
        return [call for family in families for call in observe(lab, self.name, scenarios_of(lab, family))]

    def _failure(self, calls: list[Call], rule: Rule, cause: Diagnosis | None) -> Failure:
        """The first failure. Its case must repeat it, so it is tried alone, and may get a seed or the earlier cases."""
        first = next(call for call in calls if call.failure)
        lab, scenario = first.lab, first.scenario
        if not lab.wants_explanation or scenario.drawn or (first.crash and first.crash.stopped):
            return _worded(first, cause)
        for first_line in map(seeding, range(1, 20)) if _uses_chance(first) else [""]:
            for call in _judged(observe(lab, self.name, [scenario], first_line, fresh=True), rule):
                if call.failure:
                    return _worded(call, cause)
        earlier = {call.scenario: call.lines for call in calls[: calls.index(first)] if call.scenario != scenario}
        return _worded(first, NOT_REPEATABLE, [line for lines in earlier.values() for line in lines])


def _judged(calls: list[Call], rule: Rule) -> list[Call]:
    for call in calls:
        call.failure = call.crash
        if not call.crash:
            try:
                rule(call)
            except Failure as failure:
                call.failure = failure.with_traceback(None)
    return calls


def _are_mostly_right(calls: Sequence[Call]) -> bool:
    """If a call used up its time, those after it never ran, and nothing is known of them."""
    was_stopped = any(call.crash and call.crash.stopped for call in calls)
    return not was_stopped and sum(not call.failure for call in calls) > len(calls) / 2


def _cause(mistakes: Sequence[Mistake], calls: Sequence[Call]) -> Mistake | None:
    if not calls[0].lab.wants_explanation or not any(call.failure for call in calls):
        return None
    return next((mistake for mistake in mistakes if mistake.explains(calls)), None)


def _uses_chance(call: Call) -> bool:
    """Whether the student's code takes numbers from the random module in this call's scenario."""
    *_, last = call.lab.run([(seeding(1), *call.lines), ("random.random()",)], long=True, fresh=True)
    return last.values != (Random(1).random(),)


def _worded(call: Call, cause: Diagnosis | None, leading: Sequence[str] = ()) -> Failure:
    assert call.failure
    if call.crash and call.crash.from_stand_in:
        return call.crash
    finding = call.failure.finding
    detail = [finding.detail]
    if ("relabel",) in call.scenario.steps and call.lab.task.name != "relabel":
        detail.append(f"At the last call, the labels were {show(call.before.labels)}.")
    if printed := call.printed.strip().splitlines()[-PRINTED_LINES:]:
        detail += ["Your code printed:", *(f"    {line[:200]}" for line in printed)]
    finding = replace(finding, detail="\n".join(detail), case=call.lab.script(*leading, finding.case or call.case))
    if cause is MOSTLY_RIGHT and call.crash:  # A crash has a diagnosis already, which says more.
        finding = replace(finding, keeps=cause.keeps)
    elif cause and not call.failure.unwritten:
        finding = cause.as_cause_of(finding)
    return Failure(finding, unwritten=call.failure.unwritten)
