"""The students' notebook, and the Otter test files through which it runs the public checks."""

import json
from collections.abc import Collection, Sequence

from autograder.harness.assignment import Task

NAME = "lab.ipynb"
TEMPLATE = '''"""Lets lab.ipynb run the same checks as `python check.py {task}`."""

from otter.test_files import test_case

from autograder.home.notebook import require

OK_FORMAT = False
name = "{name}"


@test_case(name="public checks")
def test_public_checks():
    require("{task}")
'''


def otter_tests(tasks: Sequence[Task]) -> dict[str, bytes]:
    """They are named after the headings, such as task2, which is what the notebook asks for."""
    names = {task.heading.replace(" ", ""): task.name for task in tasks}
    return {f"otter_tests/{name}.py": TEMPLATE.format(name=name, task=task).encode() for name, task in names.items()}


def without_parts(notebook: bytes, parts: Collection[str]) -> bytes:
    """Drop the cells that have a tag of the form part:NAME for one of these parts."""
    document, tags = json.loads(notebook), {f"part:{part}" for part in parts}
    document["cells"] = [cell for cell in document["cells"] if not tags & set(cell["metadata"].get("tags", ()))]
    return json.dumps(document, indent=1, ensure_ascii=False).encode() + b"\n"
