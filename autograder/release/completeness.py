"""Proves that the checks tell the solution from the skeleton."""

from autograder.config import Config
from autograder.errors import LabError
from autograder.grading.intake import read_submission
from autograder.grading.pool import grade_all
from autograder.harness.result import Outcome
from autograder.harness.submission import Submission


def prove(blank: Submission, config: Config) -> float:
    """The solution must pass every check, and the skeleton none. Returns the points that the checks hold."""
    folder = config.assignment.solution
    jobs = {"solution": read_submission(folder, config.assignment), "blank": blank}
    results = dict(grade_all(jobs.items(), config, trust=True))
    for verdict in results["solution"].verdicts:
        if verdict.finding:
            why = verdict.finding.detail.partition("\n")[0]
            if verdict.outcome is Outcome.FAULT:
                raise LabError(f"the check {verdict.id} is broken: {why}")
            raise LabError(f"the solution fails {verdict.id} ({why}); see `kmeans-lab grade {folder}`")
    for name, result in results.items():
        if result.faulty:
            raise LabError(f"the grader failed on the {name} files: {result.findings[-1].detail}")
    for verdict in results["blank"].verdicts:
        if verdict.passed:
            raise LabError(f'the untouched skeleton must fail every check, but passes {verdict.id}, "{verdict.title}"')
    return config.scored(results["solution"]).max_score
