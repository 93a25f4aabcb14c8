"""Slips in a class's __init__ show only in other methods, and still cost only what a slip costs."""

import pytest

from autograder.config import load
from autograder.grading.grader import Grader
from autograder.harness import report
from autograder.harness.submission import Submission
from uploads import as_folder

CODE = """class Tally:
    def __init__(self):
        # BEGIN SOLUTION
        self.counts = {}
        # END SOLUTION

    def add(self, name):
        # BEGIN SOLUTION
        self.counts[name] = self.counts.get(name, 0) + 1
        # END SOLUTION

    def __str__(self):
        # BEGIN SOLUTION
        return f"{len(self.counts)} names"
        # END SOLUTION
"""
CHECKS = {
    "init": "def test_empty(tally): assert tally.counts == {}\n",
    "add": "def test_twice(tally):\n tally.add('a'), tally.add('a')\n assert tally.counts == {'a': 2}\n",
    "str": "def test_text(tally):\n tally.add('a')\n assert str(tally) == '1 names'\n",
}
FIXTURE = "import pytest\n@pytest.fixture\ndef tally(counting): return counting.Tally()\n"


@pytest.fixture(scope="module", params=["a task for each method", "one task"])
def grade(request, tmp_path_factory):
    checks = {"tally": "".join(CHECKS.values())} if request.param == "one task" else CHECKS
    points = "".join(f"{task} = 12\n" for task in checks)
    files = {"lab.toml": f'lab = "."\n[points]\n{points}', "solution/counting.py": CODE, "student/README.md": ""}
    files |= {f"checks/public/test_{task}.py": text for task, text in checks.items()} | {"checks/conftest.py": FIXTURE}
    config = load(as_folder(tmp_path_factory.mktemp("tally"), files) / "lab.toml")
    with Grader(config, trust=True) as grader:

        def grade(old, new):
            result = config.scored(grader.grade(Submission({"counting.py": CODE.replace(old, new).encode()})))
            return result.max_score - result.score, " ".join(report.render(result, config.assignment.tasks).split())

        yield grade


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("self.counts = {}", "self.count = {}", "changing the name that a value is kept under on line 4"),
        ("self.counts = {}", "self._counts: dict = {}", "changing the name that a value is kept under on line 4"),
        ("self.counts = {}", "counts = {}", "changing the name that a value is kept under on line 4"),
        ("self.counts.get", "self.count.get", "correcting one name on line 9"),
        *(("__init__", name, "a function's header on line 2") for name in ("_init_", "__int__", "init", "__innit__")),
        ("__str__", "_str_", "a function's header on line 12"),
    ],
)
def test_a_slip_costs_a_quarter_of_one_task(grade, old, new, said):
    lost, text = grade(old, new)
    assert lost == 3 and said in text, text


def test_an_inherited_method_that_does_the_work_costs_nothing(grade):
    assert grade("__str__", "__repr__")[0] == 0


def test_a_wrong_value_under_a_wrong_name_is_not_nearly_right(grade):
    lost, text = grade("self.counts = {}", "self.count = 7")
    assert lost >= 12 and "makes every public check pass" not in text
