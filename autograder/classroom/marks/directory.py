"""Finds the student whom a row of a marks file is about."""

import difflib
from collections import defaultdict
from collections.abc import Mapping, Sequence

from autograder.classroom.students import Student
from autograder.classroom.table import letters_and_digits


class NoSuchStudent(ValueError):
    pass


class Directory:
    """Knows each student by anything that the reports, the download or the class list call them."""

    def __init__(self, labels: Mapping[Student, str]) -> None:
        self._labels = labels
        self._exact, self._aliases, self._loose = (defaultdict[str, set[Student]](set) for _ in range(3))
        for student, label in labels.items():
            own = (label, student.name, student.id, student.email)
            for lookup, names in ((self._exact, own), (self._aliases, student.aliases)):
                for name in filter(None, names):
                    lookup[name].add(student)
                    self._loose[letters_and_digits(name)].add(student)
        self._loose.pop("", None)

    def matches(self, name: str) -> set[Student]:
        """A name that the gradebook shows comes before another student's alias."""
        return self._exact.get(name) or self._aliases.get(name) or self._loose.get(letters_and_digits(name), set())

    def find(self, name: str, ids: Sequence[str]) -> Student:
        """An id or an email address decides, and a name is enough only if none of them disagrees with it."""
        given = list(filter(None, [name, *ids]))
        if not given:
            raise ValueError("there are marks, a comment or a date, but no student")
        known = [each for each in given if self.matches(each)]
        if not known:
            near = difflib.get_close_matches(given[0], self._exact, n=1)
            raise NoSuchStudent(f"{given[0]!r} is not in the class" + (f"; did you mean {near[0]!r}?" if near else "."))
        found = set.intersection(*map(self.matches, known))
        if not found:
            raise ValueError(f"{' and '.join(map(repr, known))} are different students")
        if len(found) > 1:
            choices = " or ".join(sorted(repr(self._labels[student]) for student in found))
            raise ValueError(f"{known[0]!r} fits more than one student: write {choices}")
        [student] = found
        for id in ids if not set(ids) & set(known) else ():
            if id and (own := student.email if "@" in id else student.id):
                raise ValueError(f"the class's {name!r} is {own!r}, not {id!r}. Correct the cell, or delete the row.")
        return student
