"""The little that is kept in memory about each student once their feedback is written."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.classroom.adjustments import Adjustment
from autograder.classroom.roster import Student
from autograder.harness.result import Result
from autograder.harness.submission import Submission


@dataclass(frozen=True)
class Grade:
    student: Student
    label: str
    folder: str
    parts: dict[str, float] | None  # None after a grader fault: there is no score, not a score of 0.
    adjustments: Sequence[Adjustment]
    flags: tuple[str, ...]

    @property
    def order(self) -> tuple[str, str]:
        """Alphabetical, with É beside E."""
        return unicodedata.normalize("NFKD", self.label).casefold(), self.label

    @property
    def adjustment(self) -> float:
        return round(sum(adjustment.points for adjustment in self.adjustments), 2)

    @property
    def total(self) -> float | None:
        if self.parts is None:
            return None
        return max(0.0, round(sum(self.parts.values()) + self.adjustment, 2))


def upload_flags(submission: Submission, result: Result) -> list[str]:
    """The result's flags, and one for a zero that may come only from how the work was handed in."""
    if not submission.files and not submission.problems and not result.faulty:
        return ["no lab files"]
    missing = "cluster.py" not in {*submission.files, *submission.problems}
    return sorted({*result.flags, *["grader fault"] * result.faulty, *["no cluster.py"] * missing})


def points(value: float | None) -> str:
    return "" if value is None else f"{value + 0.0:.2f}".rstrip("0").rstrip(".")
