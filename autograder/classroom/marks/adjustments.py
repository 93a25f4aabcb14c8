"""Reads the marks files: which student each row is about, and the marks, comment or extension that it gives."""

import difflib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from autograder.checks.tasks import PARTS
from autograder.classroom import table, times
from autograder.classroom.marks.marks_file import MarksFile, Row, heading
from autograder.classroom.students import Student
from autograder.classroom.table import loosely


@dataclass(frozen=True)
class Adjustment:
    points: float | None  # These are added to the total. None means that the cell was empty.
    comment: str
    due: datetime | None = None  # An extension.


class _BadRow(Exception):
    pass


class Marks:
    """All that the --adjust files say, in their order."""

    def __init__(
        self, paths: Sequence[Path], labels: Mapping[Student, str], manual: Mapping[str, float], most: float
    ) -> None:
        """manual is what each manual part is worth. No row may give or take more than most points."""
        self.adjustments: dict[Student, list[Adjustment]] = {}
        self.manual: dict[Student, dict[str, float]] = {}
        self.warnings: dict[str, list[str]] = {}  # Each comes with the students or columns that it concerns.
        self._directory, self._worth, self._most = _Directory(labels), manual, most
        self._origins: dict[tuple[Student, Adjustment | str], str] = {}  # The row that gave each adjustment or mark.
        self._files_with_points: dict[Student, set[Path]] = defaultdict(set)
        for path in paths:
            file = MarksFile(path, manual, PARTS)
            if file.unread:
                self.warnings[f"These columns of {path} were not read"] = file.unread
            for row in file.rows:
                try:
                    self._add(row, path)
                except _BadRow as error:
                    raise file.table.error(row.number, str(error)) from error
        if summed := [labels[student] for student, files in self._files_with_points.items() if len(files) > 1]:
            self.warnings["These students have points in more than one marks file, which were added up"] = summed

    def _add(self, row: Row, path: Path) -> None:
        cells, origin = row.cells, f"row {row.number} of {path}"
        adjustment = Adjustment(_points(cells["points"], self._most), cells["comment"], _due(cells["due"]))
        if not (adjustment.points or adjustment.comment or adjustment.due or row.manual):
            # A bare 0 matters only to a student who handed in nothing, so it is never an error.
            if adjustment.points == 0 and len(found := self._directory.matches(cells["id"] or cells["student"])) == 1:
                self.adjustments.setdefault(next(iter(found)), []).append(adjustment)
            return
        student = self._directory.find(cells["student"], cells["id"])
        for part, cell in row.manual.items():
            self._add_mark(student, part, cell, origin)
        if adjustment != Adjustment(None, ""):
            self._add_adjustment(student, adjustment, origin)
        if adjustment.points:
            self._files_with_points[student].add(path)

    def _add_mark(self, student: Student, part: str, cell: str, origin: str) -> None:
        mark, worth = table.number(cell), self._worth[part]
        if mark is None or not 0 <= mark <= worth:
            clash = f' Marks go under "{heading(part)}", and text under "comment".'
            clash *= mark is None and heading(part) != part
            raise _BadRow(f"the mark for {part} must be a number from 0 to {worth:g}, not {cell!r}.{clash}")
        first = self._origins.setdefault((student, part), origin)
        if (earlier := self.manual.setdefault(student, {}).setdefault(part, round(mark, 2))) != round(mark, 2):
            label = self._directory.labels[student]
            raise _BadRow(f"this gives {label} {mark:g} for {part}, but {first} gives {earlier:g}. Keep only one.")

    def _add_adjustment(self, student: Student, adjustment: Adjustment, origin: str) -> None:
        if first := self._origins.get((student, adjustment)):
            if adjustment.points:
                raise _BadRow(f"this repeats {first}. Delete one, or give them different comments.")
            return
        earlier = self.adjustments.setdefault(student, [])
        if adjustment.due and any(other.due not in (None, adjustment.due) for other in earlier):
            raise _BadRow(f"an earlier row gives {self._directory.labels[student]} another due date. Delete one.")
        self._origins[student, adjustment] = origin
        earlier.append(adjustment)


def _points(cell: str, most: float) -> float | None:
    if not cell:
        return None
    points = table.number(cell)
    if points is None:
        raise _BadRow(f"the points must be a number such as 2 or -1.5, not {cell!r}")
    if abs(points) > most:
        raise _BadRow(f"{cell} points is more than the whole lab is worth")
    return round(points, 2)


def _due(cell: str) -> datetime | None:
    due = times.parse(cell) if cell else None
    if cell and not due:
        raise _BadRow(f"{cell!r} does not name exactly one day. Write the due date like 2027-03-06 17:00.")
    return due


class _Directory:
    """Finds a student by anything that the reports, the download or the class list call them."""

    def __init__(self, labels: Mapping[Student, str]) -> None:
        self.labels = labels
        self.exact, self.aliases, self.loose = (defaultdict[str, set[Student]](set) for _ in range(3))
        for student, label in labels.items():
            own = (label, student.name, student.id, student.email)
            for lookup, names in ((self.exact, own), (self.aliases, student.aliases)):
                for name in filter(None, names):
                    lookup[name].add(student)
                    self.loose[loosely(name)].add(student)
        self.loose.pop("", None)

    def matches(self, name: str) -> set[Student]:
        """A name that the gradebook shows comes before another student's alias."""
        return self.exact.get(name) or self.aliases.get(name) or self.loose.get(loosely(name), set())

    def find(self, name: str, id: str) -> Student:
        name = name or id
        if not name:
            raise _BadRow("there are marks, a comment or a due date, but no student")
        found = self.matches(name)
        if not found:
            near = difflib.get_close_matches(name, self.exact, n=1)
            raise _BadRow(f"{name!r} is not in the download" + (f"; did you mean {near[0]!r}?" if near else ""))
        if by_id := self.matches(id):
            found = found & by_id
            if not found:
                raise _BadRow(f"{name!r} and {id!r} are different students")
        if len(found) > 1:
            choices = " or ".join(sorted(repr(self.labels[student]) for student in found))
            raise _BadRow(f"{name!r} fits more than one student: write {choices}")
        return next(iter(found))
