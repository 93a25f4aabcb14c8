"""What a run writes, what a rerun grades, and what is never overwritten."""

import json
import shutil

import pytest
from click.testing import CliRunner

from autograder import paths
from autograder.classroom.pages.overview import bands
from autograder.classroom.pages.tally import Tally
from autograder.classroom.students import Student
from autograder.classroom.totals.grades import Grade
from autograder.cli import main
from autograder.errors import LabError
from autograder.harness.result import Finding, Outcome, Result, Verdict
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
    (classroom.out / ".grading/results/bo.json").write_text('{"stamp')
    classroom.run()
    assert classroom.graded == ["# mended"]


def test_new_settings_or_checks_regrade_all(classroom, tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "PACKAGE", as_folder(tmp_path / "kit", {"checks/test_map.py": "# one"}))
    classroom.run(CLASS)
    classroom.run(toml="seed = 1")
    assert len(classroom.graded) == 3
    as_folder(paths.PACKAGE, {"checks/test_map.py": "# two"})
    classroom.run(toml="seed = 1")
    assert len(classroom.graded) == 3


def test_after_ctrl_c(classroom):
    classroom.stop_after = 2
    with pytest.raises(KeyboardInterrupt):
        classroom.run(CLASS)
    assert not (classroom.out / "gradebook.csv").exists()
    classroom.run()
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
    classroom.run()
    assert "those marks are left out" in capsys.readouterr().out
    assert "Untidy" not in classroom.feedback("bo").read_text("utf-8")


def test_a_bad_row_stops_the_run_before_it_writes(classroom, tmp_path):
    (marks := tmp_path / "marks.csv").write_text("student,points\nnobody,1")
    with pytest.raises(LabError, match="row 2"):
        classroom.run(CLASS, adjust=marks)
    assert not classroom.out.exists()


def test_a_folder_is_never_taken_over(classroom):
    classroom.run({"a b/cluster.py": "# first"})
    first = classroom.feedback("a b")
    before = contents(first.parent)
    shutil.rmtree(classroom.download)
    classroom.run({"A B/cluster.py": "# second", "a-b/cluster.py": "# third"})
    assert contents(first.parent) == before
    assert classroom.column("folder") == {"A B": "students/a-b-2", "a-b": "students/a-b-3"}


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


def test_each_tasks_first_cause_is_counted_and_different_crashes_are_kept_apart():
    def failed(task, finding):
        return Verdict(task, task, "init", "It works.", False, 1, Outcome.FAILED, finding, points=2)

    def crash(message):
        return Finding("crash-TypeError", f"Your code raised TypeError: {message}\nat line 3", crashed=True)

    tally = Tally()
    for name, verdicts in {
        "Ann": (failed("start", Finding("a", title="Sets a seed")), failed("start", crash("x"))),
        "Bo": (failed("start", crash("x")), failed("settle", crash("x"))),
        "Cy": (failed("start", crash("y")), failed("settle", crash("x")), failed("map", Finding("map.ties"))),
    }.items():
        tally.add(Grade(Student(name, name), name, "", {}, (), {}), Result(verdicts, sources={"cluster.py": ""}))
    assert [(m.task, m.title, len(m.grades), m.lost) for m in tally.mistakes] == [
        ("settle", "Raises TypeError: x", 2, 4),
        ("start", "Sets a seed", 1, 4),
        ("map", "Fails “It works.”", 1, 2),
        ("start", "Raises TypeError: x", 1, 2),
        ("start", "Raises TypeError: y", 1, 2),
    ]


def test_bands_cover_the_scores_that_occur():
    assert bands([0, 9.99, 10, 20], 20)[::3] == [(0, 2, 1), (6, 8, 0), (12, 14, 0), (18, 20, 1)]
    assert bands([75, 80, 99.5, 100], 75)[7:] == [(70, 80, 1), (80, 90, 1), (90, 100, 2)]
    assert bands([], 0) == [(0, 1, 0)]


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
