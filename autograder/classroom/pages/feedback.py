"""One submission's pages: feedback.html, which stands alone so that it can be sent, and the staff's fuller copy."""

from functools import lru_cache

from markupsafe import Markup

from autograder.classroom import flags
from autograder.classroom.marks import records
from autograder.classroom.marks.records import Kind, Mark, StudentMarks
from autograder.classroom.pages import remarks, rendering, tasks
from autograder.classroom.pages.tasks import TaskReport
from autograder.classroom.totals.grades import Grade, GradedWork, full_marks
from autograder.config import Config
from autograder.grading.results_json import for_students
from autograder.harness.result import Result


class Pages:
    def __init__(self, graded: GradedWork, config: Config) -> None:
        self._graded, self._config = graded, config
        self._shown = for_students(graded.result, config)
        self._pictures = rendering.fragment("pictures.html", pictures=graded.result.pictures)
        self._listings: dict[tuple[str, frozenset[int]], Markup] = {}

    def for_student(self, grade: Grade) -> bytes:
        shown = [flag for flag in grade.flags if flag in (*self._shown.flags, *flags.FOR_STUDENTS)]
        return self._render("feedback.html", self._shown, grade.marks, grade, **self._about(grade), flags=shown)

    def for_staff(self, grade: Grade) -> bytes:
        result = self._graded.result
        about = self._about(grade) | {"flags": grade.flags, "flagged_tasks": remarks.flagged_tasks(result)}
        return self._render("staff.html", result, grade.marks, grade, **about, graded=self._graded)

    def for_group(self, name: str, all_known: bool) -> bytes:
        """Several students read this page, so it is given no grade, and only the marks that all of them have.

        If some members are unknown, no mark is known to be everyone's.
        """
        marks = records.shared(grade.marks for grade in self._graded.grades) if all_known else StudentMarks()
        return self._render("feedback.html", self._shown, marks, None, label=name, partners=[], flags=self._shown.flags)

    def _about(self, grade: Grade) -> dict[str, object]:
        partners = [other.student.name for other in self._graded.grades if other is not grade]
        return {"label": grade.label, "partners": partners}

    def _render(
        self, template: str, result: Result, marks: StudentMarks, grade: Grade | None, **values: object
    ) -> bytes:
        config, work, staff = self._config, self._graded.work, template == "staff.html"
        reports = list(tasks.reports(result, work, config.assignment))
        failed = [(each, check) for each in reports for check in each.checks if not check.verdict.passed]
        return rendering.render(
            template,
            config=config,
            grade=grade,
            result=result,
            work=work,
            most=full_marks(config),
            remarks=list(remarks.from_staff(marks, grade.unmarked if grade else [], config)),
            first=min(failed, key=lambda pair: not pair[1].verdict.finding, default=None),
            sections=[
                _section(each, marks.find(Kind.TASK, each.task.name), not result.faulty, staff) for each in reports
            ],
            pictures=self._pictures,
            listings={name: self._listing(name, tasks.highlighted(reports, name)) for name in work.sources},
            **values,
        )

    def _listing(self, name: str, highlighted: frozenset[int]) -> Markup:
        """The student's page and the staff's nearly always highlight the same lines."""
        if (name, highlighted) not in self._listings:
            self._listings[name, highlighted] = rendering.code(self._graded.work.sources[name], highlighted, name=name)
        return self._listings[name, highlighted]


@lru_cache(maxsize=256)
def _section(report: TaskReport, by_hand: Mark | None, scored: bool, staff: bool) -> Markup:
    """Most students pass most tasks, so most sections are made only once."""
    return rendering.fragment("task.html", **report._asdict(), by_hand=by_hand, scored=scored, staff=staff)
