"""Works out who was late, by how many days, and what that costs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from autograder.classroom import times
from autograder.classroom.marks.adjustments import Adjustment
from autograder.classroom.students import Download, Student
from autograder.config import Config
from autograder.errors import LabError


@dataclass(frozen=True)
class Lateness:
    days: int = 0  # Part of a day counts as a day.
    percent: float = 0.0  # The share of the score that is taken off.


def assess(
    download: Download, marks: Mapping[Student, Sequence[Adjustment]], config: Config
) -> tuple[dict[Student, Lateness], list[str]]:
    """Return the late students, and what the instructor has to be told about how the times were compared."""
    late, notes = {}, []
    for student in download.submitters:
        extension = next((mark.due for mark in marks.get(student, ()) if mark.due), None)
        due = _extended(config.due, extension, student) if extension else config.due
        if not due:
            continue
        if not student.submitted:
            notes.append(f"This {download.layout} gives no times, so nothing is taken off for lateness")
            continue
        if student.submitted.tzinfo and not due.tzinfo:
            where = f"{student.name}'s due date in the marks file" if extension else f"due in {config.path}"
            raise LabError(
                f"{where} has no time zone, so it cannot be compared with the download's times. "
                f"Add your offset from UTC, as in {due.isoformat()}-05:00."
            )
        if not student.submitted.tzinfo:
            zone = due.tzname() or "the time zone of the due date"
            notes.append(f"This {download.layout} names no time zone. Its times were taken to be in {zone}")
        if extension and not extension.tzinfo and due.tzinfo:
            notes.append(f"Extensions that name no time zone were taken to be in {due.tzname()}, as in lab.toml")
        if (days := math.ceil((_in_zone_of(due, student.submitted) - due) / timedelta(days=1))) > 0:
            late[student] = Lateness(days, min(100.0, days * config.late.percent_per_day))
    return late, list(dict.fromkeys(notes))


def _extended(due: datetime | None, extension: datetime, student: Student) -> datetime:
    if not due:
        return extension
    extension = _in_zone_of(due, extension)
    if extension < _in_zone_of(extension, due):
        raise LabError(
            f"The marks file gives {student.name} until {times.shown(extension)}, "
            f"which is before the lab is due at {times.shown(due)}."
        )
    return extension


def _in_zone_of(other: datetime, time: datetime) -> datetime:
    """Give a time that has no time zone the other's."""
    return time if time.tzinfo else time.replace(tzinfo=other.tzinfo)
