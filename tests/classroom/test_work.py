"""What is picked out of a submission for staff to read, and what counts as evidence of copying."""

import textwrap

import pytest

from autograder import paths, skeleton
from autograder.classroom.evidence.listing import MAX_LINES
from autograder.classroom.evidence.work import examine
from autograder.harness.submission import Submission

GIVEN = skeleton.skeletons()["cluster.py"]
HONOR_CODE = (paths.STUDENT / "honorcode.txt").read_text("utf-8")
PROMPT, PLACEHOLDER = (next(line for line in GIVEN.split("\n") if word in line) for word in ("# Task 1", "values[:k]"))
DRAW = "labels = random.sample(values, k)"
LONG = "I chose this function because it cannot take the same position of the list twice, unlike the other."


def with_task_1(code):
    """The skeleton with this in place of the prompt and the placeholder."""
    written = textwrap.indent(code.replace("PROMPT", PROMPT.strip()), " " * 12)
    return GIVEN.replace(f"{PROMPT}\n{PLACEHOLDER}", written)


@pytest.fixture
def read(config):
    return lambda code="", honor="": examine(
        Submission({"cluster.py": code.encode(), "honorcode.txt": honor.encode()}), config.lab
    )


@pytest.mark.parametrize(
    "code",
    [
        with_task_1(f"PROMPT\n# No\n# repeats.\n{DRAW}"),
        with_task_1(f"# No repeats.\n{DRAW}"),
        with_task_1(f"PROMPT No repeats.\n{DRAW}  # Replace this line."),
        with_task_1(f"PROMPT\n{DRAW}  # No repeats."),
        with_task_1(f"PROMPT\n# {PLACEHOLDER.strip()}\n{DRAW}\n# No repeats."),
        with_task_1(f'"""No\nrepeats."""\n{DRAW}; print("# not a comment")'),
        with_task_1(f"# No repeats.\n{DRAW[:-1]}"),
        with_task_1(f"# No repeats.\n{DRAW}").replace("        if settle:", "        if settle:  # Task 5 is here."),
        with_task_1("labels = draw(values, k)") + "\n# My name.\n\n# No repeats.\ndef draw(values, k):\n    pass\n",
    ],
    ids=["below", "no prompt", "same line", "trailing", "after", "string", "no parse", "task 5", "helper"],
)
def test_the_comment_is_what_the_student_added(read, code):
    assert read(code).comment.split() == ["No", "repeats."]


def test_own_lines(read):
    assert (read(GIVEN).sources["cluster.py"].own, read(GIVEN).comment) == ({}, "")
    code = with_task_1(DRAW).replace('raise NotImplementedError("task 4 (recluster)")', "for value in values:")
    lines, source = code.split("\n"), read(code).sources["cluster.py"]
    own = [(function, lines[number - 1].strip()) for number, function in source.own.items()]
    assert own == [("__init__", DRAW), ("recluster", "for value in values:")]
    assert [source.starts[name] for name in ("if labels is None:", "recluster")] == list(source.own)
    assert read("x = 1\n" * 9_000).sources["cluster.py"].left_out == 9_000 - MAX_LINES


@pytest.mark.parametrize(
    ("honor", "help"),
    [
        (HONOR_CODE.replace("Signed:", "Signed:\nA Sample"), ""),
        (HONOR_CODE.replace("any:", "any: A TA\nassigned: a video").strip() + " A Sample", "A TA\nassigned: a video"),
        (f"{HONOR_CODE.strip()} A Sample\nA TA helped.", "A TA helped."),
    ],
)
def test_declared_help_has_no_signature(read, honor, help):
    assert read(honor=honor).help == help


def test_only_hard_evidence_is_flagged_and_students_never_see_it(classroom):
    rewrapped = "\n# ".join(textwrap.wrap(LONG.upper(), 30))
    old_code = "# distances = [self._dist(value, label) for label in self._labels if label is not None and value]"
    quoted = "# The values may be points, colours, numbers or anything else, and they may repeat. This class never"
    files = {
        "a/cluster.py": with_task_1(f"# {LONG}\n{DRAW}"),
        "b/cluster.py": with_task_1(f"PROMPT\n# {rewrapped}\n{DRAW}"),
        "c/cluster.py": f"{GIVEN}# END SOLUTION",
        "d/honorcode.txt": (paths.SOLUTION / "honorcode.txt").read_bytes(),
        **{f"{name}/cluster.py": with_task_1(f"{old_code}\n{DRAW}  # Short.\n\n{quoted}") for name in "defgh"},
        **{"e/elbow.pdf": "%PDF one", "f/elbow.pdf": "%PDF one", "g/elbow.pdf": "", "h/elbow.pdf": ""},
    }
    expected = dict.fromkeys("ab", "same long comment") | dict.fromkeys("cd", "from the reference solution")
    expected |= dict.fromkeys("ef", "same elbow.pdf") | dict.fromkeys("gh", "")
    for _ in ("graded", "saved"):
        classroom.run(files)
        assert classroom.column("flags") == expected
    assert set(classroom.column("total").values()) == {"100"}
    assert "Handed in by e; f." in classroom.staff_page("f").read_text("utf-8")
    for path in classroom.out.glob("students/*/*"):
        assert not any(flag in path.read_text("utf-8") for flag in filter(None, expected.values()))
    classroom.run(roster="name,group\na,One\nb,One\ne,One\nf,Two")
    assert [classroom.column("flags")[name] for name in "abef"] == ["", "", "same elbow.pdf", "same elbow.pdf"]
