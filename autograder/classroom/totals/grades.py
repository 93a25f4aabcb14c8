"""A student's grade, and the graded work that it is for."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from autograder.classroom.evidence.work import Work
from autograder.classroom.marks.records import StudentMarks
from autograder.classroom.students import Student
from autograder.config import Config
from autograder.grading.intake import Listed
from autograder.harness.result import Flag, Result
from autograder.harness.scoring import task_points
from autograder.late_policy import Lateness


@dataclass(frozen=True)
class Grade:
    """One row of the gradebook. It is all that stays in memory about a student once their page is written."""

    student: Student
    label: str
    folder: str = ""  # It is empty for a student who has no work, and so no feedback.
    parts: dict[str, float] | None = None  # None means no score, which is not a score of 0.
    marks: StudentMarks = field(default_factory=StudentMarks)
    flags: Mapping[Flag, str] = field(default_factory=dict)  # Each with what happened, if its name does not say.
    flagged_tasks: Mapping[Flag, Sequence[str]] = field(default_factory=dict)  # For the flags that are about tasks.
    from_checks: float | None = None  # The score before any points that staff set for a task.
    waived: tuple[str, ...] = ()  # The waived checks that the work had failed.
    late: Lateness = field(default_factory=Lateness)
    manual: Mapping[str, float | None] = field(default_factory=dict)  # None means not marked yet.
    attempt: int = 0  # The one that counts, from 1.
    attempts: int = 0
    timing: Sequence[str] = ()  # Sentences for the student: when the work came, which counts, and what it cost.
    scale: float = 1.0  # What out_of multiplies the total by.

    @property
    def order(self) -> tuple[str, str]:
        """Sorts alphabetically, with É beside E."""
        return unicodedata.normalize("NFKD", self.label).casefold(), self.label

    @property
    def adjustment(self) -> float:
        return self.marks.adjustment

    @property
    def staff_page(self) -> str:
        return f"staff/{self.folder.rpartition('/')[2]}.html"

    @property
    def unmarked(self) -> list[str]:
        """The manual parts that somebody has yet to mark, if they can change the total."""
        matter = self.folder and self.marks.final is None and not self.late.too_late
        return [part for part, mark in self.manual.items() if mark is None and matter]

    @property
    def earned(self) -> float:
        return round(sum((self.parts or {}).values()) + sum(mark or 0 for mark in self.manual.values()), 2)

    @property
    def late_penalty(self) -> float:
        return round(self.earned * self.late.percent / 100, 2) if self.marks.final is None else 0.0

    @property
    def so_far(self) -> float | None:
        """None after a grader fault and for a student with no work, unless staff have given a final total."""
        if self.marks.final is not None or self.parts is None:
            return self.marks.final
        return max(0.0, round(self.earned - self.late_penalty + self.adjustment, 2))

    @property
    def total(self) -> float | None:
        """There is none until every manual part is marked."""
        return None if self.unmarked else self.so_far

    @property
    def scaled(self) -> float | None:
        """The total as it is uploaded."""
        return None if self.total is None else round(self.total * self.scale, 2)


@dataclass(frozen=True)
class GradedWork:
    """One attempt that counts, with the grade of its student or of each member of its group."""

    name: str  # That of one member's folder. The staff's copy of the files and the marking page use it.
    result: Result  # It has its points.
    work: Work
    listed: Listed
    grades: Sequence[Grade]


def worth(config: Config) -> dict[str, float]:
    """Return what each part is worth, the manual ones included."""
    return config.assignment.settings.points | config.manual


def task_worth(config: Config) -> dict[str, float]:
    return {task.name: task_points(task, config.assignment) for task in config.assignment.tasks}


def max_total(config: Config) -> float:
    """Return what all the parts are worth together, with any bonus."""
    return round(sum(worth(config).values()), 2)


def full_marks(config: Config) -> float:
    """Return what the lab is out of, which leaves out any bonus."""
    bonus = [task for task in config.assignment.tasks if task.extra and config.assignment.settings.bonus]
    return round(max_total(config) - sum(task_points(task, config.assignment) for task in bonus), 2)


def points(value: float | None) -> str:
    return "" if value is None else f"{value + 0.0:.2f}".rstrip("0").rstrip(".")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
