"""The output folder holds the class: what it remembers, what --forget takes out, and what happens to lost files."""

import shutil
from pathlib import Path

import filelock
import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.errors import LabError
from uploads import as_folder

CLASS = {"ann/cluster.py": "# right", "bo/cluster.py": "# fail map"}
MANUAL = 'assignment = "Lab 6"\nmanual.style = 5'
MARKS = "student,style,points\nann,5,\nbo,4,2"


@pytest.fixture
def marked(classroom):
    classroom.run(CLASS, toml=MANUAL, adjust=MARKS, roster="name\nann\nbo\ncy")
    assert classroom.column("total") == {"ann": "105", "bo": "61", "cy": ""}
    return classroom


def test_a_straggler_joins_a_class_whose_download_is_deleted(marked, tmp_path, capsys):
    shutil.rmtree(marked.download)
    as_folder(tmp_path, {"late/cy/cluster.py": "# late", "late.csv": "student,style\ncy,3"})
    command = ["grade-class", tmp_path / "late", "--out", marked.out, "--adjust", tmp_path / "late.csv"]
    said = CliRunner().invoke(main, list(map(str, command))).output
    assert marked.grades_file.decode().splitlines() == ["name,Lab 6", "ann,105", "bo,61", "cy,103"]
    assert marked.graded[2:] == ["# late"]
    assert {path.name for path in marked.private} == {"late", "roster.csv", "marks.csv", "late.csv", "out"}
    assert [line.split(":")[0].strip() for line in said.splitlines()[1:7]] == [
        *("Download", "Download", "Settings", "Class list", "Marks", "Marks")
    ]


def test_a_stragglers_download_in_a_new_folder_names_those_who_have_only_marks(marked, tmp_path):
    marked.out, marked.download = tmp_path / "new", tmp_path / "late"
    with pytest.raises(LabError, match=r"have marks and no work in the class in .*new: ann; bo\."):
        marked.run({"cy/cluster.py": "# late"}, toml=MANUAL, adjust=MARKS, roster=tmp_path / "roster.csv")
    assert not marked.out.exists()
    with pytest.raises(LabError, match="holds no class yet"):
        marked.again()


def test_a_run_that_stops_remembers_nothing_of_its_inputs(marked, tmp_path):
    as_folder(tmp_path, {"late/cy/cluster.py": "# late", "bad.csv": "student,points\nnobody,1"})
    with pytest.raises(LabError, match="nobody"):
        marked.again(download=tmp_path / "late", adjust=[tmp_path / "bad.csv"], forget=[tmp_path / "marks.csv"])
    marked.again()
    assert marked.column("total") == {"ann": "105", "bo": "61", "cy": ""}


def test_deleted_tables_still_count_and_the_run_says_so(marked, tmp_path, capsys):
    (tmp_path / "marks.csv").unlink()
    (tmp_path / "roster.csv").unlink()
    for _ in range(2):
        marked.again()
        assert marked.column("total") == {"ann": "105", "bo": "61", "cy": ""}
        assert capsys.readouterr().out.count("which has gone. The folder's copy of it counts") == 2


def test_deleted_settings_stop_the_run(marked):
    marked.settings.unlink()
    with pytest.raises(LabError, match=r"settings were in .*lab\.toml, which has gone"):
        marked.again()


def test_a_renamed_marks_file_counts_once_and_one_that_is_also_edited_is_asked_about(marked, tmp_path, capsys):
    renamed = (tmp_path / "marks.csv").rename(tmp_path / "ta.csv")
    marked.again(adjust=[renamed])
    assert marked.column("total")["bo"] == "61" and "marks.csv" not in capsys.readouterr().out.split("The class in")[-1]
    (edited := renamed.rename(tmp_path / "ta2.csv")).write_text(MARKS.replace("4,2", "4,3"))
    with pytest.raises(LabError, match=r"ta\.csv has gone, and .*ta2\.csv may be a later version") as stop:
        marked.again(adjust=[edited])
    assert Path(str(stop.value).split("put it back: ")[1].removesuffix(" is a copy.")).read_text() == MARKS
    marked.again(adjust=[edited], forget=[Path("ta.csv")])
    assert marked.column("total")["bo"] == "62"


def test_forgetting_the_class_list_and_something_unknown(marked, tmp_path):
    with pytest.raises(LabError, match=r"--forget other\.csv does not name exactly one input .* has: .*marks\.csv"):
        marked.again(forget=[Path("other.csv")])
    marked.again(forget=[tmp_path / "roster.csv"])
    assert list(marked.gradebook) == ["ann", "bo"] and not (marked.out / "upload/grades.csv").exists()


def test_a_copied_course_folder_uses_its_own_files(marked, tmp_path, tmp_path_factory):
    copy = shutil.copytree(tmp_path, tmp_path_factory.mktemp("moved") / "course")
    marked.out = copy / "out"
    marked.again()
    (copy / "marks.csv").write_text(MARKS.replace("4,2", "4,3"))
    marked.again()
    assert (marked.column("total")["bo"], marked.graded) == ("62", [])


@pytest.mark.parametrize(
    ("name", "text", "flag", "total"),
    [
        ("marks.csv", MARKS.replace("4,2", "4,3"), "adjust", "62"),
        ("lab.toml", f"waive = ['map.works']\n{MANUAL}", "settings", "106"),
    ],
)
@pytest.mark.parametrize("choice", ["old", "new", "new, and the old has gone"])
def test_a_moved_folder_asks_about_a_different_neighbour(
    marked, tmp_path, tmp_path_factory, name, text, flag, total, choice
):
    other = as_folder(tmp_path_factory.mktemp("lab2"), {name: text})
    marked.out = marked.out.rename(other / "out")
    if "gone" in choice:
        (tmp_path / name).unlink()
    with pytest.raises(LabError, match=f"has moved. Its class uses .*{name}, and .*lab2.*{name} differs"):
        marked.again()
    chosen = (tmp_path if choice == "old" else other) / name
    marked.again(**{flag: [chosen] if flag == "adjust" else chosen})
    marked.again()
    assert marked.column("total")["bo"] == ("61" if choice == "old" else total)


def test_the_marks_of_an_overwritten_file_can_be_had_back(marked, capsys):
    marked.run(toml=MANUAL, adjust="student,final\ncy,7")
    assert marked.column("total") == {"ann": "", "bo": "", "cy": "7"}
    copy = capsys.readouterr().out.split("get its earlier marks back with --adjust ")[1].splitlines()[0]
    marked.again()
    marked.again(adjust=[Path(copy)])
    assert marked.column("total") == {"ann": "105", "bo": "61", "cy": "7"}
    assert "has changed" not in capsys.readouterr().out


def test_a_run_that_stops_does_not_say_that_it_forgot(marked, capsys):
    with pytest.raises(LabError, match="marks and no work"):
        marked.again(forget=[marked.download])
    assert "no longer counts" not in capsys.readouterr().out


def test_a_resubmission_after_marking_is_flagged_until_it_is_marked_again(marked, tmp_path, capsys):
    marked.again(download=as_folder(tmp_path / "late", {"Bo/cluster.py": "# mended"}))
    marked.run(toml=MANUAL)  # The first download, given again, does not bring the old work back.
    assert (marked.column("total")["bo"], marked.column("flags")["bo"]) == (
        *("106", "changed since marking; several submissions"),
    )
    assert "changed since marking: bo" in capsys.readouterr().out
    assert "changed since marking" in (marked.out / "index.html").read_text("utf-8")
    marked.run(toml=MANUAL, adjust=MARKS.replace("4,2", "5,"))
    assert (marked.column("total")["bo"], marked.column("flags")["bo"]) == ("105", "several submissions")
    marked.again(forget=[tmp_path / "late"])
    assert (marked.column("total")["bo"], marked.column("flags")["bo"]) == ("60", "changed since marking")


def test_a_straggler_who_was_given_a_zero_is_flagged(marked, tmp_path):
    marked.again(adjust=[as_folder(tmp_path, {"zero.csv": "student,final\ncy,0"}) / "zero.csv"])
    marked.again(download=as_folder(tmp_path / "late", {"cy/cluster.py": "# late"}))
    assert (marked.column("total")["cy"], marked.column("flags")["cy"]) == ("0", "changed since marking")
    assert marked.table("changes.csv")["cy"]["before"] == ""


def test_forgetting_everything_leaves_an_empty_class(marked, tmp_path):
    marked.again(forget=[marked.download, marked.settings, tmp_path / "marks.csv", tmp_path / "roster.csv"])
    assert (marked.gradebook, marked.feedback_zip, list(marked.out.glob(".grading/*/*"))) == ({}, {}, [])


def test_work_that_came_by_mail_outlasts_a_new_download_from_the_site(classroom, tmp_path):
    files = {"leeann_1_91_cluster.py": "# fail map"}
    classroom.run(files, roster="name,email\nAnn Lee,ann@example.edu\nBo Chan,")
    classroom.again(download=as_folder(tmp_path / "mail", {"ann@example.edu.py": "# right"}))
    classroom.again(download=as_folder(tmp_path / "new", files | {"chanbo_2_92_cluster.py": "# fail relabel"}))
    assert classroom.column("total") == {"Ann Lee": "100", "Bo Chan": "70"}
    assert b"Total: 100" in classroom.feedback_zip["leeann_1_91_cluster.py"]


def test_an_older_download_that_is_given_later_replaces_nothing(classroom, tmp_path):
    classroom.run({"ann_1_95_cluster.py": "# right"})
    classroom.again(download=as_folder(tmp_path / "old", {"ann_1_91_cluster.py": "# fail map"}))
    assert classroom.column("total") == {"ann": "100"}


def test_going_back_to_earlier_work_is_said(classroom, capsys):
    for code in ("# right", "# fail map", "# right"):
        classroom.run({"ann/cluster.py": code})
    assert classroom.column("total") == {"ann": "100"}
    assert capsys.readouterr().out.count("back to work that they had replaced: ann.") == 1


def test_an_earlier_submission_that_is_made_active_on_gradescope(classroom, tmp_path):
    def export(name, day, other_day, code):
        record = f"submission_{day}:\n  :submitters:\n  - :name: Ann\n    :email: a@example.edu\n"
        record += f"  :created_at: 2027-03-0{day} 10:00:00 Z\n  :history:\n  - :id: 1\n"
        record += f"    :created_at: 2027-03-0{other_day} 10:00:00 Z\n"
        return as_folder(tmp_path / name, {"submission_metadata.yml": record, f"submission_{day}/cluster.py": code})

    classroom.download = export("first", 2, 1, "# fail map")
    classroom.run()
    classroom.again(download=export("second", 1, 2, "# right"))
    assert classroom.column("total") == {"Ann": "100"}


def test_files_from_two_downloads_add_up_on_brightspace(classroom, tmp_path):
    classroom.run({"1-9 - Ann - Mar 1, 2027 100 PM/cluster.py": "# fail map"})
    classroom.again(download=as_folder(tmp_path / "later", {"1-9 - Ann - Mar 2, 2027 100 PM/elbow.py": "# plot"}))
    assert classroom.column("total") == {"Ann": "55"}
    assert {path.name for path in (classroom.out / "staff/ann-1-9").iterdir()} == {"cluster.py", "elbow.py"}


def test_a_file_that_a_later_attempt_replaces_is_not_a_second_version(classroom):
    first, second = "1-9 - Ann - Mar 1, 2027 100 PM", "1-9 - Ann - Mar 2, 2027 100 PM"
    classroom.run({f"{first}/cluster.py": "# fail map", f"{second}/cluster.py": "# right"})
    assert (classroom.column("total"), classroom.column("flags")) == ({"Ann": "100"}, {"Ann": "several submissions"})
    classroom.run({f"{second}/cluster (1).py": "# fail relabel"})
    assert "several versions of a file" in classroom.column("flags")["Ann"]


def test_another_labs_download_is_refused(marked):
    with pytest.raises(LabError, match='holds the class of "Lab 6", and this run is for "Lab 7"'):
        marked.run({"ann/cluster.py": "# lab 7"}, toml=MANUAL.replace("6", "7"))


def test_a_second_run_into_one_folder_is_refused(marked):
    with filelock.FileLock(marked.out / ".grading/lock"), pytest.raises(LabError, match="Another run is writing"):
        marked.again()
    assert marked.again()
