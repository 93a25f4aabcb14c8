"""Finds the columns of one marks file. No column of numbers is passed over."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.classroom import table
from autograder.classroom.marks import as_graded
from autograder.classroom.table import Table, letters_and_digits
from autograder.errors import LabError

# The headings that each column may have, the best first. A copy of gradebook.csv has the right ones too.
HEADINGS = {
    "student": ("student", "studentname", "name", "fullname", "email", "id", "sid", "studentid"),
    "points": ("points", "adjustment", "point", "pts", "marks"),
    "comment": ("comment", "comments", "note", "notes", "reason"),
    "due": ("due", "duedate"),
    "id": ("id", "sid", "studentid"),
    "email": ("email",),
    "final": ("final",),
    "submitted": ("submitted",),
    "task": ("task",),
    "task points": ("taskpoints",),
    "dealt with": ("dealtwith",),
    "marker": ("marker",),
    as_graded.HEADING: ("asgraded",),
    # The marking page fills these in.
    "marked work": ("markedwork",),
    "replaces": ("replaces",),
    "saved from": ("savedfrom",),
}
# A row of headings has student, and one of these or a manual part.
GIVING = {"points", "comment", "due", "final", "submitted", "task points", "dealt with"}
# The marking page writes these after the student, their id and the manual parts.
SAVED_BY_THE_PAGE = (
    *("points", "task", "task points", "comment", "dealt with"),
    *("marker", "marked work", "replaces", "saved from"),
)
# These columns may hold numbers that are not marks.
ABOUT_THE_STUDENT = (*HEADINGS["student"], "section", "group", "username")
# A copy of gradebook.csv has these, which a run works out and does not read.
WORKED_OUT = ("total", "flags", "submitted", "folder", "dayslate", "latepenalty")
SAVED_FROM = re.compile(r"browser (\w+) save (\d{1,9})")
OUT_OF = re.compile(r"\s*(/|out of).*|\s*(%|points?|pts?)$", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    number: int
    cells: dict[str, str]  # By the names in HEADINGS.
    manual: dict[str, str]  # By manual part. Empty cells are left out.
    browser: str  # The browser in which the marking page saved this row, if it did.
    save: int  # That browser's saves are numbered from 1.

    @property
    def replaces(self) -> list[str]:
        """The ids of the marks that the marker saw and changed."""
        return [id.strip() for id in self.cells["replaces"].split(";") if id.strip()]


def heading(part: str) -> str:
    """Return a manual part's heading. A part called "comment" must not be taken for the comments."""
    return f"{part} mark" if any(letters_and_digits(part) in words for words in HEADINGS.values()) else part


class MarksFile:
    def __init__(self, path: Path, manual: Collection[str], checked: Collection[str]) -> None:
        """manual and checked are the parts that people mark and those that the checks score."""
        self._parts = {letters_and_digits(name): part for part in manual for name in (part, f"{part} mark")}
        self.table = self._with_headings(path)
        (_, self._headings), *rows = self.table.rows
        self._words = list(map(letters_and_digits, self._headings))
        self._rows = [
            (number, [cell.strip() for cell in cells] + [""] * len(self._words))
            for number, cells in rows
            if any(cell != word for cell, word in zip(map(letters_and_digits, cells), self._words, strict=False))
        ]
        self._manual = {self._parts[word]: place for place, word in enumerate(self._words) if self._is_manual(place)}
        others = ["" if place in self._manual.values() else word for place, word in enumerate(self._words)]
        self._columns = table.columns(others, HEADINGS)
        if "student" not in self._columns:
            raise LabError(f"{path}: there is no column headed student")
        if "task points" not in self._columns:
            self._columns.pop("task", None)
        self.has_adjustment = "adjustment" in self._words
        self.is_gradebook = self.has_adjustment and "total" in self._words
        if self.is_gradebook:  # Its times are those of the work as it was then, and would outlast a resubmission.
            self._columns.pop("submitted", None)
            self._refuse_edited_figures(checked)
        self.unread = self._unread(checked)  # The headings of the columns of text that mean nothing here.
        self.rows = list(self._read_rows())

    def _is_headings(self, cells: list[str]) -> bool:
        columns = table.columns(cells, HEADINGS)
        gives = columns.keys() & GIVING or self._parts.keys() & map(letters_and_digits, cells)
        return "student" in columns and bool(gives)

    def _with_headings(self, path: Path) -> Table:
        """Return the table with its headings first. A file without any is read as student, points and comment."""
        readings = table.readings(path)
        if found := table.from_headings(readings, self._is_headings):
            return found
        filled = [reading for reading in readings if reading.rows]
        for reading in filled or readings:
            first = reading.rows[0][1] if reading.rows else ["", ""]
            if len(first) > 1 and table.number(first[1].strip() or "0") is not None:
                if second := next((number for number, cells in reading.rows if any(map(_is_mark, cells[2:3]))), 0):
                    raise reading.error(second, "there are two numbers. Add a row of headings that says what each is.")
                return replace(reading, rows=[(0, ["student", "points", "comment"]), *reading.rows]).checked()
        wanted = ", ".join(["student", *map(heading, dict.fromkeys(self._parts.values())), "points"])
        raise LabError(f"{path}: the first row should be the headings {wanted} and comment")

    def _filled(self, place: int) -> list[tuple[int, str]]:
        return [(number, cells[place]) for number, cells in self._rows if cells[place]]

    def _is_manual(self, place: int) -> bool:
        word = self._words[place]
        if word not in self._parts:
            return False
        part = self._parts[word]
        if word == letters_and_digits(heading(part)):
            return bool(self._filled(place))
        # The part's bare name has another meaning too, so its cells decide.
        return letters_and_digits(heading(part)) not in self._words and any(
            _is_mark(cell) for _, cell in self._filled(place)
        )

    def _refuse_edited_figures(self, checked: Collection[str]) -> None:
        """A figure that a run works out is not read, so a change to it would be lost."""
        place = self._columns.get(as_graded.HEADING)
        for number, cells in self._rows:
            row = {word: table.number(cell) for word, cell in zip(self._words, cells, strict=False)}
            marks = [table.number(cells[each]) for each in self._manual.values()]
            if place is not None and cells[place] and (word := as_graded.edited(cells[place], row, checked, marks)):
                raise self.table.error(
                    number,
                    f"{self._headings[self._words.index(word)].strip()} has been changed, but a run works that column "
                    f"out and does not read it. Put back what is under {as_graded.HEADING}. Then use adjustment, or a "
                    "marks file with task points, final or due.",
                )

    def _unread(self, checked: Collection[str]) -> list[str]:
        in_the_gradebook = (*map(letters_and_digits, checked), *WORKED_OUT)
        known = ABOUT_THE_STUDENT + in_the_gradebook * self.is_gradebook
        used, unread = {*self._columns.values(), *self._manual.values()}, []
        for place, name in enumerate(self._headings):
            row_numbers = not self._words[place] and place < self._columns["student"]
            if place in used or self._words[place] in known or row_numbers or not self._filled(place):
                continue
            if number := next((number for number, cell in self._filled(place) if _is_mark(cell)), 0):
                column = f"the column {name.strip()!r}" if name.strip() else "a column with no heading"
                allowed = " or ".join(["points", *map(heading, dict.fromkeys(self._parts.values()))])
                raise self.table.error(
                    number,
                    f"{column} holds numbers that would not be counted. There may be one column each for {allowed}. "
                    "Rename it, add it to [manual] in lab.toml, or delete it.",
                )
            unread.append(name.strip())
        return unread

    def _read_rows(self) -> Iterator[Row]:
        width = len(self._words)
        for number, cells in self._rows:
            if any(cells[width:]):
                # A typed comment may hold the separator without quotes. A number beside it may be a mark.
                rest = list(filter(None, cells[width - 1 :]))
                if self.table.sheet or self._columns.get("comment") != width - 1 or any(map(_is_mark, rest)):
                    raise self.table.too_wide(number)
                cells = [*cells[: width - 1], f"{self.table.separator} ".join(rest)]
            named = {name: table.unescape_formulas(cells[place]) for name, place in self._columns.items()}
            manual = {part: cells[place] for part, place in self._manual.items() if cells[place]}
            saved = SAVED_FROM.fullmatch(named.get("saved from", ""))
            if not saved:
                if named.get("saved from"):
                    raise self.table.error(number, "the cell under saved from has been changed. Save the marks again.")
                self._refuse_decimal_comma(number, cells)
            named["marker"] = named.get("marker") or self.table.path.name
            browser, save = (saved[1], int(saved[2])) if saved else ("", 0)
            yield Row(number, dict.fromkeys(HEADINGS, "") | named, manual, browser, save)

    def _refuse_decimal_comma(self, number: int, cells: list[str]) -> None:
        """Typed without quotes, 1,5 is read as the number 1 and, in the next column, the text 5."""
        numeric = [*self._manual.values(), *map(self._columns.get, ("points", "final", "task points"))]
        for name in ("comment", "marker", "dealt with", "task"):
            place = self._columns.get(name, 0)
            if self.table.separator == "," and not self.table.sheet and place - 1 in numeric:
                typed = f"{cells[place - 1]},{cells[place]}"
                if re.fullmatch(r"[-+−]?\d+,\d+", typed):
                    raise self.table.error(
                        number,
                        f"{typed} would be read as {cells[place - 1]}, with {cells[place]!r} under {name}. "
                        f"If it is one number, write {typed.replace(',', '.')}.",
                    )


def _is_mark(cell: str) -> bool:
    """Whether a cell is such as 2, 2/3 or 2 points."""
    return len(cell) < 20 and table.number(OUT_OF.sub("", cell)) is not None
