"""Canvas sends a file to every member of a group, so a file that can reach two students holds nothing personal."""

import io
import zipfile

import pytest

from autograder.errors import LabError
from uploads import as_folder, zipped

EXPORT = """\
Student,ID,SIS User ID,Section,k-means lab (7)
    Points Possible,,,,100
"Smith, Robert",11,1,A,
"Lee, Ann",12,2,A,
"Diaz, Cy",13,3,A,
"""
COPIED = (
    "# fail map\n"
    + "def map(self):\n    # Each value goes to the label that is nearest, and a tie goes to the first of them.\n"
)
MARKS = "student,points,comment\n11,-10,Only for Bob"


@pytest.mark.parametrize("roster", [None, EXPORT])
@pytest.mark.parametrize("group", ["group_101", "bluejays", "teamsmith", "smithandlee", "smithlee"])
def test_a_group_whose_members_are_unknown(classroom, capsys, roster, group):
    classroom.run({f"{group}_11_90001_cluster.py": "# fail map"}, roster=roster, adjust=MARKS)
    [(label, total)] = [pair for pair in classroom.column("total").items() if pair[1]]
    [sent] = classroom.feedback_zip.values()
    assert total == "45" and "Only for Bob" in classroom.feedback(label).read_text("utf-8")
    assert b"Only for Bob" not in sent and b"Total" not in sent and b"come separately" in sent
    [warning] = [line for line in capsys.readouterr().out.splitlines() if "may reach a whole group" in line]
    assert warning.endswith(f": {label}.")


def test_without_anything_personal_the_group_gets_its_total(classroom, capsys):
    classroom.run({"bluejays_11_90001_cluster.py": "# right"}, toml="manual.style = 5", adjust="student,style\n11,4")
    assert b"Total: 104 / 105" in classroom.feedback_zip["bluejays_11_90001_cluster.py"]
    assert "may reach a whole group" not in capsys.readouterr().out


@pytest.mark.parametrize("roster", [None, EXPORT])
def test_members_who_are_graded_singly(classroom, capsys, roster):
    work = zipped({"cluster.py": COPIED, "elbow.pdf": "%PDF one"})
    files = {"smithrobert_11_91_lab.zip": work, "leeann_12_91_lab.zip": work, "diazcy_13_92_cluster.py": "# right"}
    classroom.run(files, roster=roster, adjust=MARKS)
    assert {row["id"]: (row["total"], row["flags"]) for row in classroom.gradebook.values()} == {
        **{"11": ("45", ""), "12": ("55", ""), "13": ("100", "")}
    }
    [for_the_pair] = (data for name, data in classroom.feedback_zip.items() if "_91_" in name)
    page = zipfile.ZipFile(io.BytesIO(for_the_pair)).read("feedback.html").decode()
    assert "Only for Bob" not in page and ">45<" not in page
    [warning] = [line for line in capsys.readouterr().out.splitlines() if "may reach a whole group" in line]
    assert warning.lower().count("smith") == warning.lower().count("lee") == 1


@pytest.mark.parametrize("name", ["smithbob", "jonesrobert", "smithrobert"])
def test_the_id_decides_for_a_student_under_another_name(classroom, name):
    classroom.run({f"{name}_11_91_cluster.py": "# right"}, roster=EXPORT, adjust=MARKS)
    assert (classroom.column("total")["Robert Smith"], classroom.column("flags")["Robert Smith"]) == ("90", "")
    [sent] = classroom.feedback_zip.values()
    assert b"Total: 90 / 100" in sent and b"Only for Bob" in sent


def test_any_name_is_the_students_own_if_nobody_lacks_work(classroom):
    files = {
        f"{name}_{id}_9{id}_cluster.py": "# right" for name, id in (("wongdavid", 11), ("leeann", 12), ("diazcy", 13))
    }
    classroom.run(files, roster=EXPORT, adjust=MARKS)
    assert b"Only for Bob" in classroom.feedback_zip["wongdavid_11_911_cluster.py"]


def test_a_resubmission_under_another_members_id(classroom, tmp_path):
    roster = EXPORT.replace("(7)\n", "(7),Group\n").replace(",A,\n", ",A,,Blue\n")
    classroom.run({"blue_11_91_cluster.py": "# fail map"}, roster=roster)
    classroom.again(download=as_folder(tmp_path / "later", {"blue_12_95_cluster.py": "# right"}))
    assert list(classroom.column("total").values()) == ["100"] * 3
    assert list(classroom.feedback_zip) == ["blue_12_95_cluster.py"]


def test_a_group_whose_members_are_unknown_resubmits_under_another_id(classroom, tmp_path):
    classroom.run({"teamred_11_91_cluster.py": "# fail map"})
    later = as_folder(tmp_path / "later", {"teamred_12_95_cluster.py": "# right"})
    with pytest.raises(LabError, match=r"may be groups or namesakes: teamred. Pass Canvas's gradebook export"):
        classroom.again(download=later)
    classroom.again(download=later, roster=as_folder(tmp_path, {"export.csv": EXPORT}) / "export.csv")
    assert classroom.column("total") == {"Ann Lee": "100", "Cy Diaz": "", "Robert Smith": "100"}
    assert list(classroom.feedback_zip) == ["teamred_12_95_cluster.py"]


def test_a_student_who_changes_group_keeps_their_folder(classroom):
    files = {
        "Red_1_assignsubmission_file/cluster.py": "# right",
        "Blue_2_assignsubmission_file/cluster.py": "# fail map",
    }
    classroom.run(files, roster="name,group\nAnn,Red\nBob,Red\nCy,Blue")
    folders = classroom.column("folder")
    classroom.run(roster="name,group\nAnn,Red\nBob,Blue\nCy,Blue")
    [(name, change)] = classroom.table("changes.csv").items()
    assert (name, change["before"], change["after"], classroom.column("folder")) == ("Bob", "100", "55", folders)
