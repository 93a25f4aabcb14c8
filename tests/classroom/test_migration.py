"""Output folders of versions 0.1 and 0.2 open with the same totals, and lose nothing silently.

Each zip in released/ has the inputs of one run of that version on three right submissions, and what it wrote, without
the pages and the saved verdicts, which are large.
"""

import json
import zipfile
from pathlib import Path

import pytest

from autograder.errors import LabError
from uploads import as_folder

RELEASED = Path(__file__).parent / "released"


def unpacked(classroom, version):
    """Return the arguments of that version's run."""
    course = classroom.out.parent
    with zipfile.ZipFile(RELEASED / f"class-{version}.zip") as archive:
        archive.extractall(course)
    as_folder(classroom.download, {f"submission_{number}/cluster.py": "# right" for number in (1, 2, 3)})
    marks = [path for name in ("marks.csv", "extensions.csv") if (path := course / name).exists()]
    roster = course / "roster.csv" if version == "0.2" else None
    return {"download": classroom.download, "settings": course / "lab.toml", "adjust": marks, "roster": roster}


@pytest.mark.parametrize("version", ["0.1", "0.2"])
def test_the_same_inputs_give_the_same_totals(classroom, version):
    arguments, register = unpacked(classroom, version), classroom.out / ".grading/register.json"
    before, old = (classroom.column("total"), classroom.column("folder")), json.loads(register.read_bytes())
    classroom.again(**arguments)
    classroom.again()
    assert (classroom.column("total"), classroom.column("folder")) == before
    assert not (classroom.out / "changes.csv").exists() and not list(classroom.out.rglob("*-edited-*"))
    assert old.get("class_id", "") in json.loads(register.read_bytes())["class_id"]


@pytest.mark.parametrize(
    ("version", "changed", "lacks"),
    [
        *((version, {"download": None}, "the work of Ann Sample; Bo Sample; Cy Sample") for version in ("0.1", "0.2")),
        ("0.1", {"adjust": []}, "the marks of Ann Sample "),
        ("0.2", {"adjust": ["extensions.csv"]}, "the marks of Ann Sample; Bo Sample; Cy Sample"),
        ("0.2", {"adjust": ["marks.csv"]}, "the marks of Cy Sample"),
        ("0.2", {"settings": None, "adjust": []}, "its settings"),
        ("0.2", {"roster": None}, "its class list"),
    ],
)
def test_a_first_run_that_lacks_an_input_stops(classroom, monkeypatch, version, changed, lacks):
    monkeypatch.chdir(classroom.out.parent)
    arguments, before = unpacked(classroom, version), classroom.gradebook
    changed = changed | {"adjust": list(map(Path, changed.get("adjust", arguments["adjust"])))}
    with pytest.raises(LabError, match=f"This run lacks {lacks}.*--forget"):
        classroom.again(**arguments | changed)
    assert classroom.gradebook == before


def test_a_stragglers_download_alone_needs_forget(classroom, tmp_path):
    unpacked(classroom, "0.2")
    late = as_folder(tmp_path / "late", {"Di Sample/cluster.py": "# right"})
    with pytest.raises(LabError, match="lacks the work of Ann Sample"):
        classroom.again(download=late)
    classroom.again(download=late, forget=[classroom.out / "gradebook.csv"])
    assert classroom.table("changes.csv")["Ann Sample"]["why"] == "left the class"


def test_a_groups_member_keeps_their_folder(classroom):
    register = {"format": 1, "folders": {"moodle:1:Red/list:7:Ann": "ann-then"}}
    as_folder(classroom.out, {".grading/register.json": json.dumps(register)})
    classroom.run({"Red_1_assignsubmission_file/cluster.py": "# right"}, roster="name,id,group\nAnn,7,Red")
    assert classroom.column("folder") == {"Ann": "students/ann-then"}


def test_a_folder_from_a_later_version_is_refused(classroom):
    as_folder(classroom.out, {".grading/register.json": '{"format": 3}'})
    with pytest.raises(LabError, match="from a later version"):
        classroom.run({"ann/cluster.py": "# right"})
