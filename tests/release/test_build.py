import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import jsonschema
import pytest
from msgspec.structs import replace

from autograder import paths, skeleton
from autograder.audit.catalogue import changed
from autograder.errors import LabError
from autograder.grading.intake import proper_name
from autograder.release import command, contents, handout, zips
from support import kmeans_lab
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
    for name, source in skeleton.solutions().items():
        for block in skeleton.blocks(name, source):
            body = [line.strip() for line in source.split("\n")[block.start : block.end]]
            assert max((line for line in body if not line.startswith("#")), key=len) not in lines
    assert str(config.seed) not in everything
    assert not [name for name in files if "hidden" in name or name.endswith(".pdf")]


def test_no_given_file_can_be_taken_for_a_handed_in_one(config):
    assert not [name for name in contents.student(config) if "/" in name and proper_name(Path(name).name)]


def test_the_handout_follows_lab_toml(config):
    limits = replace(config.limits, seconds=2, megabytes=99)
    settings = {"points": {"init": 50, "map": 7}, "extras": "bonus", "python": "3.11", "manual": {"style": 4}}
    files = contents.student(replace(config, course="CS <b>1</b> *", limits=limits, **settings))
    text, page = files["README.md"].decode(), files["handout.html"].decode()
    points = re.findall(r"`(\w+)`, ([\d.]+) points", text)
    assert points[:5] == [("init", "20"), ("map", "7"), ("relabel", "15"), ("recluster", "20"), ("init", "30")]
    for phrase in ("extras are a bonus", "2 CPU seconds, or 10", "99 MB", "Python 3.11", "style: 4 points"):
        assert phrase in text and phrase in page
    assert "Course: CS &lt;b&gt;1&lt;/b&gt; *" in page and 'src="data:image/png;base64,' in page
    assert all(f'id="{target}"' in page for target in re.findall(r'href="#(.*?)"', page))


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('{{ task("map") }}', "This task is worth 15 points.", "line .*15 points' must come from the settings"),
        ('{{ task("map") }}', "You can get 15 points here.", "must come from the settings"),
        ("{{ megabytes }}", "256", "'256 MB' must come from the settings"),
        ('{{ task("map") }}', "", "has no section for map"),
        ("{{ course }}", "{{ corse }}", "'corse' is undefined"),
    ],
)
def test_a_figure_that_is_typed_into_the_handout_stops_the_build(config, old, new, problem):
    with pytest.raises(LabError, match=problem):
        handout.fill_in((paths.STUDENT / "README.md").read_text("utf-8").replace(old, new), config)


def test_the_same_inputs_give_the_same_bytes(config, tmp_path):
    assert kmeans_lab("build", "--out", tmp_path).returncode == 0
    assert (tmp_path / "gradescope.zip").read_bytes() == zips.pack(contents.gradescope(config))
    student = {f"kmeans-lab/{name}": data for name, data in contents.student(config).items()}
    assert (tmp_path / "student.zip").read_bytes() == zips.pack(student)
    assert all((tmp_path / name).read_bytes() == data for name, data in student.items())


def test_a_rebuild_removes_its_own_old_files_and_never_a_persons_work(tmp_path):
    old = {"kmeans-lab/a.py": b"1", "kmeans-lab/gone.py": b"1"}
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
    assert "Public checks: 41.75 of 50 points" in document["output"]
    for private in ("submission_metadata.json", "submission", "results", "source/solution", "source/autograder"):
        assert (home / private).stat().st_mode & 0o077 == 0
