"""People's marks: which student each row of the --adjust file is about, and what it gives them."""

import difflib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom import sheet
from autograder.classroom.roster import Student
from autograder.classroom.sheet import loosely
from autograder.errors import LabError


@dataclass(frozen=True)
class Adjustment:
    points: float  # Added to the total.
    comment: str


class _BadRow(Exception):
    pass


def read(path: Path, labels: Mapping[Student, str], most: float) -> dict[Student, list[Adjustment]]:
    """Each student's adjustments, in the file's order. No row may give or take more than most points."""
    directory = _Directory(labels)
    adjustments = defaultdict(list)
    seen: dict[tuple[Student, Adjustment], int] = {}
    for number, row in sheet.rows(path):
        try:
            adjustment = Adjustment(_points(row["points"], most), row.get("comment", ""))
            if not adjustment.points and not adjustment.comment:
                continue
            student = directory.find(row["student"], row.get("id", ""))
            if (first := seen.setdefault((student, adjustment), number)) != number:
                raise _BadRow(f"this repeats row {first}. Delete one, or give them different comments.")
        except _BadRow as error:
            raise LabError(f"{path}, row {number}: {error}") from error
        adjustments[student].append(adjustment)
    return dict(adjustments)


def _points(cell: str, most: float) -> float:
    points = sheet.number(cell)
    if points is None:
        raise _BadRow(f"the points must be a number such as 2 or -1.5, not {cell!r}")
    if abs(points) > most:
        raise _BadRow(f"{cell} points is more than the whole lab is worth")
    return round(points, 2)


class _Directory:
    """Finds a student by anything that the reports or the download call them."""

    def __init__(self, labels: Mapping[Student, str]) -> None:
        self.labels = labels
        self.exact, self.loose = defaultdict(set), defaultdict(set)
        for student, label in labels.items():
            for name in filter(None, (label, student.name, student.id, student.email)):
                self.exact[name].add(student)
                self.loose[loosely(name)].add(student)
        self.loose.pop("", None)

    def _matches(self, name: str) -> set[Student]:
        return self.exact.get(name) or self.loose.get(loosely(name), set())

    def find(self, name: str, id: str) -> Student:
        name = name or id
        if not name:
            raise _BadRow("there are points or a comment, but no student")
        found = self._matches(name)
        if not found:
            near = difflib.get_close_matches(name, self.exact, n=1)
            raise _BadRow(f"{name!r} is not in the download" + (f"; did you mean {near[0]!r}?" if near else ""))
        if by_id := self._matches(id):
            found = found & by_id
            if not found:
                raise _BadRow(f"{name!r} and {id!r} are different students")
        if len(found) > 1:
            choices = " or ".join(sorted(repr(self.labels[student]) for student in found))
            raise _BadRow(f"{name!r} fits more than one student: write {choices}")
        return next(iter(found))
