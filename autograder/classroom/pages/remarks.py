"""Words what staff have given: the remarks that a student reads, and what was done about a flag."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autograder.classroom import flags, times
from autograder.classroom.marks.records import Kind, StudentMarks
from autograder.classroom.totals.grades import Grade, points, task_worth
from autograder.config import Config
from autograder.harness.result import Flag


class Remark(NamedTuple):
    title: str
    figure: str = ""
    sentences: Sequence[str] = ()


def from_staff(marks: StudentMarks, unmarked: Sequence[str], config: Config) -> Iterator[Remark]:
    for part, worth in config.manual.items():
        if mark := marks.find(Kind.PART, part):
            items = (config.rubrics[part][name] for name in mark.items)
            sentences = [f"{item.text} ({points(item.points)})" if item.points else item.text for item in items]
            yield Remark(part, f"{points(mark.points)} / {points(worth)}", sentences)
        elif part in unmarked:
            yield Remark(part, f"– / {points(worth)}", ["This is not marked yet."])
    for task, worth in task_worth(config).items() if marks.tasks else ():
        if mark := marks.find(Kind.TASK, task):
            figure = f"{points(mark.points)} / {points(worth)}"
            yield Remark(f"{task}, in place of the checks' score", figure, [mark.text] if mark.text else [])
    for mark in marks.of_kind(Kind.POINTS, Kind.COMMENT):
        if mark.points or mark.text:
            yield Remark(mark.text or "Adjustment", f"{mark.points:+g}" if mark.points else "")
    if mark := marks.find(Kind.FINAL):
        title = "Your total was set by hand, in place of all the other points"
        yield Remark(title, points(mark.points), [mark.text] if mark.text else [])


def as_text(grade: Grade, config: Config) -> list[str]:
    """Return the remarks as lines of plain text."""
    lines = []
    for title, figure, sentences in from_staff(grade.marks, grade.unmarked, config):
        lines += [f"{title}: {figure}" if figure else title, *(f"  {sentence}" for sentence in sentences)]
    return lines


def done_about(grade: Grade, flag: Flag) -> str:
    """Say what was done about this very flag, or return "" if nothing was."""
    done = [
        f"{mark.marker} set {mark.name} to {points(mark.points)}. {mark.text}".strip()
        if mark.kind is Kind.TASK
        else f"{mark.marker} has dealt with it."
        for mark in grade.marks.dealing_with(flag.name, grade.flagged_tasks.get(flag, ()))
    ]
    if grade.parts is None and grade.marks.final is not None and flag in (flags.GRADER_FAULT, flags.NOTHING_HANDED_IN):
        done.append(f"The total is set to {points(grade.marks.final)}.")
    if flag == flags.LATE:
        done += [f"{points(grade.late_penalty)} taken off as the late penalty."] * bool(grade.late_penalty)
        done += [f"Extended to {times.shown(grade.marks.due)}."] * bool(grade.marks.due)
    return " ".join(done)
