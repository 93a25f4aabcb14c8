import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

import jsonschema
import pytest
from msgspec.structs import replace

from autograder import paths, skeleton
from autograder.audit.catalogue import changed
from autograder.config import load
from autograder.errors import LabError
from autograder.grading.intake import proper_name
from autograder.release import command, contents, zips
from support import kmeans_lab
from uploads import as_folder

distributions = cache(packages_distributions)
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
    for name, source in skeleton.solutions(paths.SOLUTION).items():
        for block in skeleton.blocks(name, source):
            body = [line.strip() for line in source.split("\n")[block.start : block.end]]
            assert max((line for line in body if not line.startswith("#")), key=len) not in lines
    assert str(config.seed) not in everything
    assert not [name for name in files if "hidden" in name or name.endswith(".pdf")]


def test_no_given_file_can_be_taken_for_a_handed_in_one(config):
    names = [name for name in contents.student(config) if "/" in name and not name.startswith(".")]
    assert not [name for name in names if proper_name(Path(name).name, config.assignment)]


def in_sight(files):
    return {name.partition("/")[0] for name in files if not name.startswith(".")}


def test_a_student_sees_the_helpers_once_and_the_checker_not_at_all(config):
    files = contents.student(config)
    assert in_sight(files) == {
        *("README.md", "handout.html", "rounds.png", "requirements.txt", "honorcode.txt", "lab.ipynb"),
        *("check.py", "cluster.py", "elbow.py", "recolor.py", "segment.py", "weather.py", "assets", "labtools"),
    }
    assert [name for name in files if name.endswith("/points.py")] == ["labtools/points.py"]


def test_a_course_can_leave_out_the_notebook(config):
    everything, fewer = contents.student(config), contents.student(replace(config, notebook=False))
    assert {name.rpartition("/")[0] or name for name in everything.keys() - fewer} == {
        "lab.ipynb",
        ".checker/otter_tests",
    }
    assert b"Jupyter" in everything["README.md"] and not re.search(b"Jupyter|notebook|ipynb", fewer["README.md"])


def test_a_small_lab_is_small_and_keeps_its_secrets():
    shop = load(paths.KIT / "tests/shop/lab.toml")
    student, grader = contents.student(shop), contents.gradescope(shop)
    assert in_sight(student) == {
        *("README.md", "handout.html", "requirements.txt", "check.py"),
        *("stock.py", "till.py", "prices.py", "prices.txt"),
    }
    assert not [name for name in student if "hidden" in name] and b"SOLUTION" not in b"".join(student.values())
    assert not [name for name in student | grader if re.search("assets|labtools|autograder/checks|ipynb|otter", name)]
    assert not re.search(b"numpy|matplotlib|pillow|pdf", student["requirements.txt"] + grader["requirements.txt"])


@pytest.mark.parametrize("lab", ["tests/lab.toml", "tests/shop/lab.toml"])
@pytest.mark.parametrize("make", [contents.student, contents.gradescope])
def test_a_zip_requires_every_package_that_it_imports(lab, make):
    files = make(load(paths.KIT / lab))
    required = set(re.findall(r"(?m)^[\w-]+", files["requirements.txt"].decode()))
    optional = re.compile("notebook|otter_tests|harness/values")  # The last imports NumPy only for a lab that has it.
    code = b"\n".join(files[name] for name in files if name.endswith(".py") and not optional.search(name)).decode()
    imported = set(re.findall(r"(?m)^ *(?:import|from(?= [\w.]+ import)) (\w+)", code)) - {"autograder", "nono_py"}
    assert {distributions()[name][0].lower() for name in imported if name in distributions()} <= required


def test_the_libraries_of_lab_toml_are_installed_at_home_and_on_gradescope(tmp_path):
    shutil.copytree(paths.KIT / "tests/shop", tmp_path / "shop")
    (tmp_path / "lab.toml").write_text('lab = "shop"\nlibraries = ["PIL", "json"]')
    for make in (contents.student, contents.gradescope):
        assert make(load(tmp_path / "lab.toml"))["requirements.txt"].endswith(b"\npillow\n")


def test_the_same_inputs_give_the_same_bytes_wherever_the_kit_is(config, tmp_path):
    kit = tmp_path / "[CS101] labs #1, 100%"
    for folder in (paths.PACKAGE, paths.STUDENT, paths.SOLUTION, paths.ASSETS):
        shutil.copytree(folder, kit / folder.name)
    assert kmeans_lab("build", "--out", tmp_path, cwd=kit).returncode == 0
    assert (tmp_path / "gradescope.zip").read_bytes() == zips.pack(contents.gradescope(config))
    student = {f"kmeans-lab/{name}": data for name, data in contents.student(config).items()}
    assert (tmp_path / "student.zip").read_bytes() == zips.pack(student)
    assert all((tmp_path / name).read_bytes() == data for name, data in student.items())


def test_a_rebuild_removes_its_own_old_files_and_never_a_persons_work(tmp_path):
    old = {"kmeans-lab/a.py": b"1", "kmeans-lab/old/gone.py": b"1"}
    as_folder(tmp_path, old | {"student.zip": zips.pack(old), "kmeans-lab/.git/HEAD": b"mine"})
    command._refresh_folder(tmp_path, "kmeans-lab", {"kmeans-lab/a.py": b"2"})
    assert sorted(path.name for path in (tmp_path / "kmeans-lab").iterdir()) == [".git", "a.py"]
    as_folder(tmp_path, {"kmeans-lab/a.py": b"my work"})
    with pytest.raises(LabError, match="not as the last build left it"):
        command._refresh_folder(tmp_path, "kmeans-lab", {"kmeans-lab/a.py": b"3"})
    assert (tmp_path / "kmeans-lab/a.py").read_bytes() == b"my work"


def test_gradescope_gives_the_scores_of_grade(config, tmp_path):
    upload = tmp_path / "gradescope.zip"
    upload.write_bytes(zips.pack(contents.gradescope(config)))
    home = tmp_path / "[CS101] autograder"
    with zipfile.ZipFile(upload) as archive:
        archive.extractall(home / "source")
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 == 0o100755
            assert b"\r" not in archive.read(script)
    shutil.copy(home / "source" / "run_autograder", home)
    as_folder(home, {"submission_metadata.json": b"{}"})
    as_folder(home / "submission", changed(relabel="raise NotImplementedError", pdf="picture").files)

    path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
    subprocess.run(["bash", home / "run_autograder"], env={**os.environ, "PATH": path}, check=True)
    document = json.loads((home / "results" / "results.json").read_bytes())
    jsonschema.validate(document, {"properties": RESULTS, "required": list(RESULTS), "additionalProperties": False})

    kmeans_lab("grade", home / "submission", "--out", tmp_path)
    assert document["tests"] == json.loads((tmp_path / "results.json").read_bytes())["tests"]
    assert document["score"] == 83.5
    assert "Public checks: 41.75 of 50 points" in document["output"]
    for private in ("submission_metadata.json", "submission", "results", "source/solution", "source/autograder"):
        assert (home / private).stat().st_mode & 0o077 == 0
