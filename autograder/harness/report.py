"""A result as plain text."""

import itertools
import textwrap
from collections.abc import Iterator

from autograder.harness.contract import TOPICS
from autograder.harness.result import Finding, Outcome, Result, Verdict
from autograder.harness.text import encodable

WIDTH = 100
NOT_WRITTEN = "This is not written yet."
MARKS = {Outcome.PASSED: "✓", Outcome.FAILED: "✗", Outcome.NOT_WRITTEN: "○", Outcome.FAULT: "!"}
PLAIN_MARKS = str.maketrans({"✓": "+", "✗": "x", "○": "o"})


def remark(verdict: Verdict) -> str:
    """What a broken part elsewhere means for this check."""
    if not verdict.leans_on:
        return ""
    *others, last = (part.replace("init", "init (tasks 1 and 5)") for part in verdict.leans_on)
    parts = f"{', '.join(others)} and {last}" if others else last
    if verdict.passed:
        return f"This part is fine: it works once {parts} {'are' if others else 'is'} right."
    return f"This check is waiting on {parts}. Start there."


def explain(finding: Finding) -> str:
    return "\n".join(filter(None, [finding.detail, finding.hint and f"Hint: {finding.hint}"]))


def message(verdict: Verdict) -> str:
    """All that there is to say about a check, beyond its title and points."""
    finding = verdict.finding
    if verdict.outcome is Outcome.NOT_WRITTEN:
        return f"{NOT_WRITTEN}\n{remark(verdict) or (finding.hint if finding else '')}".strip()
    if finding and verdict.leans_on:  # Its hint may point at the wrong method.
        return f"{remark(verdict)}\n{finding.detail}"
    return explain(finding) if finding else remark(verdict)


def render(result: Result, encoding: str | None = "utf-8") -> str:
    """The report for a terminal. Each cause is explained once, where it first shows."""
    lines = [line for note in result.notes for line in _wrapped(f"Note: {explain(note)}\n", "")]
    said: set[object] = set()
    for topic, verdicts in itertools.groupby(result.verdicts, lambda verdict: verdict.topic):
        lines.append(f"{topic} ({TOPICS[topic].task})")
        for verdict in verdicts:
            title = f"{MARKS[verdict.outcome]} {'[hidden] ' * verdict.hidden}{verdict.title}"
            unwritten = verdict.outcome is Outcome.NOT_WRITTEN
            points = f"{'not written yet  ' * unwritten}{verdict.score:g}/{verdict.points:g}"
            lines.append(f"  {title} {points:>{max(0, WIDTH - len(title) - 3)}}")
            text = message(verdict).removeprefix(NOT_WRITTEN).strip()
            cause = topic, verdict.passed, verdict.leans_on or (verdict.finding and verdict.finding.diagnosis)
            if text and not said & {cause, text}:
                said |= {cause, text}
                lines += _wrapped(text, " " * 6)
            elif verdict.outcome is Outcome.FAILED:
                lines.append("      For the same reason as above.")
    report = "\n".join(lines)
    if not (encoding or "").lower().startswith("utf"):
        report = report.translate(PLAIN_MARKS)
    return encodable(report, encoding)


def _wrapped(text: str, indent: str) -> Iterator[str]:
    for line in text.split("\n"):
        yield textwrap.fill(line, WIDTH, initial_indent=indent, subsequent_indent=indent + "  ", break_long_words=False)
