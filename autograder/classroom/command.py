"""`kmeans-lab grade-class`: from the download to the gradebook."""

import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from autograder.classroom import adjustments, gradebook, overview
from autograder.classroom.downloads import canvas
from autograder.classroom.downloads.detect import opened_download
from autograder.classroom.grades import points
from autograder.classroom.output import CANVAS, GRADEBOOK, INDEX, STUDENTS, Output
from autograder.classroom.roster import Roster
from autograder.classroom.run import Run
from autograder.classroom.tally import Tally
from autograder.config import Config
from autograder.errors import LabError
from autograder.harness.text import encodable, printable

MAX_LISTED = 5


def grade_class(path: Path, out: Path, config: Config, *, adjust: Path | None, trust: bool) -> bool:
    """Grade every student in the download at path. Return whether the grader worked for all of them."""
    try:
        output = Output(out, path, adjust)
        with opened_download(path, out) as roster:
            tally = _grade(path, roster, output, config, adjust, trust)
        tally.grades.sort(key=lambda grade: grade.order)
        reports = {
            GRADEBOOK: gradebook.for_spreadsheet(tally.grades),
            INDEX: overview.render(tally, roster, config),
        }
        if roster.layout == canvas.LAYOUT and all(student.id for student in roster.students):
            reports[CANVAS] = gradebook.for_canvas(tally.grades)
        kept = output.publish(reports)
    except OSError as error:
        raise LabError(f"{error.filename or out}: {error.strerror or error}") from error
    except KeyboardInterrupt:
        click.echo("\nStopped. Run the same command again to go on from here.", err=True)
        raise

    lines = [*_summary(tally, roster), *(f"Your edited copy is kept as {copy}." for copy in kept)]
    if gone := len(output.folders) - len(tally.grades):
        lines.append(f"{_count(gone, 'student')} of an earlier run, not in this download: left in {out / STUDENTS}.")
    if output.was_adjusted and not adjust:
        lines.append("The last run had --adjust and this one has not, so those marks are left out.")
    lines += ["", f"Gradebook:  {out / GRADEBOOK}", *[f"For Canvas: {out / CANVAS}"] * (CANVAS in reports)]
    lines += [f"Feedback:   {out / STUDENTS}", f"Report:     {out / INDEX}"]
    _say("", *lines)
    return all(grade.total is not None for grade in tally.grades)


def _grade(path: Path, roster: Roster, output: Output, config: Config, adjust: Path | None, trust: bool) -> Tally:
    labels = roster.labels()
    marks = adjustments.read(adjust, labels, sum(config.settings.points.values())) if adjust else {}
    _say(f"{path}: a {roster.layout} with {_count(len(labels), 'student')}.")
    output.enrol(labels)
    run = Run(output, config, labels, marks)
    rest = run.reuse(roster.uploads)
    if reused := len(roster.uploads) - len(rest):
        _say(f"{_count(reused, 'submission')} already graded, {len(rest)} to grade.")
    if rest:
        run.grade(rest, trust=trust, private=[path, output.path])
    return run.tally


def _summary(tally: Tally, roster: Roster) -> Iterator[str]:
    if totals := tally.totals:
        middle = f"{points(statistics.median(totals))} of {points(tally.max_score)}"
        yield f"Graded {_count(len(totals), 'student')}. The median is {middle}."
    for flag, grades in overview.by_flag(tally.grades).items():
        yield f"  {flag}: {_some([grade.label for grade in grades])}"
    if roster.strays:
        yield f"  not graded: {_some([f'{stray.name} {stray.reason}' for stray in roster.strays])}"
    if len(totals) < len(tally.grades):
        yield "A grader fault leaves the score empty. Run the same command again to retry."


def _some(names: list[str]) -> str:
    more = len(names) - MAX_LISTED
    return "; ".join(names[:MAX_LISTED]) + f"; and {more} more" * (more > 0)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _say(*lines: str) -> None:
    click.echo(encodable(printable("\n".join(lines)), sys.stdout.encoding))
