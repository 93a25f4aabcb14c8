"""The command with the real grader, killed halfway and run again."""

import csv
import subprocess
import sys
import time

from autograder import paths
from uploads import as_zip


def test_a_killed_run_goes_on_where_it_stopped(tmp_path):
    files = {"a/lab.zip": b"damaged", "b/cluster.py": b"import os; os._exit(0)"}
    for name in ("cluster.py", "recolor.py", "elbow.py", "elbow.pdf"):
        files[f"c/{name}"] = (paths.SOLUTION / name).read_bytes()
    download, out = as_zip(tmp_path / "class", files), tmp_path / "out"
    command = [
        sys.executable,
        "-m",
        "autograder",
        "grade-class",
        download,
        "--out",
        out,
        "--trust-submissions",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None and not list(out.glob(".grading/results/*.json")):
            time.sleep(0.01)
        run.kill()
    finished = len(list(out.glob(".grading/results/*.json")))
    assert 0 < finished < 3

    download.unlink()
    said = subprocess.run(
        [part for part in command if part != download], check=True, capture_output=True, text=True
    ).stdout
    assert f"already graded, {3 - finished} to grade" in said
    with (out / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        a, b, c = csv.DictReader(file)
    assert [a["total"], b["total"], c["total"]] == ["0", "0", "100"]
    assert "upload refused" in a["flags"] and c["flags"] == "from the reference solution; honor code unsigned"
    assert (out / "students/c/feedback.html").read_text("utf-8").count("data:image/png") == 2
    assert (out / "marking.html").read_text("utf-8").count("data:image/png") == 1
