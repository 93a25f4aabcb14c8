"""A result as plain text."""

import itertools
import re
import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence

from autograder.harness.assignment import Task
from autograder.harness.result import Credit, Finding, Outcome, Result, Verdict
from autograder.harness.text import encodable

WIDEST, NARROWEST = 100, 40
LONGEST_CASE = 8000  # Characters.
INDENT = " " * 6
NOT_WRITTEN = "This is not written yet."
NOT_JUDGED = "This rule could not be judged, because of another mistake."
WAIVED = "Everyone is awarded this check."
MARKS = {
    Outcome.PASSED: "✓",
    Outcome.FAILED: "✗",
    Outcome.NOT_WRITTEN: "○",
    Outcome.NOT_JUDGED: "?",
    Outcome.FAULT: "!",
}
PLAIN_MARKS = str.maketrans({"✓": "+", "✗": "x", "○": "o"})


def explain(finding: Finding) -> str:
    return "\n".join(filter(None, [shown_case(finding), finding.detail, finding.hint and f"Hint: {finding.hint}"]))


def shown_case(finding: Finding) -> str:
    """The case, cut short if nobody could read it all. `check.py --debug` writes the whole of it."""
    case = finding.case
    if len(case) <= LONGEST_CASE:
        return case
    return f"{case[: LONGEST_CASE // 2]}\n# ... This case is too long to show whole ...\n{case[-LONGEST_CASE // 8 :]}"


def message(verdict: Verdict) -> str:
    """All that there is to say about a check, beyond its title and points."""
    if verdict.outcome is Outcome.NOT_WRITTEN:
        return f"{NOT_WRITTEN}\n{_unwritten_advice(verdict)}".strip()
    if verdict.outcome is Outcome.NOT_JUDGED:
        return f"{explain(verdict.finding)}\n{NOT_JUDGED}" if verdict.finding else NOT_JUDGED
    return explain(verdict.finding) if verdict.finding else WAIVED * verdict.waived


def changes(credit: Credit) -> str:
    """The lines of a repair, without and with each edit. It is empty where the edits are withheld."""
    lines = []
    for edit in (edit for edit in credit.edits if edit.before or edit.after):
        lines.append(f"{edit.file} line {edit.line}:")
        lines += [
            f"{sign} {line}" for sign, text in (("-", edit.before), ("+", edit.after)) for line in text.splitlines()
        ]
    return "\n".join(lines)


def first_with_same_cause(verdict: Verdict, verdicts: Sequence[Verdict]) -> Verdict:
    """The check under which this one's failure is explained: the first in its task with the same cause."""
    return next(other for other in verdicts if (other.task, _cause(other)) == (verdict.task, _cause(verdict)))


def _cause(verdict: Verdict) -> object:
    return verdict.finding and (verdict.finding.diagnosis, verdict.finding.file, verdict.finding.line)


def render(result: Result, tasks: Sequence[Task], encoding: str | None = "utf-8", *, edits: bool = False) -> str:
    """The report for a terminal. Each cause is explained once, where it first shows. Only staff get the `edits`."""
    headings = {task.name: task.heading for task in tasks}
    lines = [line for note in result.notes for line in wrapped(f"Note: {explain(note)}\n")]
    for task, group in itertools.groupby(result.verdicts, lambda verdict: verdict.task):
        verdicts = list(group)
        lines.append(f"{task} ({headings[task]})")
        if all(verdict.outcome is Outcome.NOT_WRITTEN for verdict in verdicts):
            lines += _row("○ not written yet", f"0/{round(sum(verdict.points for verdict in verdicts), 2):g}")
            lines += wrapped(_unwritten_advice(verdicts[0]), INDENT)
        else:
            lines += [line for verdict in verdicts for line in _check(verdict, verdicts)]
        credits = [credit for credit in result.credits if credit.task == task]
        for credit in credits:
            lines += _row(f"{'[hidden] ' * credit.hidden}{credit.reason}", f"+{credit.points:g}" * bool(credit.points))
        if edits:
            lines += [INDENT + line for text in dict.fromkeys(map(changes, credits)) for line in text.splitlines()]
    report = "\n".join(lines)
    if not (encoding or "").lower().startswith("utf"):
        report = report.translate(PLAIN_MARKS)
    return encodable(report, encoding)


def say(text: str) -> None:
    """Print text so that it fits the terminal."""
    print(encodable("\n".join(wrapped(text)), sys.stdout.encoding))


def wrapped(text: str, indent: str = "") -> Iterator[str]:
    """A command in backticks stays on one line, so that it can be copied."""
    options = {"initial_indent": indent, "subsequent_indent": indent + "  " * bool(indent), "break_on_hyphens": False}
    for line in text.split("\n"):
        line = re.sub(r"`[^`]{1,60}`", lambda command: command[0].replace(" ", "\0"), line)
        yield textwrap.fill(line, _width(), **options).replace("\0", " ")  # type: ignore[arg-type]


def _check(verdict: Verdict, of_task: Sequence[Verdict]) -> Iterator[str]:
    title = f"{MARKS[verdict.outcome]} {'[hidden] ' * verdict.hidden}{verdict.title}"
    yield from _row(title, f"{verdict.score:g}/{verdict.points:g}")
    if verdict.finding and first_with_same_cause(verdict, of_task) is not verdict:
        if verdict.outcome is not Outcome.NOT_JUDGED:
            yield f"{INDENT}For the same reason as above."
        elif verdict is [each for each in of_task if each.outcome is Outcome.NOT_JUDGED][-1]:
            yield from wrapped("A ? is a rule that could not be judged, because of the mistake above.", INDENT)
    elif text := message(verdict):
        case = shown_case(verdict.finding) if verdict.finding and verdict.outcome is not Outcome.NOT_WRITTEN else ""
        yield from (INDENT + line for line in case.splitlines())  # Code is never wrapped, so that it can be pasted.
        yield from wrapped(text.removeprefix(case).strip(), INDENT)


def _row(title: str, figures: str) -> list[str]:
    first, *rest = textwrap.wrap(title, _width() - len(figures) - 2, initial_indent="  ", subsequent_indent="    ")
    return [f"{first}{figures:>{_width() - len(first)}}".rstrip(), *rest]


def _unwritten_advice(verdict: Verdict) -> str:
    finding = verdict.finding
    if finding and finding.line:
        return f"Replace the placeholder in {finding.file}, line {finding.line}."
    return finding.hint if finding else ""


def _width() -> int:
    return max(NARROWEST, min(WIDEST, shutil.get_terminal_size((WIDEST + 1, 0)).columns - 1))
