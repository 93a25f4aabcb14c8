"""`kmeans-lab grade`: one submission, from its path to results.json."""

import json
import sys
from datetime import datetime
from pathlib import Path

from autograder import late_policy
from autograder.config import Config
from autograder.errors import LabError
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
    print(report.render(result, config.assignment.tasks, sys.stdout.encoding, edits=True))
    print("\n" + "  ".join(f"{part} {score:g}" for part, score in result.part_scores.items()))
    print("No score: the grader failed." if result.faulty else f"Score: {result.score:g}/{result.max_score:g}")
    for flag in result.flags:
        print(f"Needs a person: {flag.name}. {flag.advice}")
    if metadata and (line := lateness(metadata, config)):
        print(line)
    return result


def lateness(metadata: Path, config: Config) -> str:
    """Return a line for staff if the work is late. Gradescope's due date comes first, as it has the extensions."""

    def time(text: str) -> datetime:
        return datetime.fromisoformat(text.replace("Z", "+00:00"))

    try:
        record = json.loads(metadata.read_bytes())
        submitted = time(record["created_at"])
        own = [(user.get("assignment") or {}).get("due_date") for user in record.get("users") or []]
        stated = list(filter(None, own)) or [(record.get("assignment") or {}).get("due_date")]
        due = max(map(time, filter(None, stated)), default=None)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return f"Lateness is unknown: {metadata.name} does not give the times."
    try:
        late = late_policy.assess(config, submitted, due)
    except LabError as error:
        return f"Lateness is unknown. {error}"
    if not (late.days and late.due):
        return ""
    days, when = late_policy.days_text(late.days), late_policy.shown(late.due)
    return f"Late by {days}: it was due on {when}. Nothing was taken off here."
