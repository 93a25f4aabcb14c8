import re

from autograder.harness.failure import Failure


def test_signed(lab):
    """honorcode.txt is signed."""
    try:
        *statement, signature = re.split(r"(?i)signed\s*:", lab.text("honorcode.txt"))
    except Failure as failure:
        raise Failure(failure.detail, "honor-unsigned") from failure
    just_a_name = len(signature) < 80
    if not any(map(str.isalpha, signature)) or not (statement or just_a_name):
        raise Failure("There is no name in honorcode.txt.", "honor-unsigned", unwritten=True)
