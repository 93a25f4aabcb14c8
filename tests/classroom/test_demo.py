"""The demo's class and marks fit together, and it ends by naming the report."""

from click.testing import CliRunner

from autograder.classroom import demo


def test_demo(classroom):
    classroom.download = classroom.out / "synthetic-class.zip"
    run = CliRunner().invoke(demo.main, [str(classroom.out)], catch_exceptions=False)
    assert run.output.endswith(f"{classroom.out / 'index.html'}\n")
    assert len(classroom.gradebook) == len(demo.sample_class())
    late = classroom.gradebook["sample04"]
    assert (late["flags"], late["adjustment"]) == ("late", "-5")
