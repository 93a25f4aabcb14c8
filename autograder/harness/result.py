"""The record of one grading, from which every report is made."""

from enum import Enum
from functools import cached_property

import msgspec


class Outcome(Enum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_WRITTEN = "not written yet"
    NOT_JUDGED = "not judged"  # Another mistake kept the check from seeing whether its rule holds.
    FAULT = "grader fault"


class Flag(msgspec.Struct, frozen=True, order=True):
    """A reason for a person to look at a submission."""

    name: str
    advice: str


class Finding(msgspec.Struct, frozen=True):
    """Something that went wrong."""

    diagnosis: str  # A fixed id. It is never made from a student's text.
    detail: str = ""  # What was expected, and what happened.
    hint: str = ""
    title: str = ""  # The diagnosis in a few plain words. Empty if the cause is not known.
    flag: Flag | None = None
    case: str = ""  # Python code that repeats the failure.
    file: str = ""  # The student's file and line, if the failure points to one.
    line: int = 0
    crashed: bool = False  # Whether the student's code raised, hung or died instead of answering.
    keeps: float = 0.0  # If the cause is a known mistake, the share of the task that it leaves, from 0 to 1.
    repairable: bool = True  # Whether a small edit may mend it.


class Verdict(msgspec.Struct, frozen=True):
    """How one check went. Its points are filled in afterwards, by scoring.py."""

    id: str  # Stable, such as "sort.ties". The same check with the hidden seed is "sort.ties.hidden".
    task: str
    part: str
    title: str
    hidden: bool
    weight: float
    outcome: Outcome
    finding: Finding | None = None  # None when it passed.
    points: float = 0.0
    bonus: bool = False  # Whether those points come on top of the lab's total.
    waived: bool = False  # Whether everyone is awarded it.

    @property
    def passed(self) -> bool:
        return self.outcome is Outcome.PASSED

    @property
    def score(self) -> float:
        return self.points if self.passed else 0.0

    @property
    def max_score(self) -> float:
        return 0.0 if self.bonus else self.points


class Edit(msgspec.Struct, frozen=True):
    """One small change to a student's file."""

    file: str
    line: int
    kind: str  # What students are told, such as "changing one name".
    before: str = ""  # The changed lines, without and with the edit. Students see these only once they are released.
    after: str = ""
    is_sure: bool = True  # Whether an edit of this kind is sure to be at the mistake, and not a way around it.


class Repair(msgspec.Struct, frozen=True):
    """At most two edits that make a task's own code do better."""

    task: str
    edits: tuple[Edit, ...]  # Empty if the repairs of earlier tasks are all that it takes.
    passes: tuple[str, ...]  # The ids of the checks that the repaired code passes.


class Credit(msgspec.Struct, frozen=True):
    """What a task earns beyond its passed checks. Like those, it has a public half and a hidden half."""

    task: str
    part: str
    hidden: bool
    points: float
    reason: str  # A sentence for the student.
    edits: tuple[Edit, ...] = ()  # Those of the repair, if the credit is for one.
    complete: bool = False  # Whether they make every check pass, which shows that the mistake is there.


class Result(msgspec.Struct, frozen=True, dict=True):
    verdicts: tuple[Verdict, ...]  # Every check, in report order.
    notes: tuple[Finding, ...] = ()  # About the submission as a whole. Students may see these.
    sources: dict[str, str] = {}  # The .py files that were graded, by name.
    pictures: dict[str, bytes] = {}  # PNG files that public checks attached, by caption.
    seconds: float = 0.0
    written: dict[str, tuple[int, ...]] = {}  # By task, the lines of its file at which the student's statements begin.
    repairs: tuple[Repair, ...] = ()
    credits: tuple[Credit, ...] = ()  # These are filled in afterwards, by scoring.py.

    @cached_property
    def faulty(self) -> bool:
        """Whether the grader itself failed, so that the score must not be used."""
        return not self.verdicts or any(verdict.outcome is Outcome.FAULT for verdict in self.verdicts)

    @cached_property
    def score(self) -> float:
        return round(sum(self.task_scores.values()), 2)

    @property
    def max_score(self) -> float:
        return round(sum(verdict.max_score for verdict in self.verdicts), 2)

    @property
    def public_score(self) -> float:
        scores = [v.score for v in self.verdicts if not v.hidden] + [c.points for c in self.credits if not c.hidden]
        return round(sum(scores), 2)

    @property
    def part_scores(self) -> dict[str, float]:
        return _totals([(v.part, v.score) for v in self.verdicts] + [(c.part, c.points) for c in self.credits])

    @cached_property
    def task_scores(self) -> dict[str, float]:
        return _totals([(v.task, v.score) for v in self.verdicts] + [(c.task, c.points) for c in self.credits])

    @property
    def findings(self) -> list[Finding]:
        """All that went wrong, in the order in which staff see it."""
        return [*self.notes, *(verdict.finding for verdict in self.verdicts if verdict.finding)]

    @cached_property
    def flags(self) -> list[Flag]:
        return sorted({found.flag for found in self.findings if found.flag})


def _totals(scores: list[tuple[str, float]]) -> dict[str, float]:
    totals: dict[str, float] = {}
    for name, score in scores:
        totals[name] = round(totals.get(name, 0) + score, 2)
    return totals
