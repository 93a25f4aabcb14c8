import json

import pytest

from autograder import config as configuration
from autograder import paths
from autograder.audit.catalogue import changed
from autograder.errors import LabError
from support import FULL, kmeans_lab, part_scores, python
from uploads import as_folder

RUBRIC = "[manual.a]\npoints = 1\nrubric."


def grade(path, tmp_path, *options):
    run = kmeans_lab("grade", path, "--out", tmp_path / "out", *options)
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout, json.loads((tmp_path / "out" / "results.json").read_bytes())


def test_solution_scores_100_and_half_is_public(tmp_path):
    report, document = grade(paths.SOLUTION, tmp_path)
    assert (document["score"], part_scores(document)) == (100, FULL)
    assert sum(test["score"] for test in document["tests"] if test["visibility"] == "visible") == 50
    assert "Score: 100/100" in report


def test_skeleton_scores_0_and_nothing_is_written_yet(tmp_path):
    report, document = grade(paths.STUDENT, tmp_path)
    assert document["score"] == 0
    assert {test["extra_data"]["outcome"] for test in document["tests"]} == {"not written yet"}
    assert all("not written yet" in test["output"] for test in document["tests"])
    assert "Traceback" not in report and "raised" not in report


def test_a_lone_file_is_graded_and_the_missing_ones_named(tmp_path):
    _, document = grade(paths.SOLUTION / "cluster.py", tmp_path)
    assert part_scores(document) == FULL | {"elbow": 0, "recolor": 0}
    assert any("elbow.py is missing" in test["output"] for test in document["tests"])


def test_config_sets_points_bonus_and_release(tmp_path):
    (tmp_path / "lab.toml").write_text('extras = "bonus"\nseed = 7\n[points]\nmap = 7\n[hidden]\nrelease = true\n')
    submission = as_folder(tmp_path / "in", changed(relabel="pass").files)
    report, document = grade(submission, tmp_path, "--config", tmp_path / "lab.toml")
    assert "Score: 77/67" in report
    assert all(test["output"] for test in document["tests"] if test["status"] == "failed")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("[points]\nmap = -1", "points.map must be a number >= 0"),
        ("[points]\nmap = nan", "points.map must be a number"),
        ('[points]\nmap = "15"', "points.map must be a number"),
        ("[points]\nmaps = 1", "points.maps, but there is no such part; did you mean map?"),
        ("[hidden]\nrelese = true", "did you mean hidden.release?"),
        ('extras = "optional"', 'extras must be "bonus" or "required"'),
        ("seed = true", "seed must be a whole number"),
        ("format = 2", "format must be 1"),
        ("python = 3.10", "python must be a version in quotes"),
        ("due = 2027-03-04", "due must be a date and a time"),
        ('skip = ["map"]', "map cannot be skipped, because start .task 1. needs it"),
        ('skip = ["variance"]', "variance cannot be skipped, because elbow .extra 3. needs it"),
        ("[manual]\ntotal = 1", "manual.total needs another name"),
        ("course = Intro", "line 1"),
        ('timezone = "America/New York"', "no time zone 'America/New York'; did you mean America/New_York?"),
        ('[limits]\nseconds = 1\nattempt = "best"', r"attempt is below the line \[limits\]; move it up"),
        ("[points]\nout_of = 20", r"out_of is below the line \[points\]; move it up"),
        ("[manual.a]\npoints = 1\nseed = 2", r"seed is below the line \[manual.a\]; move it up"),
        ("[manual.a]\nrubric = {}", "manual.a needs points = "),
        ("[manual.a]\npoints = 1\nrubrik = {}", "did you mean manual.a.rubric?"),
        (RUBRIC + 'b = { points = 1, text = "B" }', "manual.a.rubric.b.points must be a number <= 0"),
        (RUBRIC + '"b+c" = { points = -1, text = "B" }', "needs another name: one word"),
        (RUBRIC + 'b = { points = -1, text = " " }', "manual.a.rubric.b needs a text"),
        ('libraries = ["numpie"]', "libraries names numpie, which is not installed"),
        ('lab = "nowhere"', "the folder .*nowhere.solution is missing"),
    ],
)
def test_bad_config_names_the_cause(tmp_path, text, problem):
    (tmp_path / "lab.toml").write_text(text)
    with pytest.raises(LabError, match=problem.replace("?", r"\?")):
        configuration.load(tmp_path / "lab.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_config_as_editors_save_it(tmp_path, encoding):
    (tmp_path / "lab.toml").write_bytes('course = "Einführung"\r\n'.encode(encoding))
    assert configuration.load(tmp_path / "lab.toml").course == "Einführung"


@pytest.mark.parametrize(
    "arguments",
    [
        ["grade", "nowhere"],
        ["grade", paths.SOLUTION, "--config", "nowhere.toml"],
        ["grade", paths.SOLUTION, "--config", paths.SOLUTION / "cluster.py"],
        ["grade", paths.SOLUTION, "--out", paths.SOLUTION / "cluster.py"],
        ["audit", "no such entry"],
        ["run", "cluster", "0"],
    ],
)
def test_a_bad_call_gets_one_line(tmp_path, arguments):
    run = kmeans_lab(*arguments, cwd=tmp_path)
    assert run.returncode == 1
    assert len(run.stderr.splitlines()) == 1


@pytest.mark.parametrize(("script", "output"), [("cluster", "clusters.png"), ("elbow", "elbow.pdf")])
def test_run_uses_the_solution(tmp_path, script, output):
    assert python("-m", "autograder", "run", script, cwd=tmp_path, MPLBACKEND="agg").returncode == 0
    assert (tmp_path / output).stat().st_size > 5000


def test_help_imports_nothing_heavy():
    run = python("-X", "importtime", "-m", "autograder", "--help")
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"pytest", "numpy", "matplotlib", "PIL", "jinja2", "otter"}


def test_a_lab_toml_in_the_current_folder_is_neither_ignored_nor_trusted(tmp_path):
    (tmp_path / "lab.toml").write_text("[points]\nmap = 99")
    run = python("-m", "autograder", "grade", paths.SOLUTION, cwd=tmp_path, KMEANS_LAB_CONFIG="")
    assert run.returncode == 1 and "--config lab.toml" in run.stderr


def test_an_older_python_than_students_were_promised_is_refused(tmp_path):
    (tmp_path / "lab.toml").write_text('python = "3.99"')
    run = kmeans_lab("grade", paths.SOLUTION, "--config", "lab.toml", cwd=tmp_path)
    assert run.returncode == 1 and "promises students Python 3.99" in run.stderr
