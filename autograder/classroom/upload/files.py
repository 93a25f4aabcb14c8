"""Makes the files for the course site, and says where to upload each and what to know first."""

from collections.abc import Iterator, Sequence

from autograder.classroom.folder.output import CANVAS, FEEDBACK_ZIP, GRADES, OutputFolder
from autograder.classroom.students import Site
from autograder.classroom.totals.grades import Grade
from autograder.classroom.upload import gradebook
from autograder.classroom.upload.grade_column import GradeColumn

IMPORT_GRADES = {
    Site.CANVAS: "In Canvas, open Grades and choose Import.",
    Site.MOODLE: "In Moodle, open the submissions and choose Upload grading worksheet. Do this first.",
    Site.BLACKBOARD: "In Blackboard, open the Grade Center and choose Work Offline, then Upload.",
    Site.BRIGHTSPACE: "In Brightspace, open Grades and choose Import.",
    None: "This is your own list, for your records.",
}
MOODLE_BOX = (
    'Tick "Allow updating records that have been modified more recently in Moodle than in the spreadsheet", '
    "or Moodle skips grades and still takes their feedback."
)
UPLOAD_FEEDBACK = {
    Site.CANVAS: "In Canvas, open the assignment and choose Re-Upload Submissions.",
    Site.MOODLE: "In Moodle, open the submissions and choose Upload multiple feedback files in a zip.",
    None: "It holds a page for each student, under their name. Give each student only their own.",
}


def draft_grades(
    folder: OutputFolder, grades: Sequence[Grade], column: GradeColumn | None, title: str
) -> dict[str, list[str]]:
    """Write the files of grades. Return what to know before importing them, with the students whom that concerns."""
    warnings: dict[str, list[str]] = {}
    if column:
        folder.draft(GRADES).write_bytes(column.render(grades))
        warnings |= column.warnings(grades)
    if any(grade.student.canvas_id for grade in grades) and not (column and column.site):
        data, no_row = gradebook.for_canvas(grades, title)
        folder.draft(CANVAS).write_bytes(data)
        if no_row:
            warnings[f"{CANVAS} has no row for these students, whose own Canvas ids are unknown"] = no_row
    return warnings


def steps(folder: OutputFolder, column: GradeColumn | None, feedback_site: Site | None) -> Iterator[str]:
    out = folder.path
    yield from ("", "To upload:")
    if column:
        yield from (f"  {out / GRADES}", f'      {IMPORT_GRADES[column.site]} The totals are under "{column.heading}".')
        yield from [f"      {MOODLE_BOX}"] * (column.site is Site.MOODLE)
    if (out / CANVAS).exists():
        yield from (f"  {out / CANVAS}", f"      {IMPORT_GRADES[Site.CANVAS]}")
    yield from (f"  {out / FEEDBACK_ZIP}", f"      {UPLOAD_FEEDBACK[feedback_site]}")
    if not (out / CANVAS).exists() and not (column and column.site):
        yield "  For a file of grades that your course site imports, pass its gradebook export with --roster."
