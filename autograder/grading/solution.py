"""The lab's solution, which must pass the checks before any student is held to them."""

from collections.abc import Iterable

from autograder.config import Config
from autograder.errors import LabError
from autograder.grading.intake import read_submission
from autograder.harness.result import Verdict
from autograder.harness.submission import Submission


def read(config: Config) -> Submission:
    return read_submission(config.assignment.solution, config.assignment)


def require_passes(verdicts: Iterable[Verdict], config: Config) -> None:
    for verdict in verdicts:
        if verdict.finding:
            why = verdict.finding.detail.partition("\n")[0]
            command = f"kmeans-lab grade {config.assignment.solution} --config {config.path}"
            raise LabError(f"the solution fails {verdict.id} ({why}); see `{command}`")
