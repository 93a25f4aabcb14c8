"""The last lines of check.py: how far the student is, and what to do next."""

import warnings
from collections.abc import Iterator

from autograder.harness.assignment import Assignment
from autograder.harness.result import Outcome, Result
from autograder.harness.scoring import task_points


def tally(result: Result) -> str:
    passed = sum(verdict.passed for verdict in result.verdicts)
    public = round(sum(verdict.points for verdict in result.verdicts), 2)
    credit = round(sum(credit.points for credit in result.credits), 2)
    points = f"{result.score:g} of {public:g} public points" + f", with {credit:g} of credit" * bool(credit)
    return f"{passed} of {len(result.verdicts)} public checks pass: {points}."


def summary(result: Result, lab: Assignment, zipped: bool) -> Iterator[str]:
    yield tally(result)
    tasks = [task for task in lab.tasks if any(verdict.task == task.name for verdict in result.verdicts)]
    hidden = round(sum(task_points(task, lab) for task in tasks) - sum(v.points for v in result.verdicts), 2)
    everything = len(tasks) == len(lab.tasks)
    if hidden:
        yield f"Hidden checks hold another {hidden:g} points. They try the same rules on other data."
    if everything and lab.settings.by_hand:
        yield f"The teaching staff award another {lab.settings.by_hand:g} by hand."
    if bonus := dict.fromkeys(verdict.part for verdict in result.verdicts if verdict.bonus):
        yield f"In this course, the extras ({', '.join(bonus)}) are a bonus."
    if step := _next_step(result, lab, everything, zipped):
        yield f"\nNext: {step}"


def syntax_errors(result: Result) -> Iterator[str]:
    """The checks work around these, but the student's own programs cannot run until they are gone."""
    for name, source in result.sources.items():
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                compile(source, name, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            yield f"the syntax error in {name}, line {getattr(error, 'lineno', 1)}. Python cannot run that file at all."


def _next_step(result: Result, lab: Assignment, everything: bool, zipped: bool) -> str:
    for problem in syntax_errors(result):
        return f"fix {problem}"
    failed = next((verdict for verdict in result.verdicts if not verdict.passed), None)
    if not failed or not failed.finding:
        if not everything:
            return "run `python check.py` to see what is left."
        return "" if zipped else "run `python check.py --zip`, and hand in what it writes."
    task = next(task for task in lab.tasks if task.name == failed.task)
    name = f"{task.heading} ({task.name})"
    if failed.outcome is Outcome.NOT_WRITTEN:
        return f"do {name}. {failed.finding.hint or f'It is in {task.file}.'}"
    for edit in (edit for c in result.credits if c.task == task.name and c.complete for edit in c.edits):
        return f"fix {name}. Look at line {edit.line} of {edit.file}."
    to_debug = f" To step through it, run `python check.py {task.name} --debug`." * bool(failed.finding.case)
    return f'fix {name}: "{failed.title}"{to_debug}'
