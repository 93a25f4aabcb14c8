"""One submission's pages: feedback.html, which stands alone so that it can be sent, and the staff's fuller copy."""

from functools import lru_cache
from pathlib import Path

from markupsafe import Markup

from autograder.classroom import flags
from autograder.classroom.folder.output import FEEDBACK, RESULTS, write
from autograder.classroom.marks import records
from autograder.classroom.marks.records import Kind, Mark, StudentMarks
from autograder.classroom.pages import remarks, rendering, tasks
from autograder.classroom.pages.tasks import TaskReport
from autograder.classroom.totals.grades import Grade, GradedWork, full_marks
from autograder.config import Config
from autograder.grading import results_json
from autograder.harness.result import Flag


class Pages:
    def __init__(self, graded: GradedWork, config: Config) -> None:
        self._graded, self._config = graded, config
        self._shown = results_json.for_students(graded.result, config)
        self._shown_reports = list(tasks.reports(self._shown, graded.work, config.assignment))
        self.staff_reports = list(tasks.reports(graded.result, graded.work, config.assignment))
        self._pictures = rendering.fragment("pictures.html", pictures=graded.result.pictures)
        self._listings: dict[tuple[str, frozenset[int]], Markup] = {}

    def write(self, out: Path) -> None:
        """Write each member's feedback, results.json and staff page."""
        results = results_json.render(self._graded.result, self._config).encode()
        for_students = (*self._shown.flags, *flags.FOR_STUDENTS)
        for grade in self._graded.grades:
            shown = [flag for flag in grade.flags if flag in for_students]
            write(out / grade.folder / RESULTS, results)
            write(out / grade.folder / FEEDBACK, self._render(grade.label, grade, grade.marks, shown))
            write(out / grade.staff_page, self._render(grade.label, grade, grade.marks, list(grade.flags), staff=True))

    def for_group(self, name: str, all_known: bool) -> bytes:
        """Several students read this page, so it is given no grade, and only the marks that all of them have.

        If some members are unknown, no mark is known to be everyone's.
        """
        marks = records.shared(grade.marks for grade in self._graded.grades) if all_known else StudentMarks()
        return self._render(name, None, marks, self._shown.flags)

    def _render(
        self, label: str, grade: Grade | None, marks: StudentMarks, raised: list[Flag], *, staff: bool = False
    ) -> bytes:
        config, graded, work = self._config, self._graded, self._graded.work
        result, reports = (graded.result, self.staff_reports) if staff else (self._shown, self._shown_reports)
        failed = [(each, check) for each in reports for check in each.checks if not check.verdict.passed]
        scored = not result.faulty
        return rendering.fragment(
            "staff.html" if staff else "feedback.html",
            label=label,
            partners=[other.student.name for other in graded.grades if grade and other is not grade],
            flags=raised,
            graded=graded if staff else None,
            config=config,
            grade=grade,
            result=result,
            work=work,
            most=full_marks(config),
            remarks=list(remarks.from_staff(marks, grade.unmarked if grade else [], config)),
            first=min(failed, key=lambda pair: not pair[1].verdict.finding, default=None),
            sections=[_section(each, marks.find(Kind.TASK, each.task.name), scored, staff) for each in reports],
            pictures=self._pictures,
            listings={name: self._listing(name, tasks.highlighted(reports, name)) for name in work.sources},
        ).encode()

    def _listing(self, name: str, highlighted: frozenset[int]) -> Markup:
        """The student's page and the staff's nearly always highlight the same lines."""
        if (name, highlighted) not in self._listings:
            self._listings[name, highlighted] = rendering.code(self._graded.work.sources[name], highlighted, name=name)
        return self._listings[name, highlighted]


@lru_cache(maxsize=256)
def _section(report: TaskReport, by_hand: Mark | None, scored: bool, staff: bool) -> Markup:
    """Most students pass most tasks, so most sections are made only once."""
    return rendering.fragment("task.html", **report._asdict(), by_hand=by_hand, scored=scored, staff=staff)
