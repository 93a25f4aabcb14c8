"""Reads a table from a CSV file or a workbook, however a course site, a spreadsheet or a person saved it."""

import codecs
import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import datetime, time
from pathlib import Path
from typing import Any

from autograder.classroom.students import one_line
from autograder.errors import LabError
from autograder.grading.archive import MEGABYTE, UNREADABLE
from autograder.harness.text import printable

MAX_BYTES = 16 * MEGABYTE
MAX_UNPACKED_BYTES = 64 * MEGABYTE
MAX_CELLS = 2_000_000
MAX_TITLE_ROWS = 100  # The headings are looked for among this many rows.
SEPARATORS = "\t;|,"  # The comma comes last because it may be a decimal comma.
CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")  # UTF-16 and binary files have these, and may pass for UTF-8.
NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
# This finds where a spreadsheet would begin a formula. In much of Europe it also begins a new cell at a semicolon.
CELL_START, BEFORE_FORMULA = r"(?:^|(?<=;))", r'(?=[\s"]*[=+\-@])'
FORMULA = re.compile(CELL_START + BEFORE_FORMULA)


@dataclass(frozen=True)
class Table:
    path: Path
    rows: list[tuple[int, list[str]]]  # The rows that are not empty, with their numbers as a spreadsheet shows them.
    separator: str = ","
    encoding: str = "utf-8-sig"
    sheet: str = ""  # The worksheet's name, if the table is from a workbook.
    broken_row: int = 0  # The first row whose quotes do not pair up.

    @property
    def encoding_is_guess(self) -> bool:
        return not self.encoding.startswith(("utf", "ascii")) and not all(map(str.isascii, self._words()))

    def _words(self) -> Iterator[str]:
        return (word for _, cells in self.rows for cell in cells for word in cell.split())

    def doubtful_word(self) -> str:
        """Return a word in Latin letters that would read otherwise in Windows-1252, if the encoding was guessed.

        A few names are too little to tell the older encodings apart, and that one is by far the most common.
        """
        latin = (word for word in self._words() if re.search("[a-zA-Z]", word)) if self.encoding_is_guess else ()
        return next((word for word in latin if word.encode(self.encoding).decode("cp1252", "replace") != word), "")

    def error(self, row: int, problem: str) -> LabError:
        return LabError(f"{self.path}, row {row}: {problem}")

    def too_wide(self, row: int) -> LabError:
        if self.sheet:
            return self.error(row, "a cell is filled in a column that has no heading")
        return self.error(row, f'put "quotes" round the cell that holds {self.separator!r}')

    def checked(self) -> "Table":
        if self.broken_row:
            raise self.error(self.broken_row, "a quoted cell does not end where it should")
        return self


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise LabError(f"{path}: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise LabError(f"{path}: this is larger than {MAX_BYTES // MEGABYTE} MB, which is the limit for a table")
    return data


def readings(path: Path) -> list[Table]:
    """Return the tables that a file may be: one for each visible worksheet, or one for each separator."""
    data = read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        return _worksheets(path, data)
    encoding = _encoding(data)
    if not encoding:
        raise _not_a_table(path)
    text = data.decode(encoding)
    return [_split(Table(path, [], separator, encoding.lower()), text) for separator in SEPARATORS]


def _encoding(data: bytes) -> str | None:
    """Nearly every table is UTF-8, and loading chardet takes longer than reading one."""
    with suppress(UnicodeDecodeError):
        if not CONTROL.search(data.decode()):
            return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    import chardet

    return chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True, no_match_encoding=None)["encoding"]


def from_headings(tables: Iterable[Table], score: Callable[[list[str]], int]) -> Table | None:
    """Return the table from its headings down. They are the first row with the highest score above 0."""
    found = []
    for table in tables:
        scores = [score(cells) for _, cells in table.rows[:MAX_TITLE_ROWS]]
        if best := max(scores, default=0):
            found.append((best, replace(table, rows=table.rows[scores.index(best) :])))
    highest = max((best for best, _ in found), default=0)
    winners = [table for best, table in found if best == highest]
    if len(sheets := [repr(table.sheet) for table in winners if table.sheet]) > 1:
        raise LabError(f"{winners[0].path}: the sheets {' and '.join(sheets)} have the same headings. Keep only one.")
    return winners[0].checked() if winners else None


def columns(cells: list[str], headings: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Return the place of each column that is there. headings lists what each may be called, the best first."""
    places = {letters_and_digits(cell): place for place, cell in enumerate(cells)}
    found = {name: [places[word] for word in words if word in places] for name, words in headings.items()}
    return {name: matches[0] for name, matches in found.items() if matches}


def number(cell: str) -> float | None:
    """Return the number in a cell such as +2, -1,5 or (3), or None if it holds none."""
    text = re.sub(r"^\((.+)\)$", r"-\1", re.sub("[−–]", "-", re.sub(r"^'|(?<!\d)\s", "", cell.strip())))
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def letters_and_digits(text: str) -> str:
    """Drop case, spaces, punctuation, and the leading zeros that a spreadsheet drops."""
    letters = unicodedata.normalize("NFKC", text).casefold()
    return "".join(letter for letter in letters if unicodedata.category(letter)[0] in "LMN").lstrip("0")


def normal_width(cell: str) -> str:
    """Replace full-width letters, digits and brackets with the usual ones, and tidy the spaces."""
    return one_line(unicodedata.normalize("NFKC", cell))


def escape_formulas(text: str) -> str:
    """Return text for one cell, in which a spreadsheet will find no formula."""
    return FORMULA.sub("'", printable(" ".join(text.split())))


def unescape_formulas(cell: str) -> str:
    """Take out the apostrophes that escape_formulas puts in."""
    return re.sub(f"{CELL_START}'{BEFORE_FORMULA}", "", cell)


def as_csv(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def _not_a_table(path: Path) -> LabError:
    return LabError(f"{path}: this is not a CSV file or an .xlsx workbook. Save it as one of those.")


def _split(table: Table, text: str) -> Table:
    # People type spaces outside a quoted cell. Any other spaces belong to the cell.
    spaced = f'{table.separator} "' in text

    def rows(strict: bool) -> Iterator[list[str]]:
        lines = (re.sub(r'" +$', '"', line) for line in io.StringIO(text, newline=None))
        return csv.reader(lines, delimiter=table.separator, skipinitialspace=spaced, strict=strict)

    filled: list[tuple[int, list[str]]] = []
    with suppress(csv.Error):  # The strict reading below fails too, and records the row.
        filled.extend(_filled(table.path, rows(strict=False)))
    good_rows = 0
    try:
        for _ in rows(strict=True):
            good_rows += 1
    except csv.Error:
        return replace(table, rows=filled, broken_row=good_rows + 1)
    return replace(table, rows=filled)


def _filled(path: Path, rows: Iterable[list[str]]) -> Iterator[tuple[int, list[str]]]:
    count = 0
    for row, cells in enumerate(rows, 1):
        if (count := count + max(len(cells), 1)) > MAX_CELLS:
            raise LabError(f"{path}: this has more than {MAX_CELLS:,} cells, which is the limit for a table")
        if "".join(cells).strip() not in ("", "```", "```csv"):  # Pasted text may keep its code fence.
            yield row, cells


def _worksheets(path: Path, data: bytes) -> list[Table]:
    import openpyxl  # Importing it takes a large share of a rerun's time, so it waits until it is needed.

    def workbook(*, values: bool) -> closing[Any]:
        return closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values))

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as opened:
            if sum(info.file_size for info in opened.infolist()) > MAX_UNPACKED_BYTES:
                raise LabError(f"{path}: this workbook unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl warns about formatting that it does not read.
            with workbook(values=True) as values, workbook(values=False) as formulas:
                return [
                    Table(path, list(_filled(path, _sheet_rows(path, sheet, formulas[sheet.title]))), sheet=sheet.title)
                    for sheet in values.worksheets
                    if sheet.sheet_state == "visible"
                ]
    except (*UNREADABLE, KeyError, SyntaxError, TypeError) as error:
        raise _not_a_table(path) from error


def _sheet_rows(path: Path, values: Any, formulas: Any) -> Iterator[list[str]]:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # Some programs state a wrong size, which would cut the table short.
    for cells, sources in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
        for cell, source in zip(cells, sources, strict=True):
            if source.data_type == "f" and cell.value is None and cell.data_type == "n":
                raise LabError(f"{path}: the formula in {source.coordinate} has no value. Open the file and save it.")
        yield [_cell_text(cell.value, cell.number_format or "") for cell in cells]


def _cell_text(value: object, number_format: str) -> str:
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() and "h" not in number_format.lower() else value)
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        if "%" in number_format:
            return f"{value * 100:.15g}%"
        return f"{value:.15g}".zfill(len(number_format) if set(number_format) == {"0"} else 0)
    return "" if value is None else str(value)
