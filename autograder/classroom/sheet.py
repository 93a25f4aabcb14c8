"""Reads a table of student, points and comment, however a spreadsheet or a person wrote it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import charset_normalizer

from autograder.errors import LabError

SEPARATORS = "\t;|,"  # The comma comes last, as it may be a decimal one.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")

# The headings that each column may have, best first. A copy of gradebook.csv has the right ones too.
HEADINGS = {
    "student": ("student", "studentname", "name", "fullname", "email", "id", "sid", "studentid"),
    "points": ("points", "adjustment", "point", "pts", "marks"),
    "comment": ("comment", "comments", "note", "notes", "reason"),
    "id": ("id", "sid", "studentid", "email"),
}


class _Layout(NamedTuple):
    separator: str
    skip: int  # The rows down to and with the headings.
    columns: dict[str, int]
    width: int


def rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows below the headings, with their numbers as a spreadsheet shows them."""
    text, row = _text(path), 0
    try:
        separator, skip, columns, width = _layout(path, text)
        for row, cells in enumerate(_table(text, separator, strict=True), 1):
            if row <= skip or _columns(cells) == columns:
                continue
            if any(cells[width:]):  # Typed by hand. "1,5" may be one cell or two; a comment is just text.
                if columns.get("comment") != width - 1 or cells[width - 1].strip().isdigit():
                    raise LabError(f'{path}, row {row}: put "quotes" round the cell that holds {separator!r}')
                cells[width - 1] = f"{separator} ".join(filter(None, cells[width - 1 :]))
            cells += [""] * width
            yield row, {name: cells[place].strip() for name, place in columns.items()}
    except csv.Error as error:
        raise LabError(f"{path}, row {row + 1}: a quoted cell does not end where it should") from error


def number(cell: str) -> float | None:
    """The number in a cell, such as +2, -1,5 or (3). An empty cell is 0."""
    text = re.sub(r"^\((.+)\)$", r"-\1", re.sub("[−–]", "-", re.sub(r"^'|(?<!\d)\s", "", cell.strip()))) or "0"
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def loosely(text: str) -> str:
    """Without case, spaces, punctuation, or the leading zeros that a spreadsheet drops."""
    letters = unicodedata.normalize("NFKC", text).casefold()
    return "".join(letter for letter in letters if unicodedata.category(letter)[0] in "LMN").lstrip("0")


def _text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise LabError(f"{path}: {error.strerror}") from error
    text = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=10).best()
    if text is None or "\0" in str(text) or data.startswith(b"PK\x03\x04"):
        raise LabError(f"{path}: this is not a CSV file. Save it as CSV UTF-8.")
    return str(text)


def _table(text: str, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text, newline=None))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _layout(path: Path, text: str) -> _Layout:
    for separator in SEPARATORS:
        for row, cells in enumerate(_table(text, separator), 1):
            if {"student", "points"} <= (columns := _columns(cells)).keys():
                return _Layout(separator, row, columns, len(cells))
    for separator in SEPARATORS:
        first = next((cells for cells in _table(text, separator) if "".join(cells).strip()), ["", ""])
        if len(first) > 1 and number(first[1]) is not None:
            return _Layout(separator, 0, {"student": 0, "points": 1, "comment": 2}, 3)
    raise LabError(f"{path}: the first row should be the headings student, points and comment")


def _columns(cells: list[str]) -> dict[str, int]:
    places = {loosely(cell): place for place, cell in enumerate(cells)}
    found = {name: [places[word] for word in words if word in places] for name, words in HEADINGS.items()}
    return {name: matches[0] for name, matches in found.items() if matches}
