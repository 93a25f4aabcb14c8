"""Who is in a download, and which files are theirs."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from autograder.grading.archive import Entry
from autograder.harness.text import printable


def one_line(text: str) -> str:
    """A name from a download, fit to be shown anywhere."""
    return unicodedata.normalize("NFC", printable(" ".join(text.split())))


@dataclass(frozen=True)
class Student:
    key: str  # The same in every download of this assignment, and no one else's.
    name: str
    id: str = ""
    email: str = ""
    submitted: str = ""
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Upload:
    """The work of one student, or of a group. Nothing is read until entries is called."""

    students: tuple[Student, ...]
    entries: Callable[[], Iterable[Entry]]


@dataclass(frozen=True)
class Stray:
    """Something in the download that was not graded."""

    name: str
    reason: str = "belongs to no student"


@dataclass(frozen=True)
class Roster:
    layout: str  # Such as "Canvas download".
    uploads: list[Upload]
    strays: list[Stray]

    @property
    def students(self) -> list[Student]:
        return [student for upload in self.uploads for student in upload.students]

    def labels(self) -> dict[Student, str]:
        """What each student is called in the reports. No two are the same: namesakes get their id."""
        namesakes = Counter(student.name for student in self.students)
        labels, taken = {}, set(namesakes)
        for student in self.students:
            label = student.name
            if namesakes[label] > 1:
                label += f" ({student.id or student.email or 'no id'})"
                while label in taken:
                    label += "*"
                taken.add(label)
            labels[student] = label
        return labels
