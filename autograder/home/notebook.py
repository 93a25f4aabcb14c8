"""The public checks, as Otter's test files run them for lab.ipynb."""

from autograder.harness import report
from autograder.home import folder
from autograder.home.summary import tally


def require(task: str) -> None:
    """Print the report that check.py would, and raise unless every check passes.

    Otter would put the text of an exception into the page as HTML, so that holds nothing of the student's.
    """
    assignment = folder.assignment()
    result = folder.check(assignment, [task])
    print(report.render(result, assignment.tasks))
    if not all(verdict.passed for verdict in result.verdicts):
        raise AssertionError(tally(result))
