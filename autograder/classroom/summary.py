"""What a class run says when it ends: how it went, and which file to upload where."""

import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.classroom import flags
from autograder.classroom.folder.changes import Change
from autograder.classroom.folder.output import CANVAS, FEEDBACK_ZIP, GRADES
from autograder.classroom.pages import overview
from autograder.classroom.pages.tally import Tally
from autograder.classroom.students import Download, Site, first_few
from autograder.classroom.totals.grades import counted, points
from autograder.classroom.upload.grade_column import GradeColumn

MAX_CHANGES = 20

IMPORT_GRADES = {
    Site.CANVAS: "In Canvas, open Grades and choose Import.",
    Site.MOODLE: "In Moodle, open the submissions and choose Upload grading worksheet. Do this first.",
    Site.BLACKBOARD: "In Blackboard, open the Grade Center and choose Work Offline, then Upload.",
    Site.BRIGHTSPACE: "In Brightspace, open Grades and choose Import.",
}
UPLOAD_FEEDBACK = {
    Site.CANVAS: "In Canvas, open the assignment and choose Re-Upload Submissions.",
    Site.MOODLE: "In Moodle, open the submissions and choose Upload multiple feedback files in a zip.",
}


def results(tally: Tally, download: Download) -> Iterator[str]:
    if totals := tally.totals:
        middle = f"{points(statistics.median(totals))} of {points(tally.max_score)}"
        yield f"Graded {counted(len(totals), 'student')}. The median is {middle}{' so far' * bool(tally.unmarked)}."
    flagged = overview.by_flag(tally.grades)
    for flag, grades in flagged.items():
        yield f"  {flag.name}: {first_few([grade.label for grade in grades])}"
    if download.strays:
        yield f"  not graded: {first_few([f'{stray.name} {stray.reason}' for stray in download.strays])}"
    if flags.GRADER_FAULT in flagged:
        yield "A grader fault leaves the score empty. Run the same command again to retry."


def upload_steps(out: Path, column: GradeColumn | None, has_canvas: bool, feedback_site: Site | None) -> Iterator[str]:
    if column:
        where = IMPORT_GRADES[column.site] if column.site else "This is your own list, for your records."
        yield from (f"  {out / GRADES}", f'      {where} The totals are under "{column.heading}".')
    if has_canvas:
        yield from (f"  {out / CANVAS}", f"      {IMPORT_GRADES[Site.CANVAS]}")
    by_student = "It holds a page for each student, under their name. Give each student only their own."
    yield from (f"  {out / FEEDBACK_ZIP}", f"      {UPLOAD_FEEDBACK[feedback_site] if feedback_site else by_student}")
    if not has_canvas and not (column and column.site):
        yield "  For a file of grades that your course site imports, pass its gradebook export with --roster."


def of_changes(changes: Sequence[Change], path: Path) -> Iterator[str]:
    if changes:
        yield f"{counted(len(changes), 'total')} changed since the last run, as {path} lists:"
        for change in changes[:MAX_CHANGES]:
            yield f"  {change.student}: {change.before or 'none'} -> {change.after or 'none'} ({change.why})"
        if changes[MAX_CHANGES:]:
            yield f"  and {len(changes) - MAX_CHANGES} more"
    elif path.exists():
        yield f"No total changed. {path} still lists the last changes."
