"""A rerun says whose total changed, and why."""

import pytest

from autograder.errors import LabError
from autograder.grading import pool
from autograder.grading.grader import fault

CLASS = {"ann/cluster.py": "# right", "bo/cluster.py": "# fail map"}


def changes(classroom):
    return [tuple(row.values()) for row in classroom.table("changes.csv").values()]


@pytest.mark.parametrize(
    ("rerun", "change", "graded"),
    [
        ({"toml": 'waive = ["map.works"]'}, ("bo", "55", "100", "map.works was waived; map went from 0 to 45"), 0),
        (
            {"toml": "points.map = 40"},
            ("ann", "100", "95", "the points in lab.toml changed; map went from 45 to 40"),
            0,
        ),
        ({"roster": "name\nann\nbo\ncy", "adjust": "student,final\ncy,0"}, ("cy", "", "0", "new in the class"), 0),
        ({"adjust": "student,final\nbo,0"}, ("bo", "55", "0", "final went from none to 0"), 0),
        ({"adjust": "bo,-2"}, ("bo", "55", "53", "adjustment went from 0 to -2"), 0),
        (
            {"files": {"bo/cluster.py": "# mended"}},
            ("bo", "55", "100", "other files were handed in; map went from 0 to 45"),
            1,
        ),
        ({"files": {"bo/cluster.py": "# fault"}}, ("bo", "55", "", "the grader failed"), 1),
        ({"files": {"cy/cluster.py": "# new"}}, ("cy", "", "100", "new in the class"), 1),
    ],
)
def test_the_list_outlasts_a_run_that_changes_nothing(classroom, capsys, rerun, change, graded):
    classroom.run(CLASS)
    assert not (classroom.out / "changes.csv").exists()
    capsys.readouterr()
    classroom.run(**rerun)
    assert (changes(classroom), len(classroom.graded)) == ([change], graded)
    said = capsys.readouterr().out
    assert f"{change[0]}: {change[1] or 'none'} -> {change[2] or 'none'} ({change[3]})" in said
    assert said.count(" s)\n") == graded
    classroom.run(**rerun)
    assert changes(classroom) == [change] and "still lists the last changes" in capsys.readouterr().out


def test_a_new_manual_part_takes_totals_away_until_it_is_marked(classroom):
    classroom.run(CLASS, roster="name\nann\nbo\ncy")
    classroom.run(roster="name\nann\nbo\ncy", adjust="student,style,final\nann,0,\ncy,,0", toml="manual.style = 5")
    assert [change[:3] for change in changes(classroom)] == [("bo", "55", ""), ("cy", "", "0")]
    assert changes(classroom)[0][3] == "the points in lab.toml changed; style went from none to not marked"


def test_a_misspelt_waiver_stops_the_run_and_changes_no_grade(classroom):
    classroom.run(CLASS)
    with pytest.raises(LabError, match=r"did you mean map\.works"):
        classroom.run(toml='waive = ["map.work"]')
    assert classroom.column("total") == {"ann": "100", "bo": "55"}


def test_a_misspelt_waiver_is_found_even_if_the_grader_fails_on_the_new_work(classroom, monkeypatch):
    classroom.run({"ann/cluster.py": "# right"})
    before = classroom.gradebook
    monkeypatch.setattr(pool, "grade_all", lambda jobs, *_, **__: ((key, fault("It broke.")) for key, _ in jobs))
    with pytest.raises(LabError, match="waive names"):
        classroom.run({"bo/cluster.py": "# new"}, toml='waive = ["map.work"]')
    assert classroom.gradebook == before


def test_a_waiver_before_marking_is_finished(classroom):
    classroom.run(CLASS, toml="manual.style = 5")
    classroom.run(toml='waive = ["map.works"]\nmanual.style = 5')
    assert changes(classroom) == [("bo", "55 so far", "100 so far", "map.works was waived; map went from 0 to 45")]


def test_a_waiver_after_points_by_hand_is_pointed_out(classroom, capsys):
    classroom.run(CLASS, adjust="bo,40")
    assert "count twice" not in capsys.readouterr().out
    classroom.run(adjust="bo,40", toml='waive = ["map.works"]')
    said = capsys.readouterr().out
    assert "none count twice: bo." in said and "above what the lab is worth: bo." in said


def test_a_check_that_the_solution_fails_changes_no_grade_until_it_is_mended_or_waived(classroom):
    classroom.run(CLASS)
    classroom.solution, before = "fail map", classroom.gradebook
    for _ in range(2):
        with pytest.raises(LabError, match=r"the solution fails map\.works \(The public map.*kmeans-lab grade"):
            classroom.run(toml="seed = 5")
    assert classroom.gradebook == before
    assert classroom.run(toml='seed = 5\nwaive = ["map.works"]')


def test_the_solution_is_tried_again_after_a_fault(classroom):
    classroom.solution = "fault"
    assert classroom.run(CLASS)
    classroom.solution = "fail map"
    with pytest.raises(LabError, match="the solution fails"):
        classroom.again()


def test_a_class_of_another_lab_gets_no_zeros(classroom):
    with pytest.raises(LabError, match=r"Nobody in the class .* has handed in a file of .*Check --config and --out"):
        classroom.run({"ann_1_11_shop.py": "x = 1", "bo_2_12_shop.py": "x = 2"})
    assert not (classroom.out / "upload/canvas.csv").exists() and not (classroom.out / "gradebook.csv").exists()


@pytest.mark.parametrize("event", [{"toml": 'waive = ["map.works"]'}, {"files": {"bo/cluster.py": "# mended"}}])
def test_task_points_that_now_lower_a_score_are_pointed_out(classroom, capsys, event):
    classroom.run(CLASS, adjust="student,task,task points\nbo,map,30\nann,map,40")
    assert "set by hand" not in capsys.readouterr().out
    classroom.run(**event)
    assert "set by hand, which still count: bo." in capsys.readouterr().out
