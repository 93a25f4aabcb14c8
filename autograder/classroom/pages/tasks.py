"""What the pages show of each task: its checks, its credit, and the lines of code that they are about."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from autograder.classroom.evidence.work import Source, Work, short_name
from autograder.harness import report
from autograder.harness.assignment import Assignment, Task
from autograder.harness.result import Credit, Edit, Finding, Outcome, Result, Verdict


class Place(NamedTuple):
    file: str
    lines: range


class Check(NamedTuple):
    verdict: Verdict
    place: Place | None = None  # The student's lines that a failure is about.
    explained_under: Verdict | None = None  # An earlier check that failed for the same reason.


class TaskReport(NamedTuple):
    task: Task
    checks: tuple[Check, ...]
    credits: tuple[Credit, ...]
    highlighted: tuple[Place, ...]  # A repair's lines or, without one, all of a failing task's code.


def reports(result: Result, work: Work, assignment: Assignment) -> Iterator[TaskReport]:
    for task in assignment.tasks:
        if verdicts := [verdict for verdict in result.verdicts if verdict.task == task.name]:
            credits = tuple(credit for credit in result.credits if credit.task == task.name)
            yield _report(task, verdicts, credits, work.sources)


def highlighted(reports: Sequence[TaskReport], file: str) -> frozenset[int]:
    places = (place for each in reports for place in each.highlighted if place.file == file)
    return frozenset(line for place in places for line in place.lines)


def _report(
    task: Task, verdicts: Sequence[Verdict], credits: tuple[Credit, ...], sources: Mapping[str, Source]
) -> TaskReport:
    repaired = [place for credit in credits for edit in credit.edits for place in _line_of(edit, sources)]
    checks, lines = [], list(repaired)
    for verdict in verdicts:
        if verdict.outcome in (Outcome.PASSED, Outcome.FAULT):
            checks.append(Check(verdict))
        elif verdict.finding and (first := report.first_with_same_cause(verdict, verdicts)) is not verdict:
            checks.append(Check(verdict, None, first))
        else:
            named = _line_of(verdict.finding, sources) if verdict.finding else []
            blocks = _blocks(task, verdict, sources)
            checks.append(Check(verdict, next(iter(repaired or named or blocks), None) if verdict.finding else None))
            lines += [] if repaired else named + blocks
    return TaskReport(task, tuple(checks), credits, tuple(dict.fromkeys(lines)))


def _line_of(about: Edit | Finding, sources: Mapping[str, Source]) -> list[Place]:
    is_shown = about.file in sources and 0 < about.line <= len(sources[about.file].lines)
    return [Place(about.file, range(about.line, about.line + 1))] * is_shown


def _blocks(task: Task, verdict: Verdict, sources: Mapping[str, Source]) -> list[Place]:
    """A check is about the function whose name begins its title, or about a file that its title names."""
    if task.file not in sources or any(name in verdict.title for name in task.other_files):
        return []
    blocks = sources[task.file].blocks.get(task.name, [])
    named = [block for block in blocks if verdict.title.startswith(f"{short_name(block.function)} ")]
    own = [*named, *(block for block in blocks if block.function not in task.functions and block not in named)]
    return [Place(task.file, block.lines) for block in (own if named else blocks)]
