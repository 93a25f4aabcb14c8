"""Finds the columns of Moodle's grading worksheet in any language, by their order and by what they hold."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime

from autograder.classroom import table
from autograder.classroom.roster import moodle_times
from autograder.classroom.table import Table, letters_and_digits, normal_width

# Moodle's identifier is "Participant 12", with the word in the user's language.
PARTICIPANT = re.compile(r"(\D+?)(\d+)")
BRACKETED = re.compile(r"(?P<before>.*?) ?\((?P<word>\D+)\)")
DUE_HEADINGS = ("duedate", "fälligkeitsdatum", "datelimite", "fechadeentrega", "uiterstedatum", "последнийсроксдачи")
YES = "yes ja oui sí si sì sim да так tak ano áno da igen kyllä evet ναι ya có כן نعم はい 是 예".split()  # noqa: SIM905, RUF001
NO = "no nein nee non não нет ні не nie ne nu nem ei nej nei hayır όχι tidak không לא لا いいえ 否 아니오".split()  # noqa: SIM905, RUF001


def _bracketed(headings: Sequence[str]) -> dict[int, re.Match[str]]:
    return {place: found for place, cell in enumerate(headings) if (found := BRACKETED.fullmatch(normal_width(cell)))}


def grade_columns(headings: Sequence[str]) -> tuple[int, int] | None:
    """Find "Grade" and "Last modified (grade)". The second repeats the first in brackets."""
    places = {letters_and_digits(heading): place for place, heading in enumerate(headings)}
    pairs = [(places.get(letters_and_digits(found["word"])), place) for place, found in _bracketed(headings).items()]
    return next(((grade, modified) for grade, modified in reversed(pairs) if grade), None)


def _beginning_alike(headings: Sequence[str], place: int) -> list[int]:
    """Return the other columns whose headings differ from this one's only within their brackets."""
    found = _bracketed(headings)
    return [other for other in found if other != place and found[other]["before"] == found[place]["before"]]


def looks_like_one(found: Table) -> bool:
    """Whether a table has Moodle's identifiers and its two times, even if its column of grades is not found."""
    (_, headings), *rows = found.rows or [(0, [])]
    words = {match and match[1] for _, cells in rows for match in [PARTICIPANT.fullmatch(cells[0])]}
    two_times = any(_beginning_alike(headings, place) for place in _bracketed(headings))
    return len(words) == 1 and None not in words and two_times


class Worksheet:
    def __init__(self, found: Table) -> None:
        (_, headings), *rows = found.rows
        self._rows, (self.grade, self.graded_at) = dict(rows), grade_columns(headings) or (0, 0)
        self._before_grade = range(1, self.grade)
        named = table.columns(headings, {"due": DUE_HEADINGS, "open": ["gradecanbechanged"]})
        self._submitted, self._due = next(iter(_beginning_alike(headings, self.graded_at)), None), named.get("due")
        after_grade = range(self.grade + 1, self.graded_at)
        answers = (place for place in after_grade if set(map(letters_and_digits, self._column(place))) <= {*YES, *NO})
        self._can_be_changed = named.get("open", next(answers, None))
        self.email = next((place for place in self._before_grade if "@" in "".join(self._column(place))), None)

    def _column(self, place: int) -> list[str]:
        return [cells[place] for cells in self._rows.values()]

    def _cell(self, row: int, place: int | None) -> str:
        return "" if place is None else normal_width(self._rows[row][place])

    @property
    def knows_locks(self) -> bool:
        return self._can_be_changed is not None

    def groups(self, names: Collection[str]) -> dict[int, str]:
        """Return each row's group, if a column holds any of these names from the download."""
        known = set(map(letters_and_digits, names)) - {""}
        counts = {
            place: len(known & set(map(letters_and_digits, self._column(place)))) for place in self._before_grade[1:]
        }
        best = max(counts, key=counts.__getitem__, default=0)
        return {row: self._cell(row, best) for row in self._rows} if counts.get(best) else {}

    def is_locked(self, row: int) -> bool:
        return letters_and_digits(self._cell(row, self._can_be_changed)) in NO

    def submitted(self, row: int) -> datetime | None:
        return moodle_times.read(self._cell(row, self._submitted))

    def says_late(self, row: int) -> bool:
        return any(re.search(r"\d \w+ late\b", self._cell(row, place)) for place in self._before_grade)

    def due(self, row: int) -> datetime | None:
        """Return the student's own due date: an extension, which their status gives, or else that of their row."""
        statuses = (self._cell(row, place) for place in self._before_grade)
        pieces = [piece for status in statuses for piece in status.split(" - ")[1:]]
        return max(filter(None, map(moodle_times.read, [*pieces, self._cell(row, self._due)])), default=None)
