"""What staff have given each student, once the marks files have been read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum

from autograder.classroom.students import Student
from autograder.harness.result import Result

CHANGED_SINCE_MARKING = "changed since marking"  # The name of the flag.
WORK_LENGTH = 12  # A mark keeps this much of the hash of the work that it was given for.


class Kind(Enum):
    PART = "part"  # The mark for a manual part.
    TASK = "task"  # Points in place of those that the checks gave a task.
    POINTS = "points"  # Points on top of the total.
    FINAL = "final"
    COMMENT = "comment"
    FLAG = "flag"  # A flag that has been dealt with.
    DUE = "due"
    SUBMITTED = "submitted"


SCORING = (Kind.PART, Kind.TASK, Kind.POINTS, Kind.FINAL)


@dataclass(frozen=True)
class Mark:
    """One thing that a row of a marks file says. Two marks are equal if they say the same, whoever gave them."""

    kind: Kind
    name: str = ""  # Of the part, the task or the flag.
    points: float = 0.0
    text: str = ""  # The comment, or the reason for the points.
    items: tuple[str, ...] = ()  # The rubric items that the points follow from.
    time: datetime | None = None
    id: str = field(default="", compare=False)  # A later mark names this id in order to replace it.
    marker: str = field(default="", compare=False)
    browser: str = field(default="", compare=False)  # It is empty unless the marking page saved the row.
    from_gradebook: bool = field(default=False, compare=False)  # Whether the row is in a copy of gradebook.csv.
    work: str | None = field(default=None, compare=False)  # None if the row does not say which work it is for.

    @property
    def subject(self) -> str:
        """What the mark is about, such as "part style". The marking page has one field for each subject."""
        return f"{self.kind.value} {self.name}".strip()


@dataclass(frozen=True)
class StudentMarks:
    marks: tuple[Mark, ...] = ()  # Those that count.
    ids: frozenset[str] = frozenset()  # Of these, and of all that they repeat or replace.
    work: str = ""  # The work that is being graded.

    def of_kind(self, *kinds: Kind) -> list[Mark]:
        return [mark for mark in self.marks if mark.kind in kinds]

    def find(self, kind: Kind, name: str = "") -> Mark | None:
        return next((mark for mark in self.of_kind(kind) if mark.name == name), None)

    @property
    def manual(self) -> dict[str, float]:
        return {mark.name: mark.points for mark in self.of_kind(Kind.PART)}

    @property
    def tasks(self) -> dict[str, float]:
        return {mark.name: mark.points for mark in self.of_kind(Kind.TASK)}

    @property
    def adjustment(self) -> float:
        return round(sum(mark.points for mark in self.of_kind(Kind.POINTS)), 2)

    @property
    def comments(self) -> list[str]:
        return [mark.text for mark in self.of_kind(Kind.POINTS, Kind.FINAL, Kind.COMMENT) if mark.text]

    @property
    def final(self) -> float | None:
        return mark.points if (mark := self.find(Kind.FINAL)) else None

    @property
    def due(self) -> datetime | None:
        return mark.time if (mark := self.find(Kind.DUE)) else None

    @property
    def submitted(self) -> datetime | None:
        return mark.time if (mark := self.find(Kind.SUBMITTED)) else None

    @property
    def needs_work(self) -> bool:
        """Whether there are points that make a total only together with the score of some work."""
        return self.final is None and bool(self.of_kind(*SCORING))

    def part_scores(self, result: Result) -> dict[str, float]:
        """Return each part's score, with the points that staff have set for a task in place of its own."""
        scores = result.part_scores
        for task, points in self.tasks.items():
            part = next(verdict.part for verdict in result.verdicts if verdict.task == task)
            scores[part] = round(scores[part] - result.task_scores[task] + points, 2)
        return scores

    def for_work(self, digest: str, first_seen: dict[str, str]) -> "StudentMarks":
        """Say which work is being graded.

        A mark that names no work was given for the work that was being graded when it was first read. first_seen
        remembers that for this student from run to run, and is added to here.
        """
        work = digest[:WORK_LENGTH]
        marks = (replace(m, work=first_seen.setdefault(m.id, work)) if m.work is None else m for m in self.marks)
        return replace(self, marks=tuple(marks), work=work)

    @property
    def changed(self) -> bool:
        """Whether there are points for other work than this, which nobody has looked at again."""
        stale = any(mark.work != self.work for mark in self.of_kind(*SCORING))
        return stale and not self.dealing_with(CHANGED_SINCE_MARKING)

    def dealing_with(self, flag: str, tasks: Sequence[str] = ()) -> list[Mark]:
        """Return the marks that deal with a flag: points for all its tasks, or else one that says it is dealt with."""
        current = [mark for mark in self.marks if mark.work == self.work]
        points = [mark for mark in current if mark.kind is Kind.TASK and mark.name in tasks]
        if tasks and len(points) == len(tasks):
            return points
        return [mark for mark in current if mark == Mark(Kind.FLAG, flag)][:1]


def shared(members: Iterable[StudentMarks]) -> StudentMarks:
    """Return the marks that every member of a group has."""
    first, *others = members
    marks = tuple(mark for mark in first.marks if all(mark in other.marks for other in others))
    return replace(first, marks=marks)


@dataclass(frozen=True)
class ClassMarks:
    students: Mapping[Student, StudentMarks]
    saves: Mapping[str, int]  # The number of each browser's latest save.
    warnings: Mapping[str, list[str]]  # Each comes with the students, columns or files that it concerns.

    def of(self, student: Student) -> StudentMarks:
        return self.students.get(student, StudentMarks())
