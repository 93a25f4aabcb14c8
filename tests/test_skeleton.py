import pytest

from autograder import paths
from autograder.errors import LabError
from autograder.skeleton import skeletons, strip

SOURCE = "def f():\n    # BEGIN SOLUTION\n    return 42\n    # END SOLUTION\n"
ANOTHER = "def g():\n    {}\n    return 43\n    {}\n"


def test_the_committed_skeleton_is_the_derived_one():
    for name, content in skeletons(paths.SOLUTION).items():
        assert (paths.STUDENT / name).read_text("utf-8") == content, "run `make skeleton`"


def test_a_block_becomes_its_placeholder():
    assert strip("f.py", SOURCE) == "def f():\n    raise NotImplementedError\n"
    assert strip("f.py", SOURCE.replace("return", "# PLACEHOLDER: pass\n    return")) == "def f():\n    pass\n"


@pytest.mark.parametrize(
    "markers",
    [
        ("# BEGIN SOLUTION", ""),
        ("", "# END SOLUTION"),
        ("# BEGIN SOLUTION", "# BEGIN SOLUTION"),
        ("# BEGIN SOLUTON", "# END SOLUTON"),
        ("# BEGN SOLUTION", "# EDN SOLUTION"),
        ("#begin solution", "#end solution"),
        ("# Begin Soluton", "# End Soluton"),
        ("# BEGIN ANSWER", "# END ANSWER"),
        ("### BEGIN SOLUTION", "### END SOLUTION"),
        ("x = 1  # SOLUTION", ""),
    ],
)
def test_a_bad_marker_is_an_error(markers):
    with pytest.raises(LabError, match=r"f\.py line"):
        strip("f.py", SOURCE + ANOTHER.format(*markers))


def test_a_file_without_markers_is_an_error():
    with pytest.raises(LabError, match="students would get all of it"):
        strip("f.py", "def f():\n    return 42\n")


@pytest.mark.parametrize(
    "comment",
    ["Stop so that no value moves.", "The solution", "Start slowly", "End of the loop", "A placeholder value"],
)
def test_an_ordinary_comment_is_not_a_marker(comment):
    assert comment in strip("f.py", f"# {comment}\n{SOURCE}")
