"""Through a module's fixture, a check sees what it would see if it had imported the student's file."""

import subprocess
import sys

import pytest

from autograder.config import load
from autograder.grading.grader import Grader
from autograder.harness.result import Outcome
from autograder.harness.submission import Submission
from uploads import as_folder

CODE = """
import collections, dataclasses, itertools

LIMIT = 3
Pair = collections.namedtuple("Pair", "x y")

@dataclasses.dataclass
class Point:
    x: int

class Broken(ValueError):
    pass

class Box:
    def __init__(self, items): self.items = items
    def add(self, item): self.items.append(item)
    def get(self): return self.items
    def __len__(self): return len(self.items)
    def __repr__(self): return f"Box({self.items})"
    def __eq__(self, other): return True
    def __sub__(self, other): return 0
    def __add__(self, other): return Box(self.items + other.items)

def same(value):
    # BEGIN SOLUTION
    return value
    # END SOLUTION

def make(code): return eval(code)
def push(items, item, then=None):
    items.append(item)
    if then: raise Broken(then)
def apply(function, value): return function(value)
def remember(item, seen=[]):
    seen.append(item)
    return len(seen)
def halve(number): return number // 2
"""
RIGHT = """
import math
from collections import deque
from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest

from autograder.harness.remote import Code

def test_types(zoo):
    values = [(1,), [1], {1}, frozenset({(1, 2)}), {(1, 2): [None], 3: {True}}, set(), (), 2**200, -0.0, math.inf, 1j]
    values += [b"\\xff", "\\ud800 {} '\\n", Fraction(1, 3), Decimal("0.10"), date(2027, 1, 2), deque([1]), True, None]
    for value in values:
        assert repr(zoo.same(value)) == repr(value)
        assert zoo.apply(repr, value) == repr(value)
    assert math.isnan(zoo.same(math.nan))

def test_variants_of_containers(zoo):
    assert zoo.make("collections.Counter('aab'), Pair(1, 2)") == ({"a": 2, "b": 1}, (1, 2))

def test_arguments_change(zoo):
    inner = [1]
    zoo.push(inner, 2)
    zoo.apply(Code("lambda pair: pair[0]['key'].append(3)"), ({"key": inner},))
    assert inner == [1, 2, 3] and zoo.same(inner) is inner and zoo.apply(list, inner) is not inner

def test_shared_rows(zoo):
    grid = zoo.make("[[0]] * 2")
    assert grid[0] is grid[1]

def test_objects(zoo):
    box = zoo.Box(items := [1])
    box.add(2)
    assert items == [1, 2]
    box.get().append(3)
    assert len(box) == 3 and repr(box + box) == "Box([1, 2, 3, 1, 2, 3])"
    assert zoo.Point(1) != zoo.Point(2) and zoo.Point(1) != 1 and not zoo.Point(1) != zoo.Point(1)
    box.items = [9]
    assert box.items == [9] and isinstance(box, zoo.Box) and zoo.same([box])[0] is box and zoo.LIMIT == 3

def test_functions_and_generators(zoo):
    assert zoo.make("lambda x: x + 1")(1) == 2 and zoo.apply(zoo.halve, 8) == 4
    assert list(zoo.make("(x for x in [None, 2])")) == [None, 2]

def test_exceptions(zoo):
    items = []
    for kind in (zoo.Broken, ValueError):
        with pytest.raises(kind, match="^oh$"):
            zoo.push(items, 1, then="oh")
    assert items == [1, 1]
    with pytest.raises(FileNotFoundError):
        zoo.make("open('none')")
    with pytest.raises(StopIteration):
        next(zoo.make("iter([])"))

def test_printed(zoo, printed):
    zoo.make("print(1)"), zoo.make("print('é')")
    assert (printed(), printed()) == ("1\\né\\n", "")
"""
# Each of these checks fails: its body, its message, and what its case prints.
WRONG = {
    "tuple": ("assert zoo.same((1, 2)) == [1, 2]", "expected [1, 2], got (1, 2)", "(1, 2)"),
    "text": ("assert zoo.same('3') == 3", "expected 3, got '3'", "'3'"),
    "equals_all": ("assert zoo.Box([]) == 3", "expected 3, got <Box object>", "Box([])"),
    "shape": ("len(zoo.same(None))", "got None, which the check could not use (TypeError", "None"),
    "changed": ("zoo.push(a := [1], {2}); assert a == [1]", "expected [1], got [1, {2}]", "None\n[1, {2}]"),
    "shared": ("b = zoo.Box(a := []); a.append(1); assert len(b) == 0", "expected 0, got 1", "1"),
    "unchanged": ("zoo.apply(len, a := [1]); assert a == []", "expected [], got [1]", "1\n[1]"),
    "output": ("zoo.apply(print, [1]); assert printed() == '2'", "expected '2', got '[1]", "[1]"),
    "near_all": ("assert abs(zoo.Box([]) - 3) < 1", "which the check could not use", None),
    "unequal": ("assert zoo.Point(1) == zoo.Point(2)", "Point(x=1)", "False"),
    "nested": ("assert len(zoo.make('[Box([7])]')[0]) == 0", "expected 0, got 1", "[Box([7])]\n1"),
    "many_calls": ("for n in range(20): assert zoo.halve(n) == min(n // 2, 5)", "expected 5, got 6", "6"),
    "state": ("for n in range(9): assert zoo.remember(0) == min(n + 1, 3)", "expected 3, got 4", "1\n2\n3\n4"),
    "other_exception": ("with pytest.raises(KeyError): zoo.push([], 1, 'oh')", "Your code raised Broken: oh", None),
    "huge": ("zoo.make('chr(120) * 3 * 10**6')", "cannot be sent to the checks, because it is too large", None),
    "circular": ("zoo.make('(a := []).append(a) or a')", "because it holds itself", None),
    "endless": ("list(zoo.make('itertools.count()'))", "has more than 10000 items", None),
}


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    checks = RIGHT + "".join(f"\ndef test_{name}(zoo, printed):\n    {body}\n" for name, (body, *_) in WRONG.items())
    checks += "\ndef test_lambda(zoo):\n    zoo.apply(lambda x: x, 1)\n"
    table = "from autograder.harness.assignment import Task\nTASKS = [Task('same', '', 'same', 1, 'zoo.py', ('same',), hidden=False)]"  # noqa: E501
    files = {"lab.toml": 'lab = "."', "solution/zoo.py": CODE, "student/README.md": "", "checks/tasks.py": table}
    files["checks/public/test_same.py"] = checks
    folder = as_folder(tmp_path_factory.mktemp("zoo"), {name: text.encode() for name, text in files.items()})
    with pytest.MonkeyPatch.context() as patch, Grader(load(folder / "lab.toml"), trust=True) as grader:
        patch.setattr("autograder.harness.repair.find_all", lambda *_: [])
        result = grader.grade(Submission({"zoo.py": CODE.encode()}))
    return {verdict.id.removeprefix("same."): verdict for verdict in result.verdicts}


def test_what_is_true_of_the_code_passes(verdicts):
    right = {name: verdict.finding for name, verdict in verdicts.items() if name not in (*WRONG, "lambda")}
    assert len(right) == RIGHT.count("def test_")
    assert {name: finding for name, finding in right.items() if finding} == {}


def test_a_failure_says_what_was_wrong_and_its_case_prints_it(verdicts, tmp_path):
    (tmp_path / "zoo.py").write_text(CODE, "utf-8")
    for name, (_, message, output) in WRONG.items():
        assert verdicts[name].outcome is Outcome.FAILED, verdicts[name]
        assert message in verdicts[name].finding.detail
        if output:
            command = [sys.executable, "-S", "-c", verdicts[name].finding.case]
            assert subprocess.check_output(command, cwd=tmp_path, text=True).strip() == output, command[-1]


def test_an_argument_that_cannot_be_copied_is_the_authors_mistake(verdicts):
    assert verdicts["lambda"].outcome is Outcome.FAULT
    assert 'such as Code("lambda x: x + 1")' in verdicts["lambda"].finding.detail
