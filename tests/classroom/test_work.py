"""What is picked out of a submission for staff to read, and what counts as evidence of copying."""

import textwrap

import pytest

from autograder import paths
from autograder.classroom.evidence.listing import MAX_LINES
from autograder.classroom.evidence.work import examine
from autograder.harness.submission import Submission

GIVEN = (paths.STUDENT / "cluster.py").read_text("utf-8")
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
        Submission({"cluster.py": code.encode(), "honorcode.txt": honor.encode()}), config.assignment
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
    assert own == [("Clustering.__init__", DRAW), ("Clustering.recluster", "for value in values:")]
    assert [source.blocks[task][0].first for task in ("start", "recluster")] == list(source.own)
    assert read("x = 1\n" * 9_000).sources["cluster.py"].left_out == 9_000 - MAX_LINES


RECLUSTER = 'raise NotImplementedError("task 4 (recluster)")'
BODY = "moved = self.count(\n\n        )\n        return moved"


@pytest.mark.parametrize(
    "slip",
    [
        ("", ""),
        ("def recluster(self) -> int:", "def recluster(self) -> int"),
        ("\n        )\n", "\n        x\n"),
        ("    def recluster(", "def recluster("),
        ("    ", "\t"),
    ],
    ids=["none", "no colon", "open bracket", "at the margin", "tabs"],
)
def test_a_tasks_block_is_all_its_code_with_its_helpers(read, slip):
    code = (GIVEN.replace(RECLUSTER, BODY) + "\ndef count():\n    return 0\n\ndef unused():\n    pass").replace(*slip)
    lines = [line.strip() for line in code.split("\n")]
    blocks = read(code).sources["cluster.py"].blocks["recluster"]
    assert [lines[block.last - 1] for block in blocks] == ["return moved", "return 0"]
    assert lines.index("moved = self.count(") + 1 in blocks[0].lines


@pytest.mark.parametrize(
    "piece", ["(", "f'{a:{", "'a", "def ", "class \n", "async ", "\\\n", "\0\f\x85", "'''", " if x:\n"]
)
def test_no_file_is_too_strange_to_read(read, piece):
    source = read(GIVEN.replace(RECLUSTER, piece * 20_000)).sources["cluster.py"]
    assert source.blocks["map"][0].function == "Clustering.map"


@pytest.mark.parametrize(
    ("honor", "help"),
    [
        (HONOR_CODE.replace("Signed:", "Signed:\nA Sample"), ""),
        (
            HONOR_CODE.replace("had, if any:", "had, if any: A TA\nassigned: a video").strip() + " A Sample",
            "Help that I had, if any:\nA TA\nassigned: a video",
        ),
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


def test_the_reference_without_its_markers_is_flagged(classroom):
    lines = (paths.SOLUTION / "cluster.py").read_text("utf-8").split("\n")
    code = "\n".join(line for line in lines if "SOLUTION" not in line and "PLACEHOLDER" not in line)
    [comment] = (line for line in lines if "# sample never" in line)
    files = {"a/cluster.py": code, "b/cluster.py": GIVEN, "b/elbow.pdf": (paths.SOLUTION / "elbow.pdf").read_bytes()}
    classroom.run(files | {"c/cluster.py": code.replace(comment, "")})
    assert classroom.column("flags") == dict.fromkeys("ab", "from the reference solution") | {"c": ""}
    assert "The code has its comment “sample never takes" in classroom.staff_page("a").read_text("utf-8")
    assert "elbow.pdf is the reference&#39;s, byte for byte" in classroom.staff_page("b").read_text("utf-8")
