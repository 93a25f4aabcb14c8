import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest

from autograder import paths
from autograder.audit.catalogue import BLOCK, changed
from autograder.errors import LabError
from autograder.grading.intake import proper_name
from autograder.release import command, contents, zips
from support import kmeans_lab, python
from uploads import as_folder

VISIBILITY = {"enum": ["visible", "hidden", "after_due_date", "after_published"]}
TEST = {
    "name": {"type": "string"},
    "number": {"type": "string"},
    "score": {"type": "number"},
    "max_score": {"type": "number"},
    "status": {"enum": ["passed", "failed"]},
    "output": {"type": "string"},
    "tags": {"type": "array"},
    "visibility": VISIBILITY,
    "extra_data": {"type": "object"},
}
RESULTS = {
    "score": {"type": "number"},
    "execution_time": {"type": "number"},
    "output": {"type": "string"},
    "output_format": {"const": "text"},
    "test_output_format": {"const": "text"},
    "visibility": VISIBILITY,
    "stdout_visibility": {"const": "hidden"},
    "extra_data": {"type": "object"},
    "tests": {"items": {"properties": TEST, "required": list(TEST), "additionalProperties": False}},
}


def test_students_get_no_solution_no_hidden_check_and_no_seed(config):
    files = contents.student(config)
    everything = b"\n".join(files.values()).decode(errors="replace")
    lines = {line.strip() for line in everything.splitlines()}
    blocks = [block[0] for path in paths.SOLUTION.glob("*.py") for block in BLOCK.finditer(path.read_text())]
    assert len(blocks) == 9
    for block in blocks:
        body = [line.strip() for line in block.splitlines() if not line.strip().startswith("#")]
        assert max(body, key=len) not in lines
    for path in (paths.CHECKS / "hidden").glob("test_*.py"):
        assert not any(f"def {name}(" in everything for name in re.findall(r"def (test_\w+)", path.read_text()))
    assert str(config.seed) not in everything
    assert not [name for name in files if "hidden" in name or name.endswith(".pdf")]


def test_no_given_file_can_be_taken_for_a_handed_in_one(config):
    assert not [name for name in contents.student(config) if "/" in name and proper_name(Path(name).name)]


def test_the_handout_follows_lab_toml(config):
    points = {part: 40 + number for number, part in enumerate(config.settings.points)}
    settings = replace(config.settings, course="CS <1> *", points=points, bonus=True, seconds=2, megabytes=99)
    handout = contents.student(replace(config, settings=settings))["README.md"].decode()
    assert dict(re.findall(r"`(\w+)`, ([\d.]+) points", handout)) == {part: str(n) for part, n in points.items()}
    for phrase in (r"Course: CS \<1\> \*", "extras are a bonus", "2 CPU seconds", "99 MB"):
        assert phrase in handout
    assert contents.student(config)["README.md"] == (paths.STUDENT / "README.md").read_bytes()


def test_the_same_inputs_give_the_same_bytes(config, tmp_path):
    assert kmeans_lab("build", "--out", tmp_path).returncode == 0
    assert (tmp_path / "gradescope.zip").read_bytes() == zips.pack(contents.gradescope(config))
    student = {f"kmeans-lab/{name}": data for name, data in contents.student(config).items()}
    assert (tmp_path / "student.zip").read_bytes() == zips.pack(student)
    assert all((tmp_path / name).read_bytes() == data for name, data in student.items())


def test_a_rebuild_removes_its_own_old_files_and_never_a_persons_work(tmp_path):
    old = {"kmeans-lab/a.py": b"1", "kmeans-lab/gone.py": b"1"}
    as_folder(tmp_path, old | {"student.zip": zips.pack(old), "kmeans-lab/.git/HEAD": b"mine"})
    command._refresh_folder(tmp_path, {"kmeans-lab/a.py": b"2"})
    assert sorted(path.name for path in (tmp_path / "kmeans-lab").iterdir()) == [".git", "a.py"]
    as_folder(tmp_path, {"kmeans-lab/a.py": b"my work"})
    with pytest.raises(LabError, match="not as the last build left it"):
        command._refresh_folder(tmp_path, {"kmeans-lab/a.py": b"3"})
    assert (tmp_path / "kmeans-lab/a.py").read_bytes() == b"my work"


@pytest.mark.parametrize(
    ("edits", "problem"),
    [
        ({"map": "return 0"}, "the solution fails"),
        ({"change": ["labels = values[:k]", "labels = random.sample(values, k)"]}, "the untouched skeleton"),
    ],
)
def test_build_refuses_a_bad_kit(config, tmp_path, edits, problem):
    shutil.copytree(paths.PACKAGE, tmp_path / "autograder", ignore=shutil.ignore_patterns("kit"))
    as_folder(tmp_path, contents.grader(config))
    as_folder(tmp_path / "solution", changed(**edits).files)
    run = python("-m", "autograder", "build", "--config", "lab.toml", cwd=tmp_path)
    assert run.returncode == 1 and problem in run.stderr
    assert not (tmp_path / "build").exists()


def test_gradescope_gives_the_scores_of_grade(config, tmp_path):
    upload = tmp_path / "gradescope.zip"
    upload.write_bytes(zips.pack(contents.gradescope(config)))
    home = tmp_path / "autograder"
    with zipfile.ZipFile(upload) as archive:
        archive.extractall(home / "source")
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 == 0o100755
            assert b"\r" not in archive.read(script)
    shutil.copy(home / "source" / "run_autograder", home)
    as_folder(home, {"submission_metadata.json": b"{}"})
    as_folder(home / "submission", changed(relabel="pass", pdf="picture").files)

    path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
    subprocess.run(["bash", home / "run_autograder"], env={**os.environ, "PATH": path}, check=True)
    document = json.loads((home / "results" / "results.json").read_bytes())
    jsonschema.validate(document, {"properties": RESULTS, "required": list(RESULTS), "additionalProperties": False})

    kmeans_lab("grade", home / "submission", "--out", tmp_path)
    assert document["tests"] == json.loads((tmp_path / "results.json").read_bytes())["tests"]
    assert document["score"] == 83.5
    assert "Public checks: 41 of 50 points" in document["output"]
    for private in ("submission_metadata.json", "submission", "results", "source/solution", "source/autograder"):
        assert (home / private).stat().st_mode & 0o077 == 0
