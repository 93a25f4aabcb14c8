"""`kmeans-lab grade-class`: adds its inputs to the class in the output folder, and writes everything from that."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import click
from msgspec.structs import replace

from autograder.classroom import flags, students, summary
from autograder.classroom.downloads.detect import opened_download
from autograder.classroom.folder import changes, migration, output
from autograder.classroom.folder.inputs import Inputs
from autograder.classroom.folder.output import CHANGES, GRADEBOOK, INDEX, REPORTS, OutputFolder
from autograder.classroom.folder.results import Results
from autograder.classroom.marks import reader
from autograder.classroom.marks.records import ClassMarks
from autograder.classroom.pages import overview
from autograder.classroom.pages.feedback import Pages
from autograder.classroom.pages.marking import MarkingPage
from autograder.classroom.pages.tally import Tally
from autograder.classroom.roster import class_list, members
from autograder.classroom.totals.class_grades import ClassGrades
from autograder.classroom.totals.timing import Timing
from autograder.classroom.upload import files, gradebook
from autograder.classroom.upload.feedback_zip import FeedbackZip
from autograder.classroom.upload.grade_column import GradeColumn
from autograder.config import Config
from autograder.errors import LabError
from autograder.harness.text import encodable, printable


@dataclass(frozen=True)
class Request:
    """The command's arguments. Each adds to what the folder remembers, or replaces a part of it."""

    download: Path | None = None
    settings: Path | None = None
    roster: Path | None = None
    adjust: Sequence[Path] = ()
    forget: Sequence[Path] = ()


@dataclass(frozen=True)
class _Class:
    """A class whose inputs have all been found sound."""

    config: Config
    marks: ClassMarks
    timing: Timing
    grades: ClassGrades
    column: GradeColumn | None
    feedback: FeedbackZip


def grade_class(out: Path, request: Request, *, trust: bool) -> bool:
    """Bring the class in the output folder up to date. Return whether the grader worked for every student."""
    given = [*request.adjust, *filter(None, [request.roster])]
    with _plain_errors(out), output.opened(out, request.download, given) as folder:
        inputs = Inputs(folder)
        course = _read_class(folder, inputs, request)
        _say(*inputs.notes)
        earlier_marks = list(inputs.keep_earlier_marks())
        folder.save()
        results = Results(folder, course.config)
        results.grade(course.grades.to_grade, trust=trust, private=[*inputs.paths, out])
        lines = _write_class(folder, course, results, inputs.sources)
        results.delete_others()
        folder.tidy()
    _say("", *earlier_marks, *lines)
    return not any(flags.GRADER_FAULT in grade.flags for grade in course.grades.grades)


def _read_class(folder: OutputFolder, inputs: Inputs, request: Request) -> _Class:
    state = folder.state
    inputs.follow_move([*request.adjust, *request.forget, *filter(None, [request.roster, request.settings])])
    last_list = state.class_list.path if state.class_list else ""
    for path in request.forget:
        if state.last_run.inputs_unknown and path.resolve() == (folder.path / GRADEBOOK).resolve():
            state.last_run = replace(state.last_run, inputs_unknown=False)
        else:
            inputs.forget(path)
    config, list_path = inputs.config(request.settings), inputs.class_list(request.roster)
    marks_paths, people = inputs.marks_files(request.adjust), class_list.read(list_path) if list_path else None
    if request.download:
        canvas_ids = people.canvas_ids if people else ()
        with opened_download(request.download, folder.path, config.assignment, canvas_ids) as download:
            inputs.add_download(request.download, download, config.assignment)
    _say(*inputs.described())

    column = GradeColumn(people, config) if people else None
    everyone = members.assemble(state.downloads, people)
    everyone = column.with_excused(everyone) if column else everyone
    with_work = [member.student for member in everyone if member.attempts]
    migration.require_students(state, folder.path / GRADEBOOK, with_work)
    labels = students.labels([member.student for member in everyone])
    marks = reader.read(marks_paths, labels, config)
    is_new = request.roster is not None and str(request.roster.resolve()) != last_list
    timing = Timing(config, people.worksheet if people else None, worksheet_is_new=is_new)
    grades = ClassGrades(everyone, labels, marks, timing, folder, config)
    migration.require_other_inputs(state, folder.path / GRADEBOOK, marks, grades.days_late, config)
    folder.enrol(with_work)
    return _Class(config, marks, timing, grades, column, FeedbackZip(folder, everyone, people, config))


def _write_class(folder: OutputFolder, course: _Class, results: Results, sources: str) -> list[str]:
    """Write the pages and the reports. Return what to tell the instructor."""
    config, state, out = course.config, folder.state, folder.path
    edited = folder.withdraw_reports(name for name in REPORTS if name != CHANGES)
    tally, marking, names = Tally(config), MarkingPage(folder, config), set()
    with course.feedback.opened() as archive:
        for graded in course.grades.works(results):
            pages = Pages(graded, config)
            pages.write(out)
            course.feedback.add(archive, graded, pages)
            marking.add(graded, pages.staff_reports)
            for grade in graded.grades:
                tally.add(grade, graded.result)
            names.add(graded.name)
    grades = course.grades.grades
    folder.remove_other_pages({Path(grade.folder).name for grade in grades}, names)

    run = changes.saved_run(grades, results.fingerprint, config, own_settings=bool(state.settings))
    warnings = summary.warnings(grades, state.last_run, run, config) | course.timing.warnings
    warnings |= files.draft_grades(folder, grades, course.column, config.title)
    warnings |= {**course.feedback.warnings, **course.marks.warnings}
    if changed := changes.between(state.last_run, run):  # Otherwise the last list stays.
        edited += folder.withdraw_reports([CHANGES])
        folder.draft(CHANGES).write_bytes(gradebook.of_changes(changed))
    folder.draft(GRADEBOOK).write_bytes(gradebook.for_spreadsheet(grades, config))
    strays = list(dict.fromkeys(stray for download in state.downloads for stray in download.strays))
    about_the_run = {"sources": sources, "strays": strays, "warnings": warnings}
    has_changes = bool(changed) or (out / CHANGES).exists()
    overview.write(folder.draft(INDEX), grades, tally, config, has_changes=has_changes, **about_the_run)
    marking.write(course.marks)
    folder.publish(run)
    return [
        *summary.results(grades, strays, config),
        *summary.of_changes(changed, out / CHANGES),
        *(f"Your edited copy is kept as {copy}." for copy in edited),
        *summary.of_warnings(warnings),
        *summary.where_to_look(out),
        *files.steps(folder, course.column, course.feedback.site),
    ]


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
