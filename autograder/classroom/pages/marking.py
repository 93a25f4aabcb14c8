"""marking.html: one offline file in which staff mark by hand. It saves a file for --adjust."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from markupsafe import Markup

from autograder.classroom import flags, table
from autograder.classroom.evidence.work import Source
from autograder.classroom.folder.output import MARKING, OutputFolder
from autograder.classroom.marks import marks_file, records
from autograder.classroom.marks.records import ClassMarks, Kind, Mark, StudentMarks
from autograder.classroom.pages import rendering, tasks
from autograder.classroom.pages.tasks import TaskReport
from autograder.classroom.totals.grades import GradedWork, max_total, points, task_worth
from autograder.config import Config

EDITABLE = (Kind.PART, Kind.TASK, Kind.POINTS, Kind.COMMENT, Kind.FLAG)
CONTEXT = 2  # The lines that are shown above a flagged task's own.
Json = dict[str, Any]


class MarkingPage:
    def __init__(self, folder: OutputFolder, config: Config) -> None:
        self._folder, self._config = folder, config
        self._works: dict[str, tuple[Json, Callable[[], str]]] = {}  # Each one's entry and card, by its name.

    def add(self, graded: GradedWork, reports: Sequence[TaskReport]) -> None:
        self._works[graded.name] = _entry(graded), self._folder.set_aside(_card(graded, reports, self._config))

    def write(self, marks: ClassMarks) -> None:
        config, state = self._config, self._folder.state
        # Markers' shares go by the order of enrolment, so that a late submission moves nobody to another share.
        works = [self._works[name] for name in state.folders.values() if name in self._works]
        data = {
            "class": state.class_id,
            "enrolled": len(state.folders),
            "saves": marks.saves,
            "formula": table.FORMULA.pattern,
            "columns": ["student", "id", *map(marks_file.heading, config.manual), *marks_file.SAVED_BY_THE_PAGE],
            "subjects": _subjects(config),
            "entries": [entry for entry, _ in works],
        }
        cards = (Markup(read_card()) for _, read_card in works)
        path = self._folder.draft(MARKING)
        rendering.write(path, "marking.html", config=config, tasks=task_worth(config), data=data, cards=cards)


def _card(graded: GradedWork, every_task: Sequence[TaskReport], config: Config) -> str:
    """Return what a marker reads. It is HTML inside JSON, so that the browser parses only the card that is shown."""
    result, work = graded.result, graded.work
    reports = [] if result.faulty else [each for each in every_task if any(c.verdict.finding for c in each.checks)]
    flagged_tasks = graded.grades[0].flagged_tasks
    flagged = {task for names in flagged_tasks.values() for task in names}
    excerpts = [
        (name, function, rendering.code(source, tasks.highlighted(reports, name), numbers=list(numbers)))
        for name, source in work.sources.items()
        for function, numbers in itertools.groupby(source.own, source.own.__getitem__)
    ]
    everyones = records.shared(grade.marks for grade in graded.grades).marks
    html = rendering.fragment(
        "card.html",
        config=config,
        graded=graded,
        flags={flag: reason for grade in graded.grades for flag, reason in grade.flags.items()},
        routine=flags.ROUTINE,
        flagged_tasks=flagged_tasks,
        flagged=[(each, list(_code_of(each, work.sources))) for each in reports if each.task.name in flagged],
        others=[each for each in reports if each.task.name not in flagged],
        # The panel cannot show these marks.
        fixed=[
            (grade.label, mark)
            for grade in graded.grades
            for mark in grade.marks.of_kind(*records.SCORING, Kind.COMMENT)
            if mark.kind not in EDITABLE or mark not in everyones
        ],
        excerpts=excerpts,
    )
    return rendering.json_in_script(html)


def _code_of(report: TaskReport, sources: dict[str, Source]) -> Iterator[tuple[str, Markup]]:
    """Return a task's code, with any other line that a failure or a repair points to."""
    for name, source in sources.items():
        highlighted = tasks.highlighted([report], name)
        lines = {line for block in source.blocks.get(report.task.name, []) for line in block.lines} | highlighted
        if numbers := sorted({max(1, line - above) for line in lines for above in range(CONTEXT + 1)}):
            yield name, rendering.code(source, highlighted, numbers=numbers)


def _entry(graded: GradedWork) -> Json:
    """Return what the page's script knows of one piece of work. A group's is marked once, for all its members."""
    about, grades = graded.grades[0].flagged_tasks, graded.grades
    return {
        "key": graded.name,
        "work": grades[0].marks.work,
        "members": [[grade.label, grade.student.id] for grade in grades],
        "scores": {} if graded.result.faulty else {_task(name): n for name, n in graded.result.task_scores.items()},
        "flags": [
            {
                "name": flag.name,
                "subject": Mark(Kind.FLAG, flag.name).subject,
                "tasks": list(map(_task, about.get(flag, []))),
            }
            for flag in dict.fromkeys(flag for grade in grades for flag in grade.flags if flag not in flags.ROUTINE)
        ],
        "given": _given([grade.marks for grade in grades]),
    }


def _task(name: str) -> str:
    return Mark(Kind.TASK, name).subject


def _given(members: Sequence[StudentMarks]) -> dict[str, Json]:
    """Return what the class has on each subject, with the ids of the marks that a change to it would replace."""
    everyones = records.shared(members)
    others = [mark for member in members for mark in member.marks if mark not in everyones.marks]
    personal = {mark.id for mark in others if mark.kind in (Kind.POINTS, Kind.COMMENT)}
    given: dict[str, Json] = {}
    for id in sorted(frozenset.union(*(member.ids for member in members)) - personal):
        subject = id.rpartition(":")[0]
        if subject not in given:
            marks = [mark for mark in everyones.of_kind(*EDITABLE) if mark.subject == subject]
            given[subject] = _value(marks, everyones.work) | {"ids": []}
            if all(subject.removeprefix("part ") in member.manual for member in members) and not marks:
                given[subject]["differs"] = subject.startswith("part ")
        given[subject]["ids"].append(id)
    return given


def _value(marks: Sequence[Mark], work: str) -> Json:
    """Several rows of points or of comments are shown as one."""
    if not marks:
        return {"mark": "", "text": ""}
    first = marks[0]
    return {
        "mark": first.items or (points(sum(mark.points for mark in marks)) if first.kind in records.SCORING else ""),
        "text": first.name if first.kind is Kind.FLAG else "\n".join(mark.text for mark in marks if mark.text),
        "work": work if any(mark.work == work for mark in marks) else first.work,
        "marker": ", ".join(dict.fromkeys(mark.marker for mark in marks)),
        "browser": first.browser if all(mark.browser == first.browser for mark in marks) else "",
    }


def _subjects(config: Config) -> dict[str, Json]:
    """Return what a marker can give, each with its column in the saved file and its limits."""
    subjects: dict[str, Json] = {
        Mark(Kind.PART, part).subject: {
            "heading": marks_file.heading(part),
            "least": 0,
            "most": worth,
            "rubric": {name: item.points for name, item in config.rubrics[part].items()},
        }
        for part, worth in config.manual.items()
    }
    for name, worth in task_worth(config).items():
        subjects[_task(name)] = {"heading": "task points", "task": name, "least": 0, "most": worth}
    most = max_total(config)
    return subjects | {"points": {"heading": "points", "least": -most, "most": most}, "comment": {}}
