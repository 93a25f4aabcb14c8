"""On Gradescope, the staff's output says when work is late."""

import json
from datetime import datetime

import pytest
from msgspec.structs import replace

from autograder import paths
from autograder.grading.command import lateness
from support import kmeans_lab

LATE = {"created_at": "2027-03-05T15:30:00.000000-08:00", "assignment": {"due_date": "2027-03-04T17:00:00-05:00"}}
LINE = "Late by 2 days: it was due on Thursday 4 March 2027, 17:00 UTC-05:00. Nothing was taken off here."
NO_DUE = LATE | {"assignment": {"due_date": None}}


@pytest.mark.parametrize(
    ("record", "lab_due", "line"),
    [
        (LATE | {"created_at": "2027-03-04T22:00:00Z"}, None, ""),
        (LATE | {"users": [{"assignment": {"due_date": "2027-03-06T17:00:00-05:00"}}]}, None, ""),
        (NO_DUE, None, ""),
        (NO_DUE, "2027-03-04T17:00:00-05:00", LINE),
        (NO_DUE, "2027-03-05T17:00", "Lateness is unknown. Whether work from Friday 5 March 2027, 15:30"),
        ({}, None, "Lateness is unknown: metadata.json does not give the times."),
    ],
)
def test_lateness(config, tmp_path, record, lab_due, line):
    (path := tmp_path / "metadata.json").write_text(json.dumps(record))
    said = lateness(path, replace(config, due=lab_due and datetime.fromisoformat(lab_due)))
    assert said.startswith(line) and bool(said) == bool(line)


def test_the_line_is_for_staff_and_costs_nothing(tmp_path):
    (path := tmp_path / "metadata.json").write_text(json.dumps(LATE))
    run = kmeans_lab("grade", paths.SOLUTION, "--out", tmp_path / "out", "--metadata", path, "--trust-submissions")
    assert run.stdout.splitlines()[-1] == LINE
    results = (tmp_path / "out/results.json").read_text("utf-8")
    assert json.loads(results)["score"] == 100 and "Late" not in results
