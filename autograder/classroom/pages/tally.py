"""Counts over the class what went wrong, and for whom."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.classroom.marks.records import Kind
from autograder.classroom.totals.grades import Grade
from autograder.config import Config
from autograder.harness import report
from autograder.harness.diagnoses import SYNTAX_ERROR
from autograder.harness.result import Finding, Outcome, Result, Verdict

MAX_TITLE = 160


@dataclass
class Mistake:
    """One cause of lost points, with all the students whose pages name it."""

    where: str  # The task or the manual part. It is empty for a cause that is counted over all tasks.
    title: str
    hint: str
    grades: list[Grade] = field(default_factory=list)
    lost: float = 0.0  # The points that it cost these students, after any credit.


class Tally:
    def __init__(self, config: Config) -> None:
        self.unwritten: Counter[str] = Counter()  # How many students left each part unwritten.
        self._rubrics = config.rubrics
        self._mistakes: dict[tuple[str, str], Mistake] = {}
        self._slips: dict[tuple[str, str], Mistake] = {}

    def add(self, grade: Grade, result: Result) -> None:
        for mark in grade.marks.of_kind(Kind.PART):
            for item in (self._rubrics[mark.name][name] for name in mark.items):
                if item.points:
                    _count(self._mistakes, Mistake(mark.name, item.text, ""), grade, -item.points)
        if result.faulty or not result.sources:
            return
        self.unwritten.update({v.part for v in result.verdicts if v.outcome is Outcome.NOT_WRITTEN})
        for task, score in result.task_scores.items():
            verdicts = [verdict for verdict in result.verdicts if verdict.task == task]
            lost = sum(verdict.points for verdict in verdicts) - score
            if SYNTAX_ERROR.title not in self._count_causes(grade, verdicts, lost):
                edits = {edit for credit in result.credits if credit.task == task for edit in credit.edits}
                for edit in edits:
                    _count(self._slips, Mistake("", edit.kind, ""), grade, lost / len(edits))

    def _count_causes(self, grade: Grade, verdicts: Sequence[Verdict], lost: float) -> set[str]:
        """Share a task's loss among its causes, by the points of the checks that each failed. Return their titles."""
        failed = [verdict for verdict in verdicts if verdict.finding and verdict.outcome is not Outcome.NOT_WRITTEN]
        at_stake, titles = sum(verdict.points for verdict in failed), set()
        for verdict in failed:
            first = report.first_with_same_cause(verdict, failed)
            mistake = _mistake(first, first.finding or Finding(""))
            _count(self._mistakes, mistake, grade, lost * verdict.points / at_stake if at_stake else 0)
            titles.add(mistake.title)
        return titles

    @property
    def mistakes(self) -> list[Mistake]:
        return sorted(self._mistakes.values(), key=_most_common_first)

    @property
    def slips(self) -> list[Mistake]:
        """The repairs, by the kind of their edits."""
        return sorted(self._slips.values(), key=_most_common_first)


def _mistake(verdict: Verdict, finding: Finding) -> Mistake:
    """Say in plain words what went wrong. A crash with no known cause is told from others by its message."""
    if finding.diagnosis == SYNTAX_ERROR.id:
        return Mistake("", SYNTAX_ERROR.title, "")
    if finding.crashed and not finding.hint:
        title = finding.detail.partition("\n")[0].replace("Your code raised", "Raises", 1)[:MAX_TITLE]
        return Mistake(verdict.task, title, "")
    return Mistake(verdict.task, finding.title or f"Fails “{verdict.title}”", finding.hint)


def _count(counted: dict[tuple[str, str], Mistake], new: Mistake, grade: Grade, lost: float) -> None:
    mistake = counted.setdefault((new.where, new.title), new)
    if not mistake.grades or mistake.grades[-1] is not grade:
        mistake.grades.append(grade)
    mistake.lost += lost
    if mistake.hint != new.hint:  # A hint is shown only if it is true of them all.
        mistake.hint = ""


def _most_common_first(mistake: Mistake) -> tuple[int, float, str, str]:
    return -len(mistake.grades), -round(mistake.lost, 2), mistake.where, mistake.title
