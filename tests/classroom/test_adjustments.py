"""The --adjust file, as spreadsheets save it and as people type it."""

import pytest

from autograder.classroom.marks import adjustments
from autograder.classroom.students import Download, Student, Upload
from autograder.errors import LabError
from uploads import as_folder, workbook, zipped

STUDENTS = (
    Student("1", "Zoë Sample", "00123", "zoe@example.edu"),
    Student("2", "Twin", "201"),
    Student("3", "Twin", "202"),
    Student("4", "=sampleann"),
)
LABELS = Download(None, [Upload(STUDENTS, tuple)], []).labels()
CLEAN = "student,points,comment\nZoë Sample,-1.5,Très bien\nTwin (202),2,\n"
MEANING = {"1": [(-1.5, "Très bien")], "3": [(2, "")]}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (path := tmp_path / "marks.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        found = adjustments.Marks([path], LABELS, {}, 100).adjustments
        return {student.key: [(mark.points, mark.comment) for mark in marks] for student, marks in found.items()}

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
    assert read(text) == {"4": [(-5, "Late, by a day"), (None, "Two\nlines")]}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Zoe Sampel,1,", "'Zoe Sampel' is not in the download; did you mean 'Zoë Sample'"),
        ("Twin,1,", r"write 'Twin \(201\)' or 'Twin \(202\)'"),
        ("zoe@example.edu,-1.5,Très bien", "repeats row 2"),
        (",1,", "no student"),
        ("201,two,", "must be a number"),
        ("201,nan,", "must be a number"),
        ("201,1 2,", "must be a number"),
        ("201,202,", "more than the whole lab"),
        ("201,1,5,Good", "quotes"),
        ('201,1,"Good\n202,1,Good', "quoted cell"),
    ],
)
def test_a_bad_row_is_named(read, row, message):
    with pytest.raises(LabError, match=f"marks.csv, row 4: .*{message}"):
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


@pytest.fixture
def marks(tmp_path):
    def marks(*contents):
        files = {f"{name}.csv": content for name, content in zip("ab", contents, strict=False)}
        return adjustments.Marks(
            [as_folder(tmp_path, files) / name for name in files], LABELS, {"comment": 3, "style": 5}, 100
        )

    return marks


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
    found = marks(*contents)
    assert found.manual == {STUDENTS[1]: {"comment": 0, "style": 4.5}}
    assert [adjustment.comment for adjustment in found.adjustments.get(STUDENTS[1], [])] == comments


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (
            ["student,style\n201,4", "student,style\n202,1\n201,3"],
            r"b.csv, row 3: this gives Twin \(201\) 3 for style, but row 2 of .*a.csv gives 4",
        ),
        (["student,points\n201,4"] * 2, "b.csv, row 2: this repeats row 2 of .*a.csv"),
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
    assert list(marks("student,points,grade\n201,1,B").warnings.values()) == [["grade"]]
