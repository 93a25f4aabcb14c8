"""`kmeans-lab grade`: one submission, from its path to results.json."""

import sys
from pathlib import Path

from autograder.config import Config
from autograder.files import write_whole
from autograder.grading import results_json
from autograder.grading.grader import with_judge
from autograder.grading.intake import read_submission
from autograder.harness import report
from autograder.harness.result import Result


def grade(path: Path, out: Path, config: Config, *, trust: bool) -> Result:
    """Grade, write out/results.json, and print the staff's report, which shows the hidden checks too."""
    submission = read_submission(path)
    out.mkdir(parents=True, exist_ok=True)
    result = with_judge(config, lambda judge: judge.judge(submission), trust=trust, private=[path, out])
    write_whole(out / "results.json", results_json.render(result, config).encode())
    print(report.render(result, sys.stdout.encoding))
    print("\n" + "  ".join(f"{part} {score:g}" for part, score in result.part_scores.items()))
    print("No score: the grader failed." if result.faulty else f"Score: {result.score:g}/{result.max_score:g}")
    if result.flags:
        print(f"Needs a person: {'; '.join(result.flags)}")
    return result
