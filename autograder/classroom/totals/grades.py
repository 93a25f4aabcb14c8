"""What is kept in memory about each student once their feedback is written."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from autograder.classroom import flags, times
from autograder.classroom.marks.adjustments import Adjustment
from autograder.classroom.students import Student
from autograder.classroom.totals.lateness import Lateness
from autograder.config import Config
from autograder.harness.result import Flag

STAFF = "staff"  # The folder of the pages and files that students must not see.


@dataclass(frozen=True)
class Grade:
    student: Student
    label: str
    folder: str  # It is empty for a student who has no upload, and so no feedback.
    parts: dict[str, float] | None  # None means no score, which is not a score of 0.
    adjustments: Sequence[Adjustment]
    flags: Mapping[Flag, str]  # Each with what happened, if there is more to say than its name.
    late: Lateness = field(default_factory=Lateness)
    manual: Mapping[str, float | None] = field(default_factory=dict)  # None means not marked yet.

    @property
    def order(self) -> tuple[str, str]:
        """Sorts alphabetically, with É beside E."""
        return unicodedata.normalize("NFKD", self.label).casefold(), self.label

    @property
    def adjustment(self) -> float:
        return round(sum(adjustment.points or 0 for adjustment in self.adjustments), 2)

    @property
    def staff_page(self) -> str:
        return f"{STAFF}/{self.folder.rpartition('/')[2]}.html"

    @property
    def unmarked(self) -> list[str]:
        """The manual parts that somebody has yet to mark. There are none without an upload."""
        return [part for part, mark in self.manual.items() if mark is None and self.folder]

    @property
    def earned(self) -> float:
        return round(sum((self.parts or {}).values()) + sum(mark or 0 for mark in self.manual.values()), 2)

    @property
    def late_penalty(self) -> float:
        return round(self.earned * self.late.percent / 100, 2)

    @property
    def so_far(self) -> float | None:
        """None after a grader fault, and for a student with no upload unless staff have given them points."""
        given = any(mark.points is not None for mark in self.adjustments)
        marked = bool(self.manual) and None not in self.manual.values()
        if self.parts is None and (self.folder or not (given or marked)):
            return None
        return max(0.0, round(self.earned - self.late_penalty + self.adjustment, 2))

    @property
    def total(self) -> float | None:
        """The final total. There is none until every manual part is marked."""
        return None if self.unmarked else self.so_far

    @property
    def remarks(self) -> list[Adjustment]:
        """What the feedback lists beside the checks: the late penalty, and the staff's points and comments."""
        days = f"{counted(self.late.days, 'day')} late: {points(self.late.percent)}% of the score is taken off."
        penalty = [Adjustment(-self.late_penalty, days)] if self.late_penalty else []
        return penalty + [mark for mark in self.adjustments if mark.points or mark.comment]

    def done_about(self, flag: Flag) -> str:
        """Say what staff or the settings have done that may answer this flag."""
        done = [
            f"{mark.points:+g} by hand. {mark.comment}".strip()
            for mark in self.adjustments
            if mark.points or (mark.points == 0 and not self.folder)
        ]
        if flag == flags.LATE:
            done += [f"{points(self.late_penalty)} taken off as the late penalty."] * bool(self.late_penalty)
            done += [f"Extended to {times.shown(mark.due)}." for mark in self.adjustments if mark.due]
        return " ".join(done)


def worth(config: Config) -> dict[str, float]:
    """Return what each part is worth, the manual ones included."""
    return config.settings.points | config.manual


def max_total(config: Config) -> float:
    """Return what all the parts are worth together, with any bonus."""
    return sum(worth(config).values())


def points(value: float | None) -> str:
    return "" if value is None else f"{value + 0.0:.2f}".rstrip("0").rstrip(".")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
