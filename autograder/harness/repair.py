"""Looks for one or two small edits that make a task's own code pass more of its checks.

Only public checks steer the search, so it finds the same edits at home and on the grader. Whatever it finds is then
judged as any submission is, so a shortcut in the search can miss a repair, but cannot change what one earns.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from autograder.harness.assignment import Assignment
from autograder.harness.candidates import Change, Sieve, unloadable_changes
from autograder.harness.failure import Failure
from autograder.harness.judge import Judge, Judged
from autograder.harness.program import Program
from autograder.harness.result import Edit, Outcome, Repair
from autograder.harness.task_code import TaskCode
from autograder.harness.text import printable
from autograder.harness.worker.edits import AT_THE_MISTAKE

MAX_JUDGED = 12  # Changed programs that get all of a task's public checks, for each edit.
MAX_FIRST_EDITS = 3  # So many first edits are followed by a search for a second.
MAX_SHOWN = 2000  # Characters of an edit.


@dataclass(frozen=True)
class _Version:
    """The submission with some edits, and how the public checks of the present task went on it."""

    program: Program
    judged: Sequence[Judged] = ()
    edits: tuple[Edit, ...] = ()
    origins: dict[str, list[int]] = field(default_factory=dict)  # For each line of a changed file, its first number.

    @property
    def weight(self) -> float:
        return sum(each.check.weight for each in self.judged if each.verdict.passed)

    @property
    def is_right(self) -> bool:
        return all(each.verdict.passed for each in self.judged)

    def changed(self, change: Change, judge: Judge) -> "_Version":
        file = judge.task.file
        lines = self.program.sources[file].split("\n")
        origins = list(self.origins.get(file) or range(1, len(lines) + 1))
        before, after = ("\n".join(some)[:MAX_SHOWN] for some in (lines[change.start : change.end], change.new))
        edit = Edit(
            file,
            origins[min(change.line, len(lines)) - 1],
            change.kind.value,
            printable(before),
            printable(after),
            change.kind in AT_THE_MISTAKE,
        )
        kept = origins[change.start : change.end] or [edit.line]
        origins[change.start : change.end] = (kept + kept[-1:] * len(change.new))[: len(change.new)]
        program = self.program.with_source(file, "\n".join(change.applied_to(lines)))
        return _Version(program, _public(judge, program), (*self.edits, edit), self.origins | {file: origins})


def carries_over(assignment: Assignment) -> bool:
    """A lab without stand-ins keeps each repair for the later tasks, so that a slip is charged only once."""
    return not any(task.needs for task in assignment.tasks)


def find_all(program: Program, graded: Sequence[tuple[Judge, Sequence[Judged]]]) -> list[Repair]:
    repairs: list[Repair] = []
    base = _Version(program)
    for judge, judged in graded:
        given = _Version(program, [each for each in judged if not each.check.hidden])
        is_faulty = any(each.verdict.outcome is Outcome.FAULT for each in judged)
        code = TaskCode(program, judge.task)
        if given.is_right or is_faulty or code.borrowed or not (code.written or code.changed_headers):
            continue
        start = _Version(base.program, _public(judge, base.program), (), base.origins) if base.edits else given
        found = _improvements(judge, start, given.weight)
        repairs += [_as_repair(judge, version) for version in found]
        if found and found[-1].is_right and found[-1].edits and carries_over(program.assignment):
            base = found[-1]
    return repairs


def _improvements(judge: Judge, start: _Version, weight: float) -> list[_Version]:
    """The best version with no edit, with one and with two, as far as each does better than those before it."""
    rounds = [[start]]
    if not start.is_right:
        tried, promising = _edited(judge, start)
        rounds.append(tried)
        # At the usual price, two edits cannot improve on half of the points.
        is_weak = 2 * start.weight < sum(each.check.weight for each in start.judged)
        if is_weak and not any(version.is_right for version in tried):
            better = sorted((each for each in tried if each.weight > start.weight), key=lambda each: -each.weight)
            rounds.append([])
            for first in _first_edits(judge, start, better[:2], promising):
                rounds[-1] += _edited(judge, first)[0]
                if rounds[-1] and rounds[-1][-1].is_right:
                    break
    found = []
    for versions in filter(None, rounds):
        if (best := max(versions, key=lambda version: version.weight)).weight > weight:
            found.append(best)
            weight = best.weight
    return found


def _first_edits(judge: Judge, start: _Version, better: list[_Version], promising: list[Change]) -> Iterator[_Version]:
    yield from better
    for change in promising[: MAX_FIRST_EDITS - len(better)]:
        yield start.changed(change, judge)


def _edited(judge: Judge, version: _Version) -> tuple[list[_Version], list[Change]]:
    """The versions that one more edit gives and that were worth judging, up to the first that is right.

    Also the changes that get the code past its first error, since a second mistake may hide what they gain.
    """
    tried: list[_Version] = []
    failed = _first_failed(version.judged)
    if not failed or version.is_right:
        return [version] * version.is_right, []
    version.program.connection.end_worker()  # It may have seen hidden checks.
    sieve = Sieve(judge, version.program, failed)
    unloadable: list[Change] = []
    # Student code shares the worker that lists the changes, and may have used up its time. Either ends the search.
    with suppress(Failure):
        unloadable = unloadable_changes(version.program, judge.task, failed)
        for change in unloadable or sieve.survivors():
            tried.append(version.changed(change, judge))
            if tried[-1].is_right or len(tried) == MAX_JUDGED:
                break
            if (next_failed := _first_failed(tried[-1].judged)) and not unloadable:
                sieve.learn(change, next_failed)
    return tried, unloadable or sieve.past_the_crash


def _first_failed(judged: Sequence[Judged]) -> Judged | None:
    """The failure to work on. Edits can be tried quickly only on one that has a case."""
    findings = [(each, each.failure.finding) for each in judged if each.failure and not each.failure.unwritten]
    failed = sorted((pair for pair in findings if pair[1].repairable), key=lambda pair: not pair[1].case)
    return failed[0][0] if failed else None


def _public(judge: Judge, program: Program) -> list[Judged]:
    return judge.judge(program, [check for check in judge.checks if not check.hidden], searching=True)


def _as_repair(judge: Judge, version: _Version) -> Repair:
    hidden = judge.judge(version.program, [check for check in judge.checks if check.hidden], searching=True)
    passes = tuple(each.check.id for each in (*version.judged, *hidden) if each.verdict.passed)
    return Repair(judge.task.name, version.edits, passes)
