"""A result in Gradescope's format."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from autograder.config import Config
from autograder.harness import report
from autograder.harness.diagnoses import BELOW_HALF
from autograder.harness.result import Credit, Outcome, Result, Verdict
from autograder.harness.text import printable

FORMAT = 1
NOT_A_MARK = "The grader failed, so this is not your mark. Please tell your instructor."
# Gradescope needs a score, either for the whole or for each test.
NOT_GRADED = {"name": "Not graded", "score": 0, "max_score": 0, "status": "failed", "output": NOT_A_MARK}


def for_students(result: Result, config: Config) -> Result:
    """The result without the hidden checks' messages or the repairs' edits, unless lab.toml releases them."""
    begun = {v.task for v in result.verdicts if not v.hidden and v.outcome is not Outcome.NOT_WRITTEN}
    unjudged = {v.id for v in result.verdicts if not v.hidden and v.outcome is Outcome.NOT_JUDGED}

    def shown(verdict: Verdict) -> Verdict:
        if verdict.finding and verdict.finding.flag == BELOW_HALF:  # It depends on the hidden checks.
            verdict = replace(verdict, finding=replace(verdict.finding, flag=None))
        if not verdict.hidden or config.hidden.release:
            return verdict
        # A hidden check that has not passed may say why only by repeating what the public checks say.
        outcome = verdict.outcome
        if outcome not in (Outcome.PASSED, Outcome.FAULT):
            is_unjudged = verdict.id.removesuffix(".hidden") in unjudged
            outcome = (
                Outcome.NOT_JUDGED if is_unjudged else Outcome.FAILED if verdict.task in begun else Outcome.NOT_WRITTEN
            )
        return replace(verdict, outcome=outcome, finding=None)

    def withheld(credit: Credit) -> Credit:
        return replace(credit, edits=tuple(replace(edit, before="", after="") for edit in credit.edits))

    credits = result.credits if config.hidden.release else tuple(map(withheld, result.credits))
    return replace(result, verdicts=tuple(map(shown, result.verdicts)), credits=credits, repairs=())


def render(result: Result, config: Config) -> str:
    shown = for_students(result, config)
    document = {
        # A grader fault must not pass for a low score.
        **({} if result.faulty else {"score": result.score}),
        "execution_time": round(result.seconds, 2),
        "output": _summary(shown),
        "output_format": "text",
        "test_output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {
            "format": FORMAT,
            "flags": [flag.name for flag in shown.flags],
            "notes": [note.diagnosis for note in result.notes],
        },
        "tests": [{"number": str(number), **test} for number, test in enumerate(_tests(shown, config), 1)]
        or [NOT_GRADED],
    }
    return msgspec.json.format(msgspec.json.encode(document)).decode() + "\n"


def _summary(result: Result) -> str:
    if not result.verdicts:
        return "\n\n".join([NOT_A_MARK, *(f"The reason: {printable(note.detail)}" for note in result.notes)])
    score, points = result.public_score, sum(verdict.max_score for verdict in result.verdicts if not verdict.hidden)
    lines = [f"Public checks: {score:g} of {points:g} points. Hidden checks try the same rules on other data."]
    if result.faulty:
        lines.insert(0, NOT_A_MARK)
    return "\n\n".join(lines + [printable(report.explain(note)) for note in result.notes])


def _tests(result: Result, config: Config) -> Iterator[dict[str, Any]]:
    """Each task's checks, and then its credit. Gradescope adds a score above the maximum like any other."""

    def placed(line: Verdict | Credit, title: str) -> dict[str, Any]:
        return {
            "name": f"{line.task}: {title}{' (hidden)' * line.hidden}",
            "tags": [line.part, "hidden" if line.hidden else "public"],
            "visibility": config.hidden.visibility if line.hidden else "visible",
        }

    for task in result.task_scores:
        for verdict in (verdict for verdict in result.verdicts if verdict.task == task):
            yield placed(verdict, verdict.title) | {
                "score": verdict.score,
                "max_score": verdict.max_score,
                "status": "passed" if verdict.passed else "failed",
                "output": report.message(verdict) or "Grader fault." * (verdict.outcome is Outcome.FAULT),
                "extra_data": {
                    "id": verdict.id,
                    "outcome": verdict.outcome.value,
                    "diagnosis": verdict.finding and verdict.finding.diagnosis,
                },
            }
        for credit in (credit for credit in result.credits if credit.task == task):
            kind = "repair" if credit.edits else "credit"
            yield placed(credit, "Credit" if credit.points else "Where to look") | {
                "score": credit.points,
                "max_score": 0,
                "status": "passed",
                "output": f"{credit.reason}\n{report.changes(credit)}".strip(),
                "extra_data": {
                    "id": f"{task}:{kind}{'.hidden' * credit.hidden}",
                    "outcome": "credit",
                    "diagnosis": None,
                },
            }
