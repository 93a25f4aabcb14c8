"""`kmeans-lab grade-class`: from the download to the gradebook and the files to upload."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from autograder.classroom import flags, progress, summary
from autograder.classroom.delivery import Delivery
from autograder.classroom.downloads.detect import opened_download
from autograder.classroom.folder import changes
from autograder.classroom.folder.output import (
    CANVAS,
    CHANGES,
    FEEDBACK_ZIP,
    GRADEBOOK,
    GRADES,
    INDEX,
    MARKING,
    STUDENTS,
    Output,
)
from autograder.classroom.folder.run import Run
from autograder.classroom.marks.adjustments import Marks
from autograder.classroom.pages import marking, overview
from autograder.classroom.roster import class_list, matching
from autograder.classroom.roster.class_list import ClassList
from autograder.classroom.students import Download, first_few
from autograder.classroom.totals import lateness
from autograder.classroom.totals.grades import counted, max_total
from autograder.classroom.upload import feedback_zip, gradebook
from autograder.classroom.upload.grade_column import GradeColumn
from autograder.config import Config
from autograder.errors import LabError
from autograder.harness.text import encodable, printable

Reports = dict[str, bytes | Path]
Warnings = dict[str, list[str]]  # Each comes with the students whom it concerns.
COUNTED_TWICE = "The checks now give more to these students, who also have points by hand. See that none count twice"
ABOVE_MAXIMUM = "Points given by hand take these students above what the lab is worth"
NOT_MARKED = f"These students have no total and are left out of the upload files until they are marked in {MARKING}"


def grade_class(
    path: Path, out: Path, config: Config, *, adjust: Sequence[Path], trust: bool, roster: Path | None = None
) -> bool:
    """Grade every student in the download at path. Return whether the grader worked for all of them."""
    with _plain_errors(out):
        inputs = [path, *adjust, *filter(None, [roster])]
        output = Output(out, inputs, adjusted=bool(adjust))
        people = class_list.read(roster) if roster else None
        column = GradeColumn(people, config.title) if people else None
        with opened_download(path, out, people.canvas_ids if people else ()) as download:
            if people and column:
                download = column.with_excused(matching.match(download, people))
            labels, most = download.labels(), max_total(config)
            marks = Marks(adjust, labels, config.manual, most)
            late, time_notes = lateness.assess(download, marks.adjustments, config)
            _say(f"{path}: a {download.layout} with {counted(len(download.submitters), 'student')}.")
            output.enrol(download.submitters)
            run = Run(download.uploads, output, config)
            graded = run.grade(labels, trust=trust, private=[*inputs, out])

        delivery = Delivery(output, config, labels, marks, late)
        for each in progress.bar(graded, len(graded), "Writing"):
            delivery.add(each, run.fingerprint)
        delivery.add_absent(download.absent)
        tally = delivery.tally
        tally.grades.sort(key=lambda grade: grade.order)

        reports, warnings = _to_upload(delivery, download, people, column, output, config)
        warnings |= marks.warnings | {note: [] for note in time_notes}
        standings = {grade.student.key: delivery.standings[grade.student.key] for grade in tally.grades}
        if changed := changes.between(output.last_standings, standings):
            reports[CHANGES] = gradebook.of_changes(changed)
        if twice := changes.maybe_counted_twice(output.last_standings, standings):
            warnings[COUNTED_TWICE] = twice
        if above := [g.label for g in tally.grades if g.adjustment > 0 and (g.total or 0) > most]:
            warnings[ABOVE_MAXIMUM] = above
        reports[GRADEBOOK] = gradebook.for_spreadsheet(tally.grades, config)
        reports[INDEX] = draft = output.draft(INDEX)
        overview.write(draft, tally, download, warnings, bool(changed) or (out / CHANGES).exists(), config)
        reports[MARKING] = draft = output.draft(MARKING)
        marking.write(draft, delivery.to_mark, output, config)
        had_roster = (out / GRADES).exists()
        kept = output.publish(reports, standings)

    lines = [*summary.results(tally, download), *summary.of_changes(changed, out / CHANGES)]
    lines += [f"Your edited copy is kept as {copy}." for copy in kept]
    if gone := len(output.folders) - len(download.submitters):
        lines.append(f"{counted(gone, 'student')} of an earlier run, not in this download: left in {out / STUDENTS}.")
    if output.was_adjusted and not adjust:
        lines.append("The last run had --adjust and this one has not, so those marks are left out.")
    if had_roster and not roster:
        lines.append(f"The last run had --roster and this one has not, so there is no {GRADES}.")
    lines += [f"{warning}: {first_few(who)}." if who else f"{warning}." for warning, who in warnings.items()]
    lines += ["", f"Gradebook:  {out / GRADEBOOK}", f"Feedback:   {out / STUDENTS}", f"Marking:    {out / MARKING}"]
    steps = summary.upload_steps(out, column, CANVAS in reports, feedback_zip.site_for(download, people))
    _say("", *lines, f"Report:     {out / INDEX}", "", "To upload:", *steps)
    return not any(flags.GRADER_FAULT in grade.flags for grade in tally.grades)


def _to_upload(
    delivery: Delivery,
    download: Download,
    people: ClassList | None,
    column: GradeColumn | None,
    output: Output,
    config: Config,
) -> tuple[Reports, Warnings]:
    """Make the files for the course site, and say what to know before uploading them."""
    tally = delivery.tally
    reports: Reports = {}
    warnings = {NOT_MARKED: [grade.label for grade in tally.unmarked]} if tally.unmarked else {}
    if column:
        reports[GRADES] = column.render(tally.grades)
        warnings |= column.warnings(tally.grades, tally.max_score)
    if any(student.canvas_id for student in download.submitters) and not (column and column.site):
        reports[CANVAS], no_row = gradebook.for_canvas(tally.grades, config.title)
        if no_row:
            warnings[f"{CANVAS} has no row for these students, whose own Canvas ids are unknown"] = no_row
    items = list(feedback_zip.plan(download, people, [*tally.grades, *delivery.group_pages]))
    reports[FEEDBACK_ZIP] = draft = output.draft(FEEDBACK_ZIP)
    feedback_zip.write(draft, output.path, items, config.manual)
    if missed := [grade.label for item in items if not item.name for grade in item.readers]:
        warnings[f"The bulk upload cannot reach these students, so send their pages from {STUDENTS}/"] = missed
    return reports, warnings


@contextmanager
def _plain_errors(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LabError(f"{error.filename or out}: {error.strerror or error}") from error
    except KeyboardInterrupt:
        click.echo("\nStopped. Run the same command again to go on from here.", err=True)
        raise


def _say(*lines: str) -> None:
    click.echo(encodable(printable("\n".join(lines)), sys.stdout.encoding))
