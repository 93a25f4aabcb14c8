"""Counts over the class what went wrong, and for whom."""

from collections import Counter
from dataclasses import dataclass, field

from autograder.classroom.totals.grades import Grade
from autograder.harness.result import Finding, Outcome, Result, Verdict

MAX_TITLE = 160


@dataclass
class Mistake:
    """One cause of failure in one task, with all the students for whom it is that task's first."""

    task: str
    title: str
    hint: str
    grades: list[Grade] = field(default_factory=list)
    lost: float = 0.0  # The points that these students lost in the task.


def title(verdict: Verdict, finding: Finding) -> str:
    """Say in plain words what went wrong. A crash with no known cause is told from others by its message."""
    if finding.crashed and not finding.hint:
        return finding.detail.partition("\n")[0].replace("Your code raised", "Raises", 1)[:MAX_TITLE]
    return finding.title or f"Fails “{verdict.title}”"


class Tally:
    def __init__(self, by_hand: float = 0) -> None:
        self.grades: list[Grade] = []
        self.max_score = 0.0
        self.unwritten: Counter[str] = Counter()  # How many students left each part unwritten.
        self._by_hand = by_hand
        self._mistakes: dict[tuple[str, str], Mistake] = {}

    def add(self, grade: Grade, result: Result) -> None:
        self.grades.append(grade)
        self.max_score = max(self.max_score, result.max_score + self._by_hand)
        if not result.faulty and result.sources:
            self._count(grade, result)

    def _count(self, grade: Grade, result: Result) -> None:
        self.unwritten.update({v.part for v in result.verdicts if v.outcome is Outcome.NOT_WRITTEN})
        first: dict[str, Mistake] = {}  # By task.
        for verdict in result.verdicts:
            if verdict.outcome is not Outcome.FAILED or not verdict.finding:
                continue
            if verdict.task not in first:
                new = Mistake(verdict.task, title(verdict, verdict.finding), verdict.finding.hint)
                mistake = first[verdict.task] = self._mistakes.setdefault((new.task, new.title), new)
                mistake.grades.append(grade)
                if mistake.hint != new.hint:  # A hint is shown only if it is true of them all.
                    mistake.hint = ""
            first[verdict.task].lost += verdict.points

    @property
    def totals(self) -> list[float]:
        """A student who is not yet marked counts with their score so far."""
        return [total for grade in self.grades if (total := grade.so_far) is not None]

    @property
    def unmarked(self) -> list[Grade]:
        return [grade for grade in self.grades if grade.unmarked]

    @property
    def mistakes(self) -> list[Mistake]:
        """The most common come first."""
        return sorted(self._mistakes.values(), key=lambda m: (-len(m.grades), -round(m.lost, 2), m.task, m.title))
