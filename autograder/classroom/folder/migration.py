"""Opens an output folder of format 1, which versions 0.1 and 0.2 wrote. No other module knows that format.

Those versions kept neither the downloads nor the other inputs. So the folder keeps its students' folders, its id and
its totals, and its first run must be given enough to lose nothing that the last one had.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from autograder.classroom import table
from autograder.classroom.folder.state import SavedRun, SavedTotal, State
from autograder.classroom.marks.records import ClassMarks, StudentMarks
from autograder.classroom.students import IN_GROUP, Student, first_few
from autograder.config import Config
from autograder.errors import LabError

NOT_PARTS = ("student", "id", "total", "comment", "flags", "email", "submitted", "folder", "days late")


class _Format(msgspec.Struct):
    format: int


class _Standing(msgspec.Struct):
    label: str
    total: float | None
    figures: dict[str, float | None]
    work: str = ""
    worth: dict[str, float] = {}
    waived: tuple[str, ...] = ()
    faulty: bool = False


class _Register(msgspec.Struct):
    format: Literal[1]
    folders: dict[str, str] = {}
    written: dict[str, str] = {}
    standings: dict[str, _Standing] | None = None  # Version 0.1 kept its totals only in gradebook.csv.
    class_id: str = ""


def from_format_1(data: bytes, gradebook: Path) -> State | None:
    """Return the state for this register, or None if it has another format."""
    if msgspec.json.decode(data, type=_Format).format != 1:
        return None
    old = msgspec.json.decode(data, type=_Register)
    old.folders = {_key(key): name for key, name in old.folders.items()}
    old.standings = {_key(key): standing for key, standing in (old.standings or {}).items()}
    rows = _rows(gradebook) if gradebook.exists() else {}
    own_rows = {key: rows[folder] for key, name in old.folders.items() if (folder := f"students/{name}") in rows}
    standings = old.standings or {key: _standing(row) for key, row in own_rows.items()}
    if not standings:  # With no record of the last run, every student may have been in it.
        standings = {key: _Standing(name, None, {}) for key, name in old.folders.items()}
    worth = next((standing.worth for standing in standings.values()), {})
    totals = {key: _total(each, key in old.folders, own_rows.get(key, {})) for key, each in standings.items()}
    run = SavedRun(totals, worth=worth, inputs_unknown=True)
    written = {name: hash for name, hash in old.written.items() if (gradebook.parent / name).exists()}
    state = State(folders=old.folders, written=written, last_run=run)
    return replace(state, class_id=old.class_id or state.class_id)


def _key(old: str) -> str:
    """In format 1, the key of a group's member began with the group's."""
    return re.sub(r".*/(?=list:)", IN_GROUP, old, count=1)


def _rows(path: Path) -> dict[str, dict[str, str]]:
    gradebook = table.from_headings(table.readings(path), lambda cells: {"student", "total", "folder"} <= set(cells))
    (_, headings), *rows = gradebook.rows if gradebook else [(0, [])]
    records = (dict.fromkeys(headings, "") | dict(zip(headings, cells, strict=False)) for _, cells in rows)
    return {record["folder"]: record for record in records}


def _standing(row: Mapping[str, str]) -> _Standing:
    figures: dict[str, float | None] = {name: table.number(row[name]) or 0 for name in row if name not in NOT_PARTS}
    total = table.number(row["total"])
    return _Standing(table.unescape_formulas(row["student"]), total, figures, faulty=total is None)


def _total(old: _Standing, has_work: bool, row: Mapping[str, str]) -> SavedTotal:
    earned = sum(figure or 0 for name, figure in old.figures.items() if name not in ("adjustment", "late penalty"))
    so_far = max(0, earned + (old.figures.get("adjustment") or 0) - (old.figures.get("late penalty") or 0))
    scored = has_work and not old.faulty
    return SavedTotal(
        old.label,
        old.total,
        old.figures,
        so_far=round(so_far, 2) if scored else old.total,
        uploaded=old.total,
        from_checks=round(earned, 2) if scored else None,
        attempt=int(has_work),
        attempts=int(has_work),
        waived=old.waived,
        has_comment=bool(row.get("comment")),
        days_late=int(table.number(row["days late"]) or 0) if row.get("submitted") and "days late" in row else None,
    )


def require_students(state: State, gradebook: Path, with_work: Sequence[Student]) -> None:
    """Stop the first run in a migrated folder if it lacks work that the last run had."""
    keys = {student.key for student in with_work}
    if lost := [old.label for key, old in state.last_run.totals.items() if old.attempt and key not in keys]:
        _stop(state, gradebook, f"the work of {first_few(lost)} (the download, and --roster if they are in groups)")


def require_other_inputs(
    state: State, gradebook: Path, marks: ClassMarks, days_late: Mapping[str, int], config: Config
) -> None:
    """Stop the first run in a migrated folder if it lacks marks, settings or a class list that the last run had."""
    totals = state.last_run.totals
    if not state.settings and _had_own_settings(state.last_run, config):
        _stop(state, gradebook, "its settings (--config)")
    if not state.class_list and "upload/grades.csv" in state.written:
        _stop(state, gradebook, "its class list (--roster)")
    by_key = defaultdict(StudentMarks, {student.key: own for student, own in marks.students.items()})
    if lost := [
        old.label for key, old in totals.items() if _marks_lost(old, by_key[key], days_late.get(key, 0), config)
    ]:
        _stop(state, gradebook, f"the marks of {first_few(lost)} (each --adjust file, as it was then)")


def _had_own_settings(run: SavedRun, default: Config) -> bool:
    worth = default.settings.points | default.manual
    figures = (pair for old in run.totals.values() for pair in old.figures.items() if pair[0] != "adjustment")
    more_than_worth = any((figure or 0) > worth.get(name, 0) for name, figure in figures)  # Any late penalty is, too.
    return more_than_worth or run.worth not in ({}, worth) or any(old.waived for old in run.totals.values())


def _marks_lost(old: SavedTotal, marks: StudentMarks, days_late: int, config: Config) -> bool:
    if marks.final is not None or not old.attempt:
        return old.total is not None and not marks.marks
    unmarked = any(old.figures.get(part) is not None and part not in marks.manual for part in config.manual)
    other_points = (old.figures.get("adjustment") or 0) not in (0, marks.adjustment)
    no_extension = old.days_late is not None and days_late > old.days_late and not marks.due
    return unmarked or other_points or no_extension or (old.has_comment and not marks.comments)


def _stop(state: State, gradebook: Path, missing: str) -> None:
    if state.last_run.inputs_unknown:
        raise LabError(
            f"An earlier version graded the class in {gradebook.parent} and did not keep its inputs, so give them once "
            f"more. This run lacks {missing}. To go on all the same, add --forget {gradebook}."
        )
