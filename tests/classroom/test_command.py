"""What a run writes, what a rerun grades, and what is never overwritten."""

import json
import shutil

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.config import Config
from autograder.errors import LabError
from uploads import as_folder, as_zip

CLASS = {"Zoë/cluster.py": "# right", "bo/cluster.py": "# fail map", "Émile/cluster.py": "# fail relabel"}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_class(classroom, capsys):
    assert classroom.run(CLASS | {"absent/": "", "misnamed/elbow.py": "", "stray.py": ""})
    assert list(classroom.column("total").items()) == [
        ("absent", "0"),
        ("bo", "55"),
        ("Émile", "70"),
        ("misnamed", "0"),
        ("Zoë", "100"),
    ]
    assert [classroom.gradebook["bo"][part] for part in ("init", "map", "relabel")] == ["25", "0", "30"]
    assert [flags for flags in classroom.column("flags").values() if flags] == [
        "no lab files",
        "no cluster.py",
    ]
    assert (classroom.out / "gradebook.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")
    assert json.loads(classroom.feedback("bo").with_name("results.json").read_bytes())["score"] == 55
    assert not (classroom.out / "canvas.csv").exists()
    said = capsys.readouterr().out
    assert "Grading 5/5" in said and "stray.py belongs to no student" in said
    assert f"Report:     {classroom.out / 'index.html'}\n" in said


def test_canvas_import_and_faults(classroom):
    files = {"ann_LATE_11_1_cluster.py": "# fail map", "bo_12_2_cluster.py": "# fault"}
    marks = as_folder(classroom.out, {"marks.csv": "ann,-2.5,Late\nbo,3,"}) / "marks.csv"
    assert not classroom.run(files, adjust=marks)
    canvas = b"Student,ID,Section,k-means lab\r\nann,11,,52.5\r\n"
    assert (classroom.out / "canvas.csv").read_bytes() == canvas
    assert classroom.column("flags") == {"ann": "late", "bo": "grader fault"}
    assert classroom.column("total")["bo"] == classroom.column("map")["bo"] == ""
    assert "No score yet" in classroom.feedback("bo").read_text("utf-8")
    classroom.run(adjust=marks)
    assert classroom.graded == ["# fault"]


def test_a_group_is_graded_once_and_adjusted_one_by_one(classroom, tmp_path):
    metadata = "submission_1:\n  :submitters:\n  - :name: Ann\n  - :name: Bo\n"
    (marks := tmp_path / "marks.csv").write_text("Bo,1,Only for Bo")
    classroom.run({"submission_metadata.yml": metadata, "submission_1/cluster.py": "# fail map"}, adjust=marks)
    assert (classroom.graded, classroom.column("total")) == (["# fail map"], {"Ann": "55", "Bo": "56"})
    assert "Only for Bo" in classroom.feedback("Bo").read_text("utf-8")
    assert "Only for Bo" not in classroom.feedback("Ann").read_text("utf-8")


def test_a_rerun_grades_only_what_changed(classroom):
    classroom.run(CLASS)
    before = contents(classroom.out)
    shutil.rmtree(classroom.feedback("bo").parent)
    classroom.run()
    assert (classroom.graded, contents(classroom.out)) == ([], before)
    classroom.run({"bo/cluster.py": "# mended", "new/cluster.py": "# new"})
    assert sorted(classroom.graded) == ["# mended", "# new"]
    assert classroom.column("total")["bo"] == "100"
    [saved] = (path for path in classroom.out.glob(".grading/results/*") if b"# mended" in path.read_bytes())
    saved.write_text('{"result')
    classroom.run()
    assert classroom.graded == ["# mended"]


def test_new_settings_or_checks_regrade_all(classroom, monkeypatch):
    classroom.run(CLASS)
    classroom.run(toml="seed = 1")
    assert len(classroom.graded) == 3
    monkeypatch.setattr(Config, "fingerprint", lambda _config: "of other checks")
    classroom.run(toml="seed = 1")
    assert len(classroom.graded) == len(list(classroom.out.glob(".grading/results/*"))) == 3


def test_after_ctrl_c(classroom):
    classroom.stop_after = 2
    with pytest.raises(KeyboardInterrupt):
        classroom.run(CLASS)
    assert not (classroom.out / "gradebook.csv").exists()
    classroom.again()
    assert (len(classroom.graded), len(classroom.gradebook)) == (1, 3)


def test_adjusting_regrades_nothing(classroom, capsys):
    classroom.run(CLASS)
    (marks := classroom.out / "marks.csv").write_text(text := "bo,2,Clear\nbo,-0.5,Untidy\nÉmile,-90,", "utf-8")
    classroom.run(adjust=marks)
    assert (classroom.graded, marks.read_text("utf-8")) == ([], text)
    assert classroom.column("total") == {"bo": "56.5", "Émile": "0", "Zoë": "100"}
    assert [classroom.gradebook["bo"][name] for name in ("adjustment", "comment")] == [
        "1.5",
        "Clear | Untidy",
    ]
    classroom.run(forget=[marks])
    assert f"{marks} no longer counts" in capsys.readouterr().out
    assert "Untidy" not in classroom.feedback("bo").read_text("utf-8")


def test_a_bad_row_stops_the_run_before_it_writes(classroom, tmp_path):
    (marks := tmp_path / "marks.csv").write_text("student,points\nnobody,1")
    with pytest.raises(LabError, match="row 2"):
        classroom.run(CLASS, adjust=marks)
    assert not classroom.out.exists()


def test_a_folder_is_never_taken_over(classroom):
    classroom.run({"a b/cluster.py": "# first"})
    first = classroom.feedback("a b")
    shutil.rmtree(classroom.download)
    classroom.run({"A B/cluster.py": "# second", "a-b/cluster.py": "# third"}, forget=[classroom.download])
    assert not first.parent.exists() and not (classroom.out / "staff/a-b").exists()
    assert classroom.column("folder") == {"A B": "students/a-b-2", "a-b": "students/a-b-3"}
    assert not any(b"# first" in data for data in contents(classroom.out).values())


def test_names_stay_text(classroom, tmp_path, capsys):
    names = ["=1+1", "+1", "-1", "@SUM(1)", "a;=1", "\x1b[2Jb\u202e", "two\nlines", "CON", "长" * 80, "?"]
    classroom.download = as_zip(tmp_path / "download", {f"{name}/elbow.py": "" for name in names} | {"\x1b[1m": ""})
    classroom.run()
    expected = {
        "'=1+1",
        "'+1",
        "'-1",
        "'@SUM(1)",
        "a;'=1",
        r"\x1b[2Jb\u202e",
        "two lines",
        "CON",
        "长" * 80,
        "?",
    }
    assert set(classroom.gradebook) == expected
    assert {path.name for path in (classroom.out / "students").iterdir()} == {
        *("1-1", "1", "1-2", "sum-1", "a-1", "x1b-2jb-u202e", "two-lines", "con-", "长" * 40, "student")
    }
    said = capsys.readouterr().out
    assert r"\x1b[1m belongs" in said and "\x1b" not in said


def test_an_edited_gradebook_is_kept(classroom, capsys):
    classroom.run(CLASS)
    (classroom.out / "gradebook.csv").write_text("an evening's work")
    classroom.run()
    assert (classroom.out / "gradebook-edited-1.csv").read_text() == "an evening's work"
    assert "gradebook-edited-1.csv" in capsys.readouterr().out
    assert len(classroom.gradebook) == 3


def test_output_inside_the_download_is_no_student(classroom):
    classroom.out = classroom.download / "graded"
    classroom.run(CLASS)
    classroom.run()
    assert len(classroom.gradebook) == 3


@pytest.mark.parametrize(
    ("download", "out", "adjust"),
    [
        ("class", "class", None),
        ("class", "class/bo", None),
        ("course/students", "course", None),
        ("class", "site", None),
        ("class", "site/index.html", None),
        ("class", "out", "out/gradebook.csv"),
    ],
)
def test_the_instructors_files_are_never_overwritten(classroom, tmp_path, download, out, adjust):
    classroom.run(CLASS)
    as_folder(tmp_path, {"site/index.html": "mine", f"{download}/bo/cluster.py": "# bo"})
    before = contents(tmp_path)
    classroom.download, classroom.out = tmp_path / download, tmp_path / out
    with pytest.raises(LabError, match="--out"):
        classroom.run(adjust=adjust and tmp_path / adjust)
    assert contents(tmp_path) == before


def test_every_marks_file_counts_and_no_other_option_is_dropped(classroom, tmp_path):
    as_folder(classroom.download, CLASS)
    as_folder(tmp_path, {"a.csv": "student,points\nbo,-1\nZoë,-4", "b.csv": "student,points\nbo,-2"})
    command = ["grade-class", classroom.download, "--out", classroom.out]

    def run(option):
        return CliRunner().invoke(
            main, list(map(str, [*command, option, tmp_path / "a.csv", option, tmp_path / "b.csv"]))
        )

    assert "more than one marks file, which were added up: bo." in run("--adjust").output
    assert classroom.column("adjustment") == {"bo": "-3", "Émile": "", "Zoë": "-4"}
    for option in ("--roster", "--config"):
        assert f"'{option}': give only one" in run(option).output


def test_a_skipped_part_is_in_no_report(classroom):
    classroom.run(CLASS, toml='skip = ["recolor"]')
    for path in (classroom.out / "gradebook.csv", classroom.out / "index.html", classroom.staff_page("bo")):
        assert "relabel" in path.read_text("utf-8") and "recolor" not in path.read_text("utf-8")
