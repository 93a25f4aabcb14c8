"""A student, and how students are named in messages and reports."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

from autograder.harness.result import Flag
from autograder.harness.text import printable

MAX_NAMED = 5
IN_GROUP = "in a group/"  # It begins a member's key, which does not name the group, since they may move to another.


class Site(Enum):
    """Where a download or a class list came from."""

    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    GRADESCOPE = "Gradescope"


def one_line(text: str) -> str:
    """Make a name from a download or a class list fit to be shown anywhere."""
    return unicodedata.normalize("NFC", printable(" ".join(text.split())))


def first_few(names: Sequence[str]) -> str:
    """List the first few names, and count the rest."""
    more = len(names) - MAX_NAMED
    return "; ".join(names[:MAX_NAMED]) + f"; and {more} more" * (more > 0)


def layout(site: Site | None) -> str:
    if site is None:
        return "folder of submissions"
    return f"{site.value} {'export' if site is Site.GRADESCOPE else 'download'}"


@dataclass(frozen=True)
class Student:
    key: str  # It is the same in every download of this assignment, and no one else has it.
    name: str
    id: str = ""
    email: str = ""
    flags: tuple[Flag, ...] = ()
    aliases: tuple[str, ...] = ()  # Other names and ids by which a marks file may call them.
    row: int | None = None  # Their row of the class list.
    canvas_id: str = ""
    group: str = ""  # It is the same for teammates, and empty for a student who is not known to have any.

    def flagged(self, flag: Flag) -> "Student":
        return self if flag in self.flags else replace(self, flags=(*self.flags, flag))


@dataclass(frozen=True)
class Stray:
    """Something in a download that was not graded."""

    name: str
    reason: str = "belongs to no student"


def labels(students: Sequence[Student]) -> dict[Student, str]:
    """Return what each student is called in the reports. No two are the same: namesakes get their id."""
    namesakes = Counter(student.name for student in students)
    found, taken = {}, set(namesakes)
    for student in students:
        label = student.name
        if namesakes[label] > 1:
            label += f" ({student.id or student.email or 'no id'})"
            while label in taken:
                label += "*"
            taken.add(label)
        found[student] = label
    return found
