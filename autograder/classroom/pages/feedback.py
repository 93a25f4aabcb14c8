"""One submission's pages: feedback.html, which stands alone so that it can be sent, and the staff's fuller copy."""

import itertools
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from autograder.classroom import flags
from autograder.classroom.evidence.work import COMMENTED_TASK, Work, short_name
from autograder.classroom.pages import rendering
from autograder.classroom.totals.grades import Grade
from autograder.config import Config
from autograder.grading.intake import Listed
from autograder.grading.results_json import for_students
from autograder.harness import report
from autograder.harness.assignment import Task
from autograder.harness.result import Result, Verdict


class Place(NamedTuple):
    file: str
    line: int


class Check(NamedTuple):
    verdict: Verdict
    place: Place | None = None  # The student's lines that a failure is about.
    explained_under: Verdict | None = None  # An earlier check that failed for the same reason.


class Pages:
    def __init__(self, result: Result, work: Work, config: Config) -> None:
        self._result, self._shown, self._work = result, for_students(result, config), work
        self._tasks = {task.name: task for task in config.lab.tasks}
        self._common = {
            "course": config.course,
            "work": work,
            "manual": config.manual,
            "most": result.max_score + sum(config.manual.values()),
            "comment_place": Place(self._tasks[COMMENTED_TASK].file, work.comment_line),
            "pictures": rendering.fragment("pictures.html", pictures=result.pictures),
            "listings": {name: rendering.code(source, name) for name, source in work.sources.items()},
        }

    def for_student(self, grade: Grade, partners: Sequence[str]) -> bytes:
        allowed = (*self._shown.flags, *flags.FOR_STUDENTS)
        shown = [flag for flag in grade.flags if flag in allowed]
        return self._render(staff=False, grade=grade, partners=partners, flags=shown)

    def for_staff(self, grade: Grade, partners: Sequence[str], listed: Listed, folder: str) -> bytes:
        values = {"grade": grade, "partners": partners, "flags": grade.flags, "listed": listed, "folder": folder}
        return self._render(staff=True, **values)

    def _render(self, *, staff: bool, **values: object) -> bytes:
        template, result = ("staff.html", self._result) if staff else ("feedback.html", self._shown)
        tasks = {
            self._tasks[name]: self._checks(list(verdicts))
            for name, verdicts in itertools.groupby(result.verdicts, lambda verdict: verdict.task)
        }
        sections = [_section(task, checks, not result.faulty, staff) for task, checks in tasks.items()]
        failed = [(task, check) for task, checks in tasks.items() for check in checks if not check.verdict.passed]
        first = next((pair for pair in failed if pair[1].verdict.finding), failed[0] if failed else None)
        return rendering.render(template, result=result, sections=sections, first=first, **self._common, **values)

    def _checks(self, verdicts: list[Verdict]) -> tuple[Check, ...]:
        def check(verdict: Verdict) -> Check:
            if not verdict.finding:
                return Check(verdict)
            first = report.first_with_same_cause(verdict, verdicts)
            return Check(verdict, self._place(verdict)) if first is verdict else Check(verdict, None, first)

        return tuple(map(check, verdicts))

    def _place(self, verdict: Verdict) -> Place | None:
        task, finding, sources = self._tasks[verdict.task], verdict.finding, self._work.sources
        if finding and finding.file in sources and 0 < finding.line <= len(sources[finding.file].lines):
            return Place(finding.file, finding.line)
        if task.file not in sources or any(name in verdict.title for name in task.other_files):
            return None
        functions = [short_name(function) for function in task.functions]
        named = [function for function in functions if verdict.title.startswith(f"{function} ")]
        starts = sources[task.file].starts
        places = (
            Place(task.file, starts[name]) for name in (task.block, *named, *functions) if name and name in starts
        )
        return next(places, None)


@lru_cache(maxsize=256)
def _section(task: Task, checks: tuple[Check, ...], scored: bool, staff: bool) -> Markup:
    """Most students pass most tasks, so most sections are made only once."""
    return rendering.fragment("task.html", task=task, checks=checks, scored=scored, staff=staff)
