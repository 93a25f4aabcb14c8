"""`kmeans-lab grade`: one submission, from its path to results.json."""

import json
import sys
from datetime import datetime, timedelta
from pathlib import Path

from autograder.config import Config
from autograder.files import write_whole
from autograder.grading import results_json
from autograder.grading.grader import Grader
from autograder.grading.intake import read_submission
from autograder.harness import report
from autograder.harness.result import Result


def grade(path: Path, out: Path, config: Config, *, trust: bool, metadata: Path | None = None) -> Result:
    """Grade, write out/results.json, and print the staff's report, which shows the hidden checks too."""
    submission = read_submission(path, config.assignment)
    out.mkdir(parents=True, exist_ok=True)
    with Grader(config, trust=trust, private=[path, out, *filter(None, [metadata])]) as grader:
        result = config.scored(grader.grade(submission))
    write_whole(out / "results.json", results_json.render(result, config).encode())
    print(report.render(result, config.assignment.tasks, sys.stdout.encoding))
    print("\n" + "  ".join(f"{part} {score:g}" for part, score in result.part_scores.items()))
    print("No score: the grader failed." if result.faulty else f"Score: {result.score:g}/{result.max_score:g}")
    for flag in result.flags:
        print(f"Needs a person: {flag.name}. {flag.advice}")
    if metadata and (line := lateness(metadata, config.due)):
        print(line)
    return result


def lateness(metadata: Path, lab_due: datetime | None) -> str:
    """Return a line for staff if the work is late. Gradescope's due date comes first, as it has the extensions."""

    def time(text: str) -> datetime:
        return datetime.fromisoformat(text.replace("Z", "+00:00"))

    try:
        record = json.loads(metadata.read_bytes())
        submitted = time(record["created_at"])
        own = [(user.get("assignment") or {}).get("due_date") for user in record.get("users") or []]
        stated = list(filter(None, own)) or [(record.get("assignment") or {}).get("due_date")]
        due = max(map(time, filter(None, stated)), default=lab_due)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return f"Lateness is unknown: {metadata.name} does not give the times."
    if not due:
        return ""
    if not due.tzinfo or not submitted.tzinfo:
        return "Lateness is unknown: the due date or the submission's time has no time zone."
    if submitted <= due:
        return ""
    delay = timedelta(seconds=round((submitted - due).total_seconds()))
    return f"Late: handed in {delay} after the due date, {due.isoformat(' ', 'minutes')}. Nothing was taken off here."
