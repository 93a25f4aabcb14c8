"""The grades as CSV: gradebook.csv for a spreadsheet, and canvas.csv for Canvas to import."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from autograder.classroom.grades import Grade, points
from autograder.harness.contract import PARTS
from autograder.harness.text import printable

CANVAS_ASSIGNMENT = "k-means lab"

# Where a spreadsheet would begin a formula. In much of Europe it also begins a new cell at a semicolon.
FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[=+\-@])")


def for_spreadsheet(grades: Sequence[Grade]) -> bytes:
    header = [
        "student",
        "id",
        "total",
        *PARTS,
        "adjustment",
        "comment",
        "flags",
        "email",
        "submitted",
        "folder",
    ]
    return _csv([header, *map(_row, grades)]).encode("utf-8-sig")  # Without the mark, Excel garbles accents.


def for_canvas(grades: Sequence[Grade]) -> bytes:
    rows = [[_text(grade.student.name), grade.student.id, "", points(grade.total)] for grade in grades]
    return _csv([["Student", "ID", "Section", CANVAS_ASSIGNMENT], *rows]).encode()


def _row(grade: Grade) -> list[str]:
    student = grade.student
    scores = [grade.total, *((grade.parts or {}).get(part) for part in PARTS), grade.adjustment or None]
    comment = " | ".join(adjustment.comment for adjustment in grade.adjustments if adjustment.comment)
    after = [comment, "; ".join(grade.flags), student.email, student.submitted, grade.folder]
    return [_text(grade.label), _text(student.id), *map(points, scores), *map(_text, after)]


def _text(text: str) -> str:
    return FORMULA.sub("'", printable(" ".join(text.split())))


def _csv(rows: Iterable[Sequence[str]]) -> str:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()
