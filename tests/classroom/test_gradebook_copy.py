"""A copy of gradebook.csv as a marks file: no edit in it is lost, and it keeps no points that were taken back."""

import csv
import io

import pytest

from autograder.errors import LabError

CLASS = {"ann/cluster.py": "# right", "bo/cluster.py": "# fail map"}
ROSTER = "name\nann\nbo\ncy"
POINTS = "student,points,comment\nbo,2,Regrade"


def edited_copy(classroom, **rows):
    gradebook = [row | rows.get(student, {}) for student, row in classroom.gradebook.items()]
    writer = csv.DictWriter(text := io.StringIO(), gradebook[0], delimiter=";")
    writer.writeheader()
    writer.writerows(gradebook)
    (path := classroom.settings.with_name("copy.csv")).write_text(text.getvalue())
    return path


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ({"bo": {"map": "15"}}, "row 3.*map has been changed"),
        ({"bo": {"map": "15", "total": "70"}}, "map has been changed"),
        ({"bo": {"total": "70"}}, "total has been changed"),
        ({"bo": {"late penalty": "5"}}, "late penalty has been changed"),
        ({"cy": {"total": "0"}}, "row 4.*total has been changed.*final"),
    ],
)
def test_an_edit_that_would_not_count_stops_the_run(classroom, rows, said):
    classroom.run(CLASS, roster=ROSTER)
    with pytest.raises(LabError, match=said):
        classroom.again(adjust=[edited_copy(classroom, **rows)])
    assert classroom.column("total") == {"ann": "100", "bo": "55", "cy": ""}


def test_a_total_may_follow_the_marks_and_the_copy_outlasts_a_new_score(classroom):
    classroom.run(CLASS, roster=ROSTER, toml="manual.style = 5")
    marked = {"ann": {"style": "4", "map": "45,00"}, "bo": {"style": "2,5", "adjustment": "1", "total": "58,5"}}
    classroom.again(adjust=[edited_copy(classroom, **marked)])
    assert classroom.column("total") == {"ann": "104", "bo": "58.5", "cy": ""}
    classroom.run({"bo/cluster.py": "# mended"}, toml="manual.style = 5")
    assert classroom.column("total")["bo"] == "103.5"


@pytest.mark.parametrize("taken_back", ["student,points\nbo,0", "student,points\nann,1", None])
def test_a_copy_does_not_keep_points_that_were_taken_back(classroom, taken_back):
    classroom.run(CLASS, adjust=POINTS)
    classroom.again(adjust=[copy := edited_copy(classroom, ann={"comment": "Neat"})])
    assert classroom.column("total") == {"ann": "100", "bo": "57"}
    marks = copy.with_name("marks.csv")
    marks.write_text(taken_back or POINTS)
    forget = [] if taken_back else [marks]
    with pytest.raises(LabError, match="shows 2 points for bo from another marks file, which no longer gives them"):
        classroom.again(forget=forget)
    for answer, total in (({"adjustment": "", "comment": ""}, "55"), ({"as graded": "", "adjustment": "2"}, "57")):
        edited_copy(classroom, bo=answer, ann={"adjustment": "", "as graded": ""})
        classroom.again(forget=forget)
        assert classroom.column("total")["bo"] == total
        forget = []


def test_a_new_copy_may_replace_the_copy_that_gave_the_points(classroom):
    classroom.run(CLASS)
    classroom.again(adjust=[edited_copy(classroom, bo={"adjustment": "2"})])
    classroom.again(adjust=[edited_copy(classroom, ann={"adjustment": "-1"})])
    assert classroom.column("total") == {"ann": "99", "bo": "57"}


@pytest.mark.parametrize("points", [1, 2])
def test_an_award_in_a_copy_and_another_in_a_typed_file_are_not_taken_for_one(classroom, points):
    classroom.run(CLASS)
    classroom.again(adjust=[edited_copy(classroom, bo={"adjustment": "2", "comment": "Regrade"})])
    with pytest.raises(LabError, match=r"gives bo an adjustment of 2, and row 2 of .*marks\.csv gives points too"):
        classroom.run(adjust=f"student,points,comment\nbo,{points},Helped")
    edited_copy(classroom, bo={"adjustment": "", "comment": ""})
    classroom.run(adjust=f"student,points,comment\nbo,{points},Helped\nbo,2,Regrade")
    assert classroom.column("total")["bo"] == str(57 + points)


def test_a_copy_with_columns_deleted_does_not_count_points_twice(classroom):
    classroom.run(CLASS, adjust=POINTS)
    with pytest.raises(LabError, match=r"gives bo an adjustment of 2, and .* gives points too"):
        classroom.run(adjust=[POINTS, "student,adjustment\nann,1\nbo,2"])
