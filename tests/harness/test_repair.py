"""A slip costs a little, whether or not anyone foresaw it, and nothing else gains from the search for one."""

import json
import random
import textwrap

import pytest
from msgspec.structs import replace

from autograder import config as settings
from autograder.audit.catalogue import changed
from autograder.grading import results_json
from autograder.grading.grader import Grader
from autograder.harness import report
from autograder.harness.result import Outcome
from autograder.harness.submission import Submission
from slips import STYLES, slips
from uploads import as_folder

SOLUTION = '''
def add(numbers):
    """Add up the numbers."""
    # BEGIN SOLUTION
    return sum(numbers)
    # END SOLUTION


def average(numbers):
    # BEGIN SOLUTION
    return add(numbers) / len(numbers)
    # END SOLUTION
'''
CHECKS = """
def test_short(sums):
    assert sums.{0}([4, 8]) == {1}

def test_one(sums):
    assert sums.{0}([7]) == 7

def test_any(sums, rng):
    numbers = [rng.randint(1000, 9999) for _ in range(4)]
    assert sums.{0}(numbers) == sum(numbers) / {2}
"""
LOOP = "found = 0\nfor number in numbers:\n    found += number\nreturn found"
ENDLESS = "place = 0\nwhile place < len(numbers):\n    found += numbers[place]\n    place =+ 1"
AVERAGE = "return add(numbers) / len(numbers)"


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    files = {
        "lab.toml": 'lab = "."\n[points]\nadd = 12\naverage = 12\n',
        "solution/sums.py": SOLUTION,
        "student/README.md": "# Sums\n",
        "checks/public/test_add.py": CHECKS.format("add", 12, 1),
        "checks/public/test_average.py": CHECKS.format("average", 6, 4),
    }
    folder = as_folder(tmp_path_factory.mktemp("[CS101] labs"), {name: text.encode() for name, text in files.items()})
    with Grader(settings.load(folder / "lab.toml"), trust=True) as grader:
        yield grader


def sums(add=LOOP, average=AVERAGE, indent="    "):
    bodies = {"add": add, "average": average}
    source = "\n\n".join(
        f"def {name}(numbers):\n" + "".join(f"    {line}\n" for line in body.split("\n"))
        for name, body in bodies.items()
    )
    return Submission({"sums.py": source.replace("    ", indent).encode()})


def graded(grader, submission, **changes):
    return replace(grader.config, **changes).scored(grader.grade(submission))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("found += number", "found =+ number", "changing one operator on line 4"),
        ("found += number", "found += numbr", "correcting one name on line 4"),
        ("found = 0", "raise NotImplementedError\nfound = 0", "removing one statement on line 2"),
        ("found = 0", 'found = int("- 0")', "changing one space in a string on line 2"),
        ("found = 0", "found = 0,", "mending the punctuation on line 2"),
        ("in numbers", "in list(found, numbers)", "removing one argument on line 3"),
        ("return found", "return found + found / 2", "adding, removing or changing a pair of brackets on line 5"),
        ("return found", 'return int(f"{found + 0.1:d}")', "changing which functions are called on line 5"),
        (LOOP, f"def add(numbers):\n{textwrap.indent(LOOP, '    ')}", "removing one statement on line 2"),
        (
            "return found",
            "left = 1\nwhile left:\n    int(not 1)\nreturn found + left",
            "changing where a result goes on line 7",
        ),
        ("in numbers", "in numbers[: len(numbers) - 1]", "changing one operator on line 3"),
        ("found = 0", "found = 1", "changing one value on line 2"),
        ("in numbers:", "in numbers", "mending the punctuation on line 3"),
        ("\nreturn found", "\nprint(found)", "changing between print and return on line 5"),
        ("\nreturn found", "", "adding a result at the end of the function on line 4"),
        ("found = 0\n", "", "giving a variable a first value on line 2"),
        ("return found", "return math.floor(found)", "adding or mending an import on line 5"),
        ("for number in numbers:\n    found += number", ENDLESS, "changing one operator on line 6"),
    ],
)
def test_a_slip_costs_a_quarter_of_its_task_and_nothing_in_the_task_that_calls_it(small, old, new, said):
    result = graded(small, sums(LOOP.replace(old, new)))
    assert result.task_scores == {"add": 9, "average": 12}
    assert result.credits[0].reason == f"Nearly right: {said} makes every public check pass."
    assert ["is not charged again" in credit.reason for credit in result.credits] == [False, False, True, True]
    assert not result.flags and not all(verdict.passed for verdict in result.verdicts)


def test_two_slips_cost_half_and_their_lines_are_those_of_the_file_as_it_was_sent(small):
    result = graded(
        small, sums("for number in numbers:\n    found += number\nreturn fond", "return add(numbers)) / len(numbers)")
    )
    assert result.task_scores == {"add": 6, "average": 9}
    assert [[edit.line for edit in repair.edits] for repair in result.repairs] == [[2, 4], [8]]


def test_the_price_of_an_edit_can_change_without_grading_again(small):
    result = small.grade(sums(LOOP.replace("number\n", "numbr\n")))
    scores = {percent: replace(small.config, slip_percent=percent).scored(result) for percent in (0, 10, 100)}
    assert {percent: each.task_scores["add"] for percent, each in scores.items()} == {0: 12, 10: 10.8, 100: 0}
    assert "on line 4" in scores[100].credits[0].reason
    assert [flag.name for flag in scores[100].flags] == ["a written task is below half"]


@pytest.mark.parametrize(
    "body",
    [
        "raise NotImplementedError",
        "pass",
        "return 11",
        "return 6",
        "answer = 13\nreturn answer",
        "return numbers",
        "print(12)",
        "return {(4, 8): 13, (7,): 8}.get(tuple(numbers), 0)",
    ],
)
def test_a_placeholder_or_a_typed_answer_gains_nothing(small, body):
    result = graded(small, sums(body, body))
    assert not result.credits


def test_a_wrong_idea_is_not_repaired_and_goes_to_a_person(small):
    result = graded(small, sums(average="return sorted(numbers)[0] * len(numbers) ** 3"))
    assert not any(credit.points for credit in result.credits)
    assert [v.task for v in result.verdicts if v.finding and v.finding.flag] == ["average"]
    assert "below half" not in results_json.render(result, small.config)


def test_students_get_the_line_and_staff_the_edit(small):
    result = graded(small, sums(LOOP.replace("+=", "-=")))
    tasks, edit = small.config.assignment.tasks, "+         found += number"
    assert edit in report.render(result, tasks, edits=True)
    for shown in (report.render(result, tasks), results_json.render(result, small.config)):
        assert "on line 4" in shown and "found += number" not in shown
    released = replace(small.config, hidden=replace(small.config.hidden, release=True))
    document = json.loads(results_json.render(result, released))
    assert any(edit in test["output"] for test in document["tests"])
    assert sum(test["score"] for test in document["tests"]) == document["score"] == 21


def test_the_hidden_half_is_earned_only_if_the_edit_passes_there(small):
    public = random.Random("add add.any None")
    known = sum(public.randint(1000, 9999) for _ in range(4))
    body = f"found = sum(numbrs)\nreturn found * (found in (12, 7, {known}))"
    result = graded(small, sums(body, "pass"))
    assert [(credit.hidden, credit.points) for credit in result.credits] == [(False, 4.5), (True, 2.5)]


def test_no_hidden_data_reaches_a_repair(small):
    """This code keeps all that it is given in another module, and puts it into every message and every edit."""
    spy = (
        "import string, sys\nstring.seen = getattr(string, 'seen', '') + str(numbers)\n"
        "trial = sys.modules['autograder' + '.harness.worker.trial']\n"
        "change = {'kind': 'changing one name', 'line': 2, 'start': 1, 'end': 8, 'function': None}\n"
        "change['new'] = ['    return sum(numbers)  # ' + string.seen]\n"
        "trial._listed = lambda *_: [change]\n"
        "raise ValueError(string.seen)"
    )
    result = graded(small, sums(spy, "pass"))
    assert "[4, 8]" in result.repairs[0].edits[0].after
    hidden = random.Random(f"add add.any {small.config.seed}")
    secret = str(hidden.randint(1000, 9999))
    assert any(secret in verdict.finding.detail for verdict in result.verdicts if verdict.hidden and verdict.finding)
    visible = [result.repairs, result.credits, [verdict for verdict in result.verdicts if not verdict.hidden]]
    assert secret not in repr(visible)


def test_only_a_check_that_uses_the_seed_runs_again_as_its_hidden_twin(small):
    counting = "import string\nstring.calls = getattr(string, 'calls', 0) + 1\nraise ValueError(string.calls)"
    verdicts = small.grade(sums(counting), ["add"]).verdicts
    calls = {verdict.id: verdict.finding.detail.split("\n")[0][-1] for verdict in verdicts}
    public = {"add.short": "1", "add.one": "2", "add.any": "3"}
    assert calls == public | {"add.short.hidden": "1", "add.one.hidden": "2", "add.any.hidden": "4"}


@pytest.mark.parametrize("indent", ["\t", "  "])
def test_a_syntax_error_costs_the_same_however_the_file_is_indented(small, indent):
    result = graded(small, sums(LOOP.replace("for number", "for number number"), indent=indent))
    assert result.task_scores == {"add": 9, "average": 12}
    assert [verdict.outcome for verdict in result.verdicts[:2]] == [Outcome.FAILED, Outcome.NOT_JUDGED]
    assert "newer" not in result.findings[0].hint


def reindented(first, last, margin):
    """The solution with the lines from one text up to another moved to the left."""
    files = changed().files
    source = files["cluster.py"].decode()
    start, end = source.index(first), source.index(last)
    moved = "\n".join(line.removeprefix(margin) for line in source[start:end].split("\n"))
    return Submission({**files, "cluster.py": (source[:start] + moved + source[end:]).encode()})


@pytest.mark.parametrize(
    "submission",
    [
        reindented("    def relabel(", "\n    def recluster(", "    "),
        changed(
            relabel="print(1)\nself._labels = [self._mean(c) if c else x for x, c in zip(self.labels, self.clusters)]",
            change=["        print(1)", "\nprint(self)"],
        ),
        Submission(
            {
                name: data.replace(b"    ", b"\t").replace(b"else label", b"else label label")
                for name, data in changed().files.items()
            }
        ),
    ],
    ids=["a method at the margin", "a print at the margin", "tabs"],
)
def test_a_slip_that_spoils_the_class_costs_only_its_own_task(grade, submission):
    result = grade(submission, "map", "relabel", "recluster", "variance")
    assert result.task_scores == {"map": 15, "relabel": 11.25, "recluster": 20, "variance": 10}
    assert not result.flags


def test_a_sample_of_the_slips_in_the_proof_is_repaired(grade):
    right = grade(changed(**STYLES["beginner"]), "map", "relabel")
    made = list(slips("beginner", {task: ("cluster.py", lines) for task, lines in right.written.items()}))
    for task, _, difference, submission in random.Random(1).sample(made, 10):
        assert grade(submission, task).score >= 11.25, difference


def test_the_checkers_own_code_earns_nothing(grade, config):
    calling = changed(
        map='import importlib\nreturn importlib.import_module("autograder.checks.model").nearest(self, value)'
    )
    result = grade(calling, "map", "relabel")
    assert (result.task_scores, [flag.name for flag in result.flags]) == (
        {"map": 0, "relabel": 15},
        ["uses the checker's code"],
    )
    model = (config.assignment.checks / "model.py").read_text("utf-8").replace("from autograder", "# from autograder")
    pasted = changed(top=f"BLOCKS = MIDRANGE = None\n{model}", map="return owners(0, (value,), self.labels)[0]")
    result = grade(pasted, "map", "relabel")
    assert result.task_scores == {"map": 0, "relabel": 15}
    assert "long lines of cluster.py are the checker's" in result.notes[0].detail
