"""The CSV files: gradebook.csv and changes.csv for a spreadsheet, and canvas.csv for Canvas to import."""

from collections import defaultdict
from collections.abc import Sequence

from autograder.classroom import flags, times
from autograder.classroom.folder.changes import Change
from autograder.classroom.marks import as_graded, marks_file
from autograder.classroom.marks.records import Kind
from autograder.classroom.table import as_csv, escape_formulas
from autograder.classroom.totals.grades import Grade, points
from autograder.config import Config

FOR_EXCEL = "utf-8-sig"  # Excel needs the byte-order mark for accents.


def for_spreadsheet(grades: Sequence[Grade], config: Config) -> bytes:
    parts = list(config.settings.points)
    header = ["student", "id", "total", *parts, *map(marks_file.heading, config.manual), "adjustment", "comment"]
    header += ["flags", "email", "submitted", "folder", "days late", "late penalty", as_graded.HEADING]
    return as_csv([header, *(_row(grade, parts) for grade in grades)]).encode(FOR_EXCEL)


def of_changes(changes: Sequence[Change]) -> bytes:
    rows = [
        (escape_formulas(change.student), change.before, change.after, escape_formulas(change.why))
        for change in changes
    ]
    return as_csv([Change._fields, *rows]).encode(FOR_EXCEL)


def for_canvas(grades: Sequence[Grade], title: str) -> tuple[bytes, list[str]]:
    """Return the file, and the students who have a total but cannot be given a row.

    A student with no total gets no row, because Canvas would erase their grade for an empty cell.
    """
    by_id = defaultdict(list)  # The members of a group share one id if the class list does not give theirs.
    for grade in grades:
        if grade.total is not None and flags.EXCUSED not in grade.flags:
            by_id[grade.student.canvas_id].append(grade)
    rows, left_out = [["Student", "ID", "Section", escape_formulas(title)]], []
    for id, sharing in by_id.items():
        if id and len({grade.total for grade in sharing}) == 1:
            rows.append([escape_formulas(sharing[0].student.name), id, "", points(sharing[0].scaled)])
        else:
            left_out += [grade.label for grade in sharing]
    return as_csv(rows).encode(), left_out


def _row(grade: Grade, parts: Sequence[str]) -> list[str]:
    student = grade.student
    scores = [grade.total, *((grade.parts or {}).get(part) for part in parts), *grade.manual.values()]
    scores.append(grade.adjustment or None)
    comment = " | ".join(grade.marks.comments)
    flagged = "; ".join(flag.name for flag in grade.flags)
    after = [comment, flagged, student.email, times.shown(grade.late.submitted), grade.folder]
    late = [grade.late.days or None, grade.late_penalty or None]
    return [
        escape_formulas(grade.label),
        escape_formulas(student.id),
        *map(points, scores),
        *map(escape_formulas, after),
        *map(points, late),
        as_graded.cell(_worked_out(grade)),
    ]


def _worked_out(grade: Grade) -> dict[str, float | None]:
    """The figures that a copy of the gradebook cannot set, and the adjustment if another file gives it."""
    figures = {"total": grade.total, **(grade.parts or {})}
    figures |= {"days late": grade.late.days or None, "late penalty": grade.late_penalty or None}
    if any(mark.points and not mark.from_gradebook for mark in grade.marks.of_kind(Kind.POINTS)):
        figures[as_graded.ADJUSTMENT] = grade.adjustment
    return figures
