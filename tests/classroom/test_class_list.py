"""--roster: reading the class list, matching it to the download, and filling in its column."""

import json

import pytest

from autograder.errors import LabError
from uploads import as_folder, workbook, zipped

CANVAS = """\
Student,ID,SIS User ID,Section,Quiz (6),k-means lab (7)
    Points Possible,,,,10,100
"Sample, Zoë",11,00123,A,9.5,
"Example, Bo",12,00456,A,,40
"Absent, Cy",13,00789,A,,
"""
FILLED = """\
Student,ID,SIS User ID,Section,k-means lab (7)
    Points Possible,,,,100
"Sample, Zoë",11,00123,A,100
"Example, Bo",12,00456,A,55
""".replace("\n", "\r\n").encode()
FILES = {"samplezoë_11_91_cluster.py": "# right", "examplebo_12_92_cluster.py": "# fail map"}
WORKSHEET = "Identifier,Full name,Grade,Maximum Grade,Grade can be changed,Last modified (grade)\n"


def gradescope(*submitters):
    """One right submission for each (name, sid, email)."""
    records = {
        f"submission_{number}": f"\n  :submitters: {json.dumps([{':name': name, ':sid': sid, ':email': email}])}\n"
        for number, (name, sid, email) in enumerate(submitters)
    }
    metadata = "".join(f"{folder}:{record}" for folder, record in records.items())
    return {f"{folder}/cluster.py": "# right" for folder in records} | {"submission_metadata.yml": metadata}


SAVED = {
    "clean": CANVAS,
    **{encoding: CANVAS.encode(encoding) for encoding in ("utf-16", "cp1252")},
    "tabs": CANVAS.replace(",", "\t").replace("\t ", ", "),
    "a title and empty rows": "Lab grades\n\n" + CANVAS + ",,,,,\n",
    "pasted with its code fence": f"```csv\n{CANVAS}```\n",
    "a workbook": workbook(
        [["Notes"]],
        [
            ["Student", "ID", "SIS User ID", "Section", "Quiz (6)", "k-means lab (7)"],
            ["    Points Possible", None, None, None, 10, 100],
            ["Sample, Zoë", 11, "00123", "A", 9.5],
            ["Example, Bo", 12.0, "00456", "A", None, 40],
            ["Absent, Cy", 13, "00789", "A"],
        ],
    ),
}


@pytest.mark.parametrize("roster", SAVED.values(), ids=SAVED)
def test_same_as_a_clean_export(classroom, roster, capsys):
    assert classroom.run(FILES, roster=roster)
    assert classroom.grades_file.removeprefix(b"\xef\xbb\xbf") == FILLED
    assert classroom.column("flags") == {"Bo Example": "", "Cy Absent": "nothing handed in", "Zoë Sample": ""}
    assert "<h1>Zoë Sample</h1>" in classroom.feedback("Zoë Sample").read_text("utf-8")
    said = capsys.readouterr().out
    assert "already there: Bo Example (40 becomes 55)." in said
    assert "In Canvas, open Grades and choose Import." in said.partition("To upload:")[2]


@pytest.mark.parametrize(
    "roster",
    ["Zoë Sample\nExample, Bo\n", "Surname;Name\nSample;Zoe\nExample;Bo\n", "name,id\nZoë Sample,11\nBo Example,1"],
)
def test_a_plain_list_gets_a_column_and_canvas_csv_stays(classroom, roster):
    classroom.run(FILES, roster=roster, toml='assignment = "Lab 6"')
    lines = classroom.grades_file.decode().splitlines()
    assert [line.replace(";", ",").rpartition(",")[2] for line in lines] == ["Lab 6", "100", "55"]
    assert (classroom.out / "canvas.csv").read_text("utf-8").splitlines()[:2] == [
        "Student,ID,Section,Lab 6",
        "Bo Example,12,,55",
    ]


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        (CANVAS.replace("k-means lab", "Lab 6"), 'Set assignment in lab.toml to one of "Quiz", "Lab 6"'),
        (CANVAS.replace("Quiz", "k-means lab"), r'one of "k-means lab \(6\)", "k-means lab \(7\)"'),
        (CANVAS + '"Absent, Cy",13,,A,,\n', "row 6: this is the same student as row 5"),
        (CANVAS.replace("00456", "4.56E+11"), "row 4: a spreadsheet has rounded the id"),
        (CANVAS.replace('"Example, Bo"', "Example, Bo"), 'row 4: put "quotes"'),
        ("name\nSomeone Else\n", "nobody in the download is on this class list"),
        ("1,Zoë Sample,z@example.edu\n", "needs a row of headings"),
        ("", "has no students"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "not a CSV file or an .xlsx workbook"),
        (b"name\n" * 4_000_000, "larger than 16 MB"),
        (workbook([["name"], ["A"]], [["name"], ["B"]]), "have the same headings"),
        (workbook([["name", "id"], ["A", "=1+1"]]), "the formula in B2 has no value"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_bad_list_stops_the_run_before_it_writes(classroom, roster, message):
    with pytest.raises(LabError, match=message):
        classroom.run(FILES, roster=roster)
    assert not classroom.out.exists()


LIST = "name,id,email\nAnn Sample,1,ann@example.edu\nTwin Sample,2,t2@example.edu\nTwin Sample,3,t3@example.edu\n"


@pytest.mark.parametrize(
    ("submitters", "totals", "unmatched"),
    [
        ([("Annie", "001", "")], ["100", "", ""], []),
        ([("Twin Sample", "", "T3@example.edu")], ["", "", "100"], []),
        ([("SAMPLE, ánn", "", "")], ["100", "", ""], []),
        ([("Twin Sample", "", "")], ["", "", ""], ["uncertain match"] * 3),
        ([("Ann Sample", "2", "ann@example.edu")], ["", "", ""], ["uncertain match"] * 3),
        ([("Ann Sample", "1", "a@x.example"), ("Ann Sample", "", "b@x.example")], ["100", "", ""], ["uncertain match"]),
        ([("Ann Sample", "", "a@x.example"), ("Ann Sample", "", "b@x.example")], ["", "", ""], ["uncertain match"] * 3),
        ([("Ann Sample", "555", "")], ["", "", ""], ["uncertain match"] * 2),
        ([("Ann Sample", "", "other@example.edu")], ["", "", ""], ["uncertain match"] * 2),
        ([("Ann Sample", "asample", "")], ["100", "", ""], []),  # The list has no ids of this kind.
        ([("Ann Sample", "", ""), ("Visitor Sample", "9", "")], ["100", "", ""], ["not on the class list"]),
    ],
)
def test_matching_never_guesses(classroom, submitters, totals, unmatched):
    classroom.run(gradescope(*submitters), roster=LIST)
    assert [line.rpartition(",")[2] for line in classroom.grades_file.decode().splitlines()[1:]] == totals
    assert [flag for flag in classroom.column("flags").values() if flag not in ("", "nothing handed in")] == unmatched


def test_one_sites_numbers_mean_nothing_on_another(classroom):
    classroom.run({"Bo Example_11_assignsubmission_file/cluster.py": "# right"}, roster=CANVAS)
    assert classroom.column("total") == {"Bo Example": "100", "Cy Absent": "", "Zoë Sample": ""}


def test_a_namesake_with_another_canvas_id_is_someone_else(classroom):
    classroom.run(FILES | {"absentcy_14_93_cluster.py": "# right"}, roster=CANVAS)
    assert classroom.grades_file == FILLED
    assert classroom.column("flags")["absentcy"] == "not on the class list"


def test_only_final_gives_a_grade_to_someone_who_handed_in_nothing(classroom):
    classroom.run(FILES, roster=CANVAS, adjust="Cy Absent,,Asked by email")
    assert classroom.grades_file == FILLED
    with pytest.raises(LabError, match=r"have marks and no work .*: Cy Absent\. .* under final"):
        classroom.run(adjust="student,points\n00789,2")
    classroom.run(adjust="student,final\n00789,0")
    assert classroom.grades_file == FILLED + b'"Absent, Cy",13,00789,A,0\r\n'


def test_adding_a_list_keeps_folders_results_and_marks(classroom):
    classroom.run(FILES, adjust="examplebo,1,")
    folders = set(classroom.column("folder").values())
    classroom.run(roster=CANVAS, adjust="examplebo,1,")
    assert (classroom.graded, set(classroom.column("folder").values()) - {""}) == ([], folders)
    assert classroom.column("total")["Bo Example"] == "56"


def test_the_list_is_never_overwritten(classroom):
    classroom.run(FILES, roster=CANVAS)
    with pytest.raises(LabError, match="where the results would be written"):
        classroom.run(roster=classroom.out / "upload/grades.csv")


def test_what_moodle_will_skip_is_said(classroom, capsys):
    rows = ["1,Ann Sample,,100.00,Yes", "2,Bo Sample,,100.00,No", "3,Cy Sample,,100.00,Yes"]
    files = {"Ann Sample/cluster.py": "# right", "Bo Sample/cluster.py": "# fail map", "Cy Sample/elbow.py": ""}
    classroom.run(files, roster=WORKSHEET + "".join(f"Participant {row},-\n" for row in rows), adjust="Ann Sample,1")
    said = capsys.readouterr().out
    assert "above its maximum of 100: Ann Sample." in said and "which it has locked: Bo Sample." in said
    assert "may skip a grade of 0, so check these there afterwards: Cy Sample." in said
    assert 'Tick "Allow updating records that have been modified more recently' in said.partition("To upload:")[2]
    assert list(classroom.feedback_zip) == [
        f"{name}_assignsubmission_file_/feedback.html" for name in ("Ann Sample_1", "Bo Sample_2", "Cy Sample_3")
    ]


RUSSIAN = (
    "Идентификатор,Полное имя,Адрес электронной почты,Статус,Группа,Оценка,Максимальная оценка,"
    "Оценка может быть изменена,Последнее изменение (ответ),Последнее изменение (оценка),Отзыв в виде комментария\n"
    'Участник 1,Анна Пример,a@example.edu,Сдано,Синие,,"100,00",Да,"воскресенье, 14 июня 2026, 18:00",-,Старый\n'
    'Участник 2,Борис Пример,b@example.edu,Сдано,Синие,,"100,00",Нет,"воскресенье, 14 июня 2026, 18:00",-,\n'
)


def test_a_worksheet_in_russian_gives_groups_emails_locks_and_times(classroom, capsys):
    files, toml = {"Синие_2_assignsubmission_file/cluster.py": "# right"}, "due = 2026-06-14T17:00:00"
    classroom.run(files, roster=RUSSIAN, adjust="b@example.edu,-0.5", toml=toml + "\nlate.percent_per_day = 10")
    assert classroom.column("total") == {"Анна Пример": "90", "Борис Пример": "89.5"}
    assert "which it has locked: Борис Пример." in capsys.readouterr().out
    assert '"89,5"' in classroom.grades_file.decode() and "Старый" not in classroom.grades_file.decode()


def test_a_worksheets_column_that_is_not_found_is_named(classroom, capsys):
    files = {"Синие_2_assignsubmission_file/cluster.py": "# right"}
    classroom.run(files, roster=RUSSIAN.replace("Нет", "Заперто"))
    assert 'The column "Grade can be changed" could not be found' in capsys.readouterr().out
    with pytest.raises(LabError, match='Moodle worksheet, but its column "Grade" could not be found'):
        classroom.run(roster=RUSSIAN.replace("(оценка)", "(балл)"))


def test_an_anonymous_worksheet_in_another_language(classroom):
    headings = "ID,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\r\n"
    roster = headings + 'Teilnehmer/in7,Abgegeben,,"100,00",-\r\nTeilnehmer/in8,Nichts,,"100,00",-\r\n'
    files = {"Teilnehmerin_7_assignsubmission_file/cluster.py": "# fail map"}
    classroom.run(files, roster=roster, adjust="7,0.5,")
    assert classroom.grades_file.decode() == headings + 'Teilnehmer/in7,Abgegeben,"55,5","100,00",-\r\n'


def test_whoever_the_bulk_upload_cannot_reach_is_named(classroom, capsys):
    classroom.run({"a_1_91_lab.zip": zipped({"cluster.py": "# a"}), "b_2_92_lab.rar": "", "c_3_text.html": ""})
    assert list(classroom.feedback_zip) == ["a_1_91_lab.zip"]
    assert "send their pages from students/: b; c." in capsys.readouterr().out
    for page in (classroom.feedback("b"), classroom.out / "index.html"):
        assert "lab.rar (not graded: only zip and tar archives are opened)" in page.read_text("utf-8")


def test_a_canvas_group_named_by_a_plain_list(classroom, capsys):
    roster = "name,group\nAnn Sample,Team 2\nBo Sample,Team 2\nCy Sample,Team 3\n"
    classroom.run({"team_2_11_91_cluster.py": "# right"}, roster=roster)
    assert classroom.column("total") == {"Ann Sample": "100", "Bo Sample": "100", "Cy Sample": ""}
    assert (classroom.out / "canvas.csv").read_text().splitlines()[1:] == ["Ann Sample,11,,100"]
    classroom.run(roster=roster, adjust="Ann Sample,-5,")
    assert (classroom.out / "canvas.csv").read_text().splitlines()[1:] == []
    assert "Canvas ids are unknown: Ann Sample; Bo Sample." in capsys.readouterr().out


def test_older_moodle_groups_name_each_member(classroom):
    roster = WORKSHEET + "Participant 1,Ann Sample,,100,Yes,-\nParticipant 2,Bo Sample,,100,Yes,-\n"
    names = ["Group 1-Ann Sample_1", "Group 1-Bo Sample_2"]
    classroom.run({f"{name}_assignsubmission_file_/cluster.py": "# right" for name in names}, roster=roster)
    assert classroom.column("total") == {"Ann Sample": "100", "Bo Sample": "100"}
    assert set(classroom.column("flags").values()) == {""}


@pytest.mark.parametrize(
    ("file", "roster"),
    [
        (
            "Lab_{id}_attempt_2027-03-01-10-00-00",
            "Last Name,First Name,USERNAME,K-MEANS LAB [TOTAL PTS: 100 SCORE] |5\n",
        ),
        ("{name}_{id}_assignsubmission_file/a", "Surname,First name,Identifier,Grade,Last modified (grade)\n"),
    ],
)
def test_a_namesake_who_left_the_course_gives_nobody_a_grade(classroom, file, roster):
    files = {}
    for name, id in (("Ann Sample", 1), ("Bo Sample", 3)):
        stem = file.format(name=name, id=id)
        files |= {f"{stem}_cluster.py": "# right", f"{stem}.txt": f"Name: {name} ({id})"}
    prefix = "Participant " * ("Identifier" in roster)
    classroom.run(files, roster=f"{roster}Sample,Ann,{prefix}1,\nSample,Bo,{prefix}2,\n")
    assert list(classroom.column("flags").values()) == ["", "nothing handed in", "not on the class list"]


def test_names_that_are_each_others_reverse(classroom):
    files = {"Test Sample/cluster.py": "# right", "Sample Test/cluster.py": "# fail map"}
    classroom.run(files, roster="name\nSample Test\nTest Sample", adjust='Sample Test,1,\n"Sample, Test",2,')
    assert classroom.column("total") == {"Sample Test": "56", "Test Sample": "102"}


def test_an_id_counts_for_more_than_an_accent(classroom):
    classroom.run(gradescope(("Zoe Sample", "1", "")), roster="name,id\nZoë Sample,1\nZoe Sample,2")
    assert classroom.column("total") == {"Zoe Sample": "", "Zoë Sample": "100"}


def test_a_namesake_in_a_later_download_is_not_a_resubmission(classroom, tmp_path):
    classroom.run({"1-9 - Ann Sample - Mar 1, 2027 100 PM/cluster.py": "# right"}, roster=LIST)
    later = as_folder(tmp_path / "later", {"2-9 - Ann Sample - Mar 2, 2027 100 PM/cluster.py": "# fail map"})
    classroom.again(download=later)
    assert [line.rpartition(",")[2] for line in classroom.grades_file.decode().splitlines()[1:]] == ["", "", ""]


def test_an_id_before_a_brightspace_name_decides(classroom):
    files = {"1-9 - 2_Twinny_Sample_Mar 1, 2027 100 PM_cluster.py": "# right"}
    classroom.run(files | {"2-9 - 77_Ann_Sample_Mar 1, 2027 100 PM_cluster.py": "# fail map"}, roster=LIST)
    assert [line.rpartition(",")[2] for line in classroom.grades_file.decode().splitlines()[1:]] == ["", "100", ""]


def test_files_named_by_an_email_address_match_only_that_address(classroom):
    classroom.run({"T3@example.edu_cluster.py": "# right", "mary_ann@example.edu.py": "# fail map"}, roster=LIST)
    assert [line.rpartition(",")[2] for line in classroom.grades_file.decode().splitlines()[1:]] == ["", "", "100"]


def test_a_plain_list_keeps_its_columns_its_decimal_commas_and_its_bytes(classroom):
    roster = "name;id;quiz\r\nZoë Sample;1;9,5\r\nŞule Çelik;2;\r\n".encode("cp1254")
    classroom.run(gradescope(("Z", "1", "")), roster=roster, adjust="1,-0.5", toml='assignment = "Lab"')
    assert classroom.grades_file == "name;id;quiz;Lab\r\nZoë Sample;1;9,5;99,5\r\nŞule Çelik;2;;\r\n".encode("cp1254")


def test_an_export_whose_names_may_be_misread_is_refused(classroom):
    with pytest.raises(LabError, match=r"not saved as UTF-8, so names such as .* may be misread"):
        classroom.run(
            FILES, roster=CANVAS.replace("Absent, Cy", "Wójcik, Łukasz Żółć").replace("ë", "e").encode("cp1250")
        )


@pytest.mark.parametrize(
    ("toml", "most", "uploaded"),
    [("out_of = 20", 20, ["20", "11"]), ("out_of = 7.5", 7.5, ["7.5", "4.12"]), ("", 0, ["100", "55"])],
)
def test_out_of_scales_only_the_upload(classroom, toml, most, uploaded):
    classroom.run(FILES, roster=CANVAS.replace("10,100", f"10,{most}"), toml=toml)
    assert [line.rpartition(",")[2] for line in classroom.grades_file.decode().splitlines()[2:]] == uploaded
    assert classroom.column("total")["Bo Example"] == "55"
    assert (b"55 / 100, which is 11 / 20" in classroom.feedback_zip["examplebo_12_92_cluster.py"]) == (most == 20)


def test_a_bonus_comes_on_top_of_the_scale(classroom):
    classroom.run(FILES, toml='out_of = 20\nextras = "bonus"\npoints.elbow = 10')
    assert (classroom.out / "canvas.csv").read_text("utf-8").splitlines()[1:] == [
        "examplebo,12,,13",
        "samplezoë,11,,22",
    ]


@pytest.mark.parametrize("toml", ["", "out_of = 10"])
def test_a_column_with_another_maximum_stops_the_run(classroom, toml):
    with pytest.raises(LabError, match=r"is out of 20, but .* put out_of = 20 at the top of lab\.toml"):
        classroom.run(FILES, roster=CANVAS.replace("10,100", "10,20.00"), toml=toml)


def classroom_list(usernames):
    rows = (f'"Student {number}","{name}","{number}","Nickname"\n' for number, name in enumerate(usernames))
    return '"identifier","github_username","github_id","name"\n' + "".join(rows)


@pytest.mark.parametrize("prefix", ["lab-6-", "cs-101-fall-lab-6-"])
def test_thirty_clones_reach_the_upload(classroom, prefix):
    usernames = ["codes", "bo-codes", "6-bo-codes", "Lab", "1001", *(f"user-{number}" for number in range(25))]
    files = {}
    for number, name in enumerate(usernames):
        clone = prefix + name.lower()
        files |= {f"{clone}/cluster.py": "# fail map" * (number % 2) + "#", f"{clone}/.git/HEAD": "ref"}
    classroom.run(files | {f"{prefix}al-codes/cluster.py": "#"}, roster=classroom_list([*usernames, ""]))
    uploaded = [line.rpartition(",")[2] for line in classroom.grades_file.decode().splitlines()[1:]]
    assert uploaded == ["100", "55"] * 15 + [""]
    flagged = {label: flags for label, flags in classroom.column("flags").items() if flags}
    assert flagged == {f"{prefix}al-codes": "not on the class list", "Student 30": "nothing handed in"}
    assert set(classroom.column("submitted").values()) == {""}


@pytest.mark.parametrize(
    ("clones", "usernames"),
    [
        (["lab-6-bo-codes"], ["codes", "bo-codes"]),
        (["lab-6-bo-codes", "lab-6-visitor"], ["codes", "other"]),
        (["mary-ann"], ["ann"]),
    ],
)
def test_a_clone_is_never_matched_by_a_guess(classroom, clones, usernames):
    with pytest.raises(LabError, match="nobody in the download is on this class list"):
        classroom.run({f"{clone}/cluster.py": "# right" for clone in clones}, roster=classroom_list(usernames))
