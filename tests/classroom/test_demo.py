"""The demo's download, class list and marks fit together, and it ends by saying what to upload."""

from click.testing import CliRunner

from autograder import demo


def test_demo(classroom):
    classroom.download = classroom.out / "synthetic-class.zip"
    run = CliRunner().invoke(demo.main, [str(classroom.out)], catch_exceptions=False)
    steps = run.output.partition("To upload:")[2]
    assert str(classroom.out / "upload/grades.csv") in steps and "Re-Upload Submissions" in steps
    submitted = len(demo.sample_class()) + 1
    assert len(classroom.feedback_zip) == submitted - demo.LEFT_TO_MARK
    assert {name[-2:]: flags for name, flags in classroom.column("flags").items() if flags} == {
        **dict.fromkeys(["01", "08"], "same elbow.pdf"),
        **dict.fromkeys(["05", "09"], "same long comment"),
        **dict.fromkeys(["04", "14", "24", "26"], "late"),
        "06": "changed since marking; several submissions; late",
        **{"25": "from the reference solution", "27": "nothing handed in", "28": "excused"},
    }
    assert {name[-2:]: row["after"] for name, row in classroom.table("changes.csv").items()} == {
        "06": "95.4",
        "26": "85.6",
    }
    before = classroom.gradebook
    CliRunner().invoke(demo.main, [str(classroom.out)], catch_exceptions=False)
    assert classroom.gradebook == before
