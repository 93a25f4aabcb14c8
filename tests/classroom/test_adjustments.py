"""The --adjust file, as spreadsheets save it and as people type it."""

from datetime import datetime

import pytest

from autograder import config
from autograder.classroom.marks import reader
from autograder.classroom.marks.records import Kind
from autograder.classroom.students import Student
from autograder.errors import LabError
from uploads import as_folder, workbook, zipped

STUDENTS = (
    Student("1", "Zoë Sample", "00123", "zoe@example.edu"),
    Student("2", "Twin", "201"),
    Student("3", "Twin", "202"),
    Student("4", "=sampleann"),
)
TWIN = STUDENTS[1]
LABELS = dict(zip(STUDENTS, ["Zoë Sample", "Twin (201)", "Twin (202)", "=sampleann"], strict=True))
CLEAN = "student,points,comment\nZoë Sample,-1.5,Très bien\nTwin (202),2,\n"
MEANING = {"1": [(-1.5, "Très bien")], "3": [(2, "")]}


RUBRIC = """
[manual]
comment = 3
[manual.style]
points = 5
rubric.names = { points = -2, text = "Names do not say what they hold." }
rubric.prints = { points = -1, text = "Debugging prints are left in." }
rubric.unread = { points = -4, text = "It cannot be read." }
"""


@pytest.fixture
def marks(tmp_path):
    def marks(*contents, toml=RUBRIC):
        files = {f"{name}.csv": content for name, content in zip("abcd", contents, strict=False)}
        as_folder(tmp_path, files | {"lab.toml": toml})
        return reader.read([tmp_path / name for name in files], LABELS, config.load(tmp_path / "lab.toml"))

    return marks


@pytest.fixture
def read(marks):
    def read(content):
        found = marks(content, toml="").students
        return {student.key: [(mark.points, mark.text) for mark in own.marks] for student, own in found.items()}

    return read


SAVED = {
    "clean": CLEAN,
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")},
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "a title and empty rows": "Marks, lab 5\n,,\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "no headings": CLEAN.split("\n", 1)[1],
    "no headings, semicolons": "Zoë Sample;−1,5;Très bien\nTwin (202);+2",
    "other headings": "Comments , POINTS,Name,\nTrès bien, (1.50), zoë  sample ,\n,2,202,\n",
    "row numbers and sections": ",student,section,points,comment\n0,Zoë Sample,1,-1.5,Très bien\n1,202,2,2,",
    "ids without their zeros": CLEAN.replace("Zoë Sample", "123"),
    "ids that decide": "name,id,points,comment\nZ. S.,123,-1.5,Très bien\nThe other twin,202,2,",
    "ids of another kind": "name,id,points,comment\nZoë Sample,A7,-1.5,Très bien\nTwin (202),A8,2,",
    "an address": CLEAN.replace("Zoë Sample", "Zoe@Example.edu"),
    "a copy of the gradebook": "student,id,total,adjustment,comment\nZoë Sample,123,9,-1.5,Très bien\n"
    "Twin,201,9,,\nTwin,202,9,2,\nDropped Out,9,,,\n",
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_same_as_a_clean_file(read, content):
    assert read(content) == MEANING


@pytest.mark.parametrize("content", ["", "student,points,comment\n"])
def test_no_marks_yet(read, content):
    assert read(content) == {}


def test_several_rows_for_one_student(read):
    text = 'student,points,comment\n\'=sampleann,-5,Late, by a day\n"Sample, Ann",,"Two\nlines"\n'
    assert read(text) == {"4": [(-5, "Late, by a day"), (0, "Two\nlines")]}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Zoe Sampel,1,", "'Zoe Sampel' is not in the class; did you mean 'Zoë Sample'"),
        ("Twin,1,", r"write 'Twin \(201\)' or 'Twin \(202\)'"),
        ("zoe@example.edu,-1.5,Très bien", "repeats row 2"),
        (",1,", "no student"),
        ("201,two,", "must be a number"),
        ("201,nan,", "must be a number"),
        ("201,1 2,", "must be a number"),
        ("201,202,", "from -100 to 100"),
        ("201,1,5,Good", "quotes"),
        ("201,1,5", "1,5 would be read as 1, with '5' under comment. If it is one number, write 1.5"),
        ("201,-0,25", "write -0.25"),
        ("Al,1,\nBea,2,\nCy,0,", "'Al' is not in the class. These are not in it either: Bea. "),
        ('201,1,"Good\n202,1,Good', "quoted cell"),
    ],
)
def test_a_bad_row_is_named(read, row, message):
    with pytest.raises(LabError, match=f"a.csv, row 4: .*{message}"):
        read(f"{CLEAN}{row}\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("student,total\n201,90\n", "headings"),
        (
            "student,points,style\n201,1,\n202,1,4\n",
            "row 3: the column 'style' holds numbers that would not be counted",
        ),
        ("student,points,points\n201,1,2\n", "the column 'points' holds numbers"),
        ("student,points,map\n201,1,2/15\n", "the column 'map' holds numbers"),
        ("student,points,,comment\n201,1,2,Good\n", "a column with no heading holds numbers"),
        ("student,points,comment\n201,1,Good,4\n", "quotes"),
        ("201,1,4\n", "row 1: there are two numbers"),
        (zipped({"xl/workbook.xml": ""}), "not a CSV file or an .xlsx workbook"),
        ("student,id,points\nZoë Sample,201,1\n", "different students"),
        ("student,id,points\nZoë Sample,999,1\n", "row 2: the class's 'Zoë Sample' is '00123', not '999'"),
        ("student,id,points\nTwin,201,1\nZoë Sample,999,1\n", "row 3: .* not '999'"),
        ("name,email,points\nZoë Sample,zs@example.edu,1\n", "is 'zoe@example.edu', not 'zs@example.edu'"),
        ("student,final,marker\n201,80,5\n", "write 80.5"),
        ("student,final\n201,101\n", "final must be a number from 0 to 100"),
        ("student,task,task points\n201,map,16\n", "the points for map must be a number from 0 to 15"),
        ("student,task,task points\n201,init,6\n", "need one of start, map, .* not 'init'"),
        ("student,submitted\n201,3/4/2027\n", "row 2: .*3/4/2027"),
        ("student,points,saved from\n201,1,me\n", "saved from has been changed"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_bad_file(read, content, message):
    with pytest.raises(LabError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [("Nice ✓", "utf-8"), ("Świetna robota, dziękuję za wyjaśnienie", "cp1250"), ("解释得很清楚，做得很好", "gbk")],  # noqa: RUF001
)
def test_comments_keep_their_letters(read, comment, encoding):
    assert read(f'student,points,comment\n201,1,"{comment}"\n'.encode(encoding)) == {"2": [(1, comment)]}


def test_a_workbook(read):
    rows = [["Marks"], ["student", "points", "comment"], ["Zoë Sample", -1.5, "Très bien"], [202, 2]]
    assert read(workbook(rows)) == MEANING


@pytest.mark.parametrize(
    ("contents", "comments"),
    [
        (["student,comment mark,style,comment\n201,0,4.5,'- Good"], ["- Good"]),
        (["student,Comment,Style\n201,0,4.5"], []),
        (["student;comment;style;comment\n201;0;4,5;Good"], ["Good"]),
        (["student,comment\n201,0", "student,style,comment\n201,4.5,Good"], ["Good"]),
        (["student,comment mark,style,comment\n201,0,4.5,Good"] * 2, ["Good"]),
    ],
)
def test_manual_marks(marks, contents, comments):
    found = marks(*contents).of(TWIN)
    assert (found.manual, found.comments) == ({"comment": 0, "style": 4.5}, comments)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (
            ["student,style\n201,4", "student,style\n202,1\n201,3"],
            r"b.csv, row 3: this gives Twin \(201\) 3 for style, but row 2 of .*a.csv gives 4",
        ),
        (["student,points\n201,4\n202,1", "student,points\n201,4\n202,2"], "b.csv, row 2: this repeats .*--forget"),
        (["student,points\n201,4", "student,total,adjustment\n201,99,6"], "6 for points, but row 2 of .* gives 4"),
        (["student,points,comment\n201,2,Regrade", "student,points,comment\n201,3,Regrade"], "3 for points, but"),
        (["student,final\n201,4", "student,final\n201,5"], "5 for final"),
        (["student,due\n201,2027-03-06\n201,2027-03-07"], "row 3: .*2027-03-07 23:59 for due"),
        (["student,style\n201,names + print"], "joined with .: names, prints, unread"),
        (["student,style\n201,names + 1"], "joined with"),
        (["student,style\n201,6"], "from 0 to 5, not '6'"),
        (["student,style\n201,-1"], "from 0 to 5, not '-1'"),
        (["student,style\n201,A"], "from 0 to 5, not 'A'"),
        (["student,comment\n201,2\n202,Good"], 'row 3: .* not .Good.. Marks go under "comment mark"'),
        (["student,style,style\n201,1,2"], "the column 'style' holds numbers"),
        (["student,style,stile\n201,1,2"], "one column each for points or comment mark or style"),
    ],
)
def test_a_bad_manual_mark(marks, contents, message):
    with pytest.raises(LabError, match=message):
        marks(*contents)


def test_a_column_of_text_that_is_not_read_is_named(marks):
    assert list(marks("student,id,points\n=sampleann,A7,1\nZoë Sample,A8,1").warnings.values()) == [["id"]]
    assert list(marks("student,points,grade\n201,1,B").warnings.values()) == [["grade"]]


@pytest.mark.parametrize(("cell", "points"), [("names + prints", 2), ("Prints+ NAMES", 2), ("names + unread", 0)])
def test_rubric_items_are_taken_from_full_marks(marks, cell, points):
    found = marks(f"student,style\n201,{points}", f"student,style\n201,{cell}").of(TWIN)
    assert found.manual == {"style": points} and "names" in found.find(Kind.PART, "style").items


def test_the_other_columns(marks):
    text = "student,task,task points,final,submitted,comment\n201,Map,7.5,,,Nearly\n201,,,0,2027-03-04 17:05,Absent"
    found = marks(text).of(TWIN)
    assert (found.tasks, found.find(Kind.TASK, "map").text) == ({"map": 7.5}, "Nearly")
    assert (found.final, found.comments, found.submitted) == (0, ["Absent"], datetime(2027, 3, 4, 17, 5))
    assert not found.needs_work and marks("student,points\n201,0").of(TWIN).needs_work


def test_a_manual_part_may_have_the_name_of_a_column(marks):
    found = marks("student,final\n201,4", toml="manual.final = 5").of(TWIN)
    assert (found.manual, found.final) == ({"final": 4}, None)


FIRST = "student,points,comment\n201,8,Good\n201,1,Neat\n201,,Thanks\n"


@pytest.mark.parametrize(
    "second",
    [
        FIRST,
        FIRST.replace(",", ";").replace("201", "Twin (201)"),
        FIRST + "202,1,",
        "student,total,adjustment,comment\n201,99,9,Good | Neat | Thanks",
        "student,points,comment,saved from\n201,8,Good,browser a save 1",
    ],
    ids=["copy", "saved another way", "added to", "gradebook", "kept by a browser"],
)
def test_repeated_marks_count_once(marks, second):
    for files in ((FIRST, second), (second, FIRST)):
        found = marks(*files).of(TWIN)
        assert (found.adjustment, sorted(found.comments)) == (9, ["Good", "Neat", "Thanks"])


def saved(browser, save, style="", points="", seen=None):
    """A file as the marking page saves it. seen is what the class had when the marker changed it."""
    replaces = "; ".join(seen.of(TWIN).ids) if seen else ""
    return f"student,style,points,replaces,saved from\n201,{style},{points},{replaces},browser {browser} save {save}"


def test_a_later_save_replaces_the_earlier_ones(marks):
    found = marks(saved("a", 10, 4, 8), saved("a", 9, 3, 8), saved("a", 2, 1, 2)).of(TWIN)
    assert (found.manual, found.adjustment) == ({"style": 4}, 8)
    assert marks(saved("a", 1, 4, 8), "student,points,saved from\n,,browser a save 2").students == {}


def test_a_mark_replaces_only_what_its_marker_saw(marks):
    first = saved("a", 1, 3, 2)
    regrade = saved("b", 1, 4, 5, seen=marks(first))
    back = saved("a", 2, 3, 2, seen=marks(first, regrade))
    for files, expected in {(first, regrade): (4, 5), (regrade, back, first): (3, 2)}.items():
        found = marks(*files).of(TWIN)
        assert (found.manual["style"], found.adjustment) == expected
    assert marks(first, saved("b", 1, seen=marks(first))).of(TWIN).marks == ()
    for unaware in (saved("c", 1, style=3), saved("c", 1, points=2), saved("a", 2, 1, 2)):
        with pytest.raises(LabError, match="but row 2 of"):
            marks(first, regrade, unaware)


def test_marks_know_their_work(marks):
    typed, seen = "student,style,due\n201,4,2027-03-06", {}
    assert [marks(typed).of(TWIN).for_work(work, seen).changed for work in ("one", "two")] == [False, True]
    assert not marks(typed.replace(",4,", ",5,")).of(TWIN).for_work("two", seen).changed
    stands = marks(typed, "student,dealt with\n201,changed since marking").of(TWIN)
    assert [stands.for_work(work, seen).changed for work in ("two", "three")] == [False, True]
    assert marks("student,style,marked work\n201,4,files one").of(TWIN).for_work("two", {}).changed
