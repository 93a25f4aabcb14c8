"""Labs of classes: a slip costs a little, even if it shows only in other methods, and spoils no other class."""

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


def report_text(result, config):
    """The report on one line, without the credits' points, which can stand in the middle of a sentence."""
    return " ".join(word for word in report.render(result, config.assignment.tasks).split() if word[0] != "+")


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
            return result.max_score - result.score, report_text(result, config)

        yield grade


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("self.counts = {}", "self.count = {}", "correcting one name on line 4"),
        ("self.counts = {}", "self._counts: dict = {}", "correcting one name on line 4"),
        ("self.counts = {}", "counts = {}", "correcting one name on line 4"),
        ("self.counts = {}", "self.counts = []", "a pair of brackets on line 4"),
        ("self.counts = {}", "self,counts = {}", "mending the punctuation on line 4"),
        ("def add", "Def add", "changing one keyword on line 7"),
        ("get(name, 0)", "get(name)", "which functions are called on line 9"),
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


PETS = """class Pet:
    def __init__(self, name):
        # BEGIN SOLUTION
        self.name = name
        # END SOLUTION

class Dog(Pet):
    def __init__(self, name):
        # BEGIN SOLUTION
        super().__init__(name.title())
        # END SOLUTION

def roll_call(names):
    # BEGIN SOLUTION
    print(*sorted(names))
    # END SOLUTION
"""
PET_CHECKS = {
    "pet": "def test_name(pets): assert pets.Pet('rex').name == 'rex'",
    "dog": "def test_name(pets): assert pets.Dog('rex').name == 'Rex'",
    "roll_call": "def test_order(pets, printed):\n pets.roll_call(['b', 'a'])\n assert printed() == 'a b\\n'",
}


@pytest.fixture(scope="module")
def pets(tmp_path_factory):
    files = {"lab.toml": 'lab = "."', "solution/pets.py": PETS, "student/README.md": ""}
    files |= {f"checks/public/test_{task}.py": text for task, text in PET_CHECKS.items()}
    with Grader(load(as_folder(tmp_path_factory.mktemp("pets"), files) / "lab.toml"), trust=True) as grader:
        yield grader


@pytest.mark.parametrize(
    ("edits", "scores", "said"),
    [
        ({"class Dog": "class dog"}, [10, 0, 10], "pets.py has no class called Dog"),
        ({"class Dog": "Class Dog"}, [10, 0, 10], "SyntaxError"),
        ({"Dog(Pet):": "Dog(Pet)"}, [10, 10, 10], "SyntaxError"),
        ({"super()": "super"}, [10, 7.5, 10], "a pair of brackets on line 10"),
        ({"sorted(names)": "names.sort()"}, [10, 10, 7.5], "which functions are called on line 15"),
        ({"class Pet": "from sys import stdout\nclass Pet", "(names))": "(names), file=stdout)"}, [10, 10, 10], ""),
    ],
)
def test_a_file_of_several_classes(pets, edits, scores, said):
    code = PETS
    for old, new in edits.items():
        code = code.replace(old, new)
    result = pets.config.scored(pets.grade(Submission({"pets.py": code.encode()})))
    text = report_text(result, pets.config)
    assert list(result.task_scores.values()) == scores and said in text, text
