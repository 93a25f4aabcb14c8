"""The public checks, as Otter's test files run them for lab.ipynb."""

from pathlib import Path

from autograder.harness import report, student


def require(topic: str) -> None:
    """Print the report that check.py would, and raise unless every check passes.

    Otter would put the text of an exception into the page as HTML, so that holds nothing of the student's.
    """
    result = student.check(Path(__file__).parents[2], topic)
    print(report.render(result))
    if not all(verdict.passed for verdict in result.verdicts):
        raise AssertionError(student.summary(result))
