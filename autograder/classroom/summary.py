"""What a class run says when it ends: how it went, what changed, and what to look at."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from autograder.classroom import flags
from autograder.classroom.folder import changes
from autograder.classroom.folder.output import GRADEBOOK, INDEX, MARKING, STUDENTS
from autograder.classroom.folder.state import SavedRun
from autograder.classroom.pages import overview
from autograder.classroom.students import Stray, first_few
from autograder.classroom.totals.grades import Grade, counted, full_marks, max_total, points
from autograder.config import Config

MAX_CHANGES = 20
COUNTED_TWICE = "The checks now give more to these students, who also have points by hand. See that none count twice"
HELD_DOWN = "The checks now give these students more than the task points that were set by hand, which still count"
ABOVE_MAXIMUM = "Points given by hand take these students above what the lab is worth"
NOT_MARKED = f"These students have no total and are left out of the upload files until they are marked in {MARKING}"


def results(grades: Sequence[Grade], strays: Sequence[Stray], config: Config) -> Iterator[str]:
    if totals := [grade.so_far for grade in grades if grade.so_far is not None]:
        so_far = " so far" * any(grade.unmarked for grade in grades)
        middle = f"{points(statistics.median(totals))} of {points(full_marks(config))}{so_far}"
        scaled = f" The files to upload are scaled to {points(config.out_of)}." if config.out_of else ""
        yield f"Graded {counted(len(totals), 'student')}. The median is {middle}.{scaled}"
    flagged = overview.by_flag(grades)
    for flag, its_grades in flagged.items():
        yield f"  {flag.name}: {first_few([grade.label for grade in its_grades])}"
    if strays:
        yield f"  not graded: {first_few([f'{stray.name} {stray.reason}' for stray in strays])}"
    if flags.GRADER_FAULT in flagged:
        yield "A grader fault leaves the score empty. Run the same command again to retry."


def warnings(grades: Sequence[Grade], before: SavedRun, after: SavedRun, config: Config) -> dict[str, list[str]]:
    """Return the warnings about totals, each with the students whom it concerns."""
    most = max_total(config)
    found = {
        NOT_MARKED: [grade.label for grade in grades if grade.unmarked],
        COUNTED_TWICE: changes.maybe_counted_twice(before, after),
        HELD_DOWN: changes.held_down(before, after, config.settings.points),
        ABOVE_MAXIMUM: [grade.label for grade in grades if grade.adjustment > 0 and (grade.total or 0) > most],
    }
    return {warning: labels for warning, labels in found.items() if labels}


def of_warnings(found: Mapping[str, Sequence[str]]) -> list[str]:
    return [f"{warning}: {first_few(who)}." if who else f"{warning}." for warning, who in found.items()]


def of_changes(changed: Sequence[changes.Change], path: Path) -> Iterator[str]:
    if changed:
        yield f"{counted(len(changed), 'total')} changed since the last run, as {path} lists:"
        for change in changed[:MAX_CHANGES]:
            yield f"  {change.student}: {change.before or 'none'} -> {change.after or 'none'} ({change.why})"
        if changed[MAX_CHANGES:]:
            yield f"  and {len(changed) - MAX_CHANGES} more"
    elif path.exists():
        yield f"No total changed. {path} still lists the last changes."


def where_to_look(out: Path) -> list[str]:
    places = {"Gradebook:": GRADEBOOK, "Feedback:": STUDENTS, "Marking:": MARKING, "Report:": INDEX}
    return ["", *(f"{what:12}{out / name}" for what, name in places.items())]
