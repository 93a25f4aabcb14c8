"""The Otter test files in the student zip. Each runs the public checks of one task."""

from autograder.harness.contract import TOPICS

TEMPLATE = '''"""Lets lab.ipynb run the same checks as `python check.py {topic}`."""

from otter.test_files import test_case

from autograder.harness.notebook import require

OK_FORMAT = False
name = "{task}"


@test_case(name="public checks")
def test_public_checks():
    require("{topic}")
'''


def student_tests() -> dict[str, bytes]:
    """Named by task, since in a zip of the whole folder a tests/elbow.py would rival the student's own."""
    files = {}
    for name, topic in TOPICS.items():
        task = topic.task.replace(" ", "")
        files[f"tests/{task}.py"] = TEMPLATE.format(topic=name, task=task).encode()
    return files
