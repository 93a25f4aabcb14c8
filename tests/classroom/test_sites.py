"""For each site, a synthetic class of 32 goes from the download and the class list to the files to upload."""

import csv
import io
import re

import pytest

from classroom import site_rules
from uploads import as_zip, zipped

TOML = 'assignment = "Lab_3"'
WORK = {"# right": "100", "# fail map": "55", "# fail relabel": "70"}
TWINS, GROUP, RETRIED, FAULT, ABSENT, GRADED_ABSENT, EXCUSED, EXCUSED_ABSENT = (0, 1), (3, 4, 5), 6, 7, 8, 9, 10, 11


class Person:
    def __init__(self, number):
        self.number = number
        self.first = "Twin" if number in TWINS else "Zoë" if number % 5 == 2 else "Test"
        self.last = "Sample" if number in TWINS else f"Sámple-{chr(97 + number // 26)}{chr(97 + number % 26)}"
        self.name, self.email = f"{self.first} {self.last}", f"sample{number}@example.edu"
        self.id, self.username = str(5000 + number), str(20241000 + number)
        self.group = "Group 101" if number in GROUP else ""
        # This is what the gradebook holds before the upload.
        self.old = {FAULT: "81", GRADED_ABSENT: "82", EXCUSED: "EX", EXCUSED_ABSENT: "EX"}.get(number, "")


PEOPLE = [Person(number) for number in range(32)]
SUBMITTERS = [person for person in PEOPLE if person.number not in (ABSENT, GRADED_ABSENT, EXCUSED_ABSENT)]
# Everyone gets a comment of their own, which shows whose page a file is.
MARKS = "student,points,comment\n" + "".join(f"{person.email},,For <{person.number}> only\n" for person in SUBMITTERS)


def code(person):
    return "# fault" if person.number == FAULT else list(WORK)[0 if person.group else person.number % 3]


def by(key):
    """The grades to upload. Whoever has no total has no row, so that their grade on the site stays."""
    return {getattr(p, key): WORK[code(p)] for p in SUBMITTERS if not p.old}


def attempts(person):
    """The files of each attempt, the earliest first."""
    files = {"cluster.py": code(person), "elbow.py": "# elbow"}
    if person.number == RETRIED:
        return [files | {"cluster.py": "# fail start"}, {"cluster.py": code(person)}]
    return [{"hand-in.zip": zipped(files)} if person.number % 2 else files]


def export(rows, separator=",", encoding="utf-8-sig"):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def canvas_gradebook(groups=False):
    headings = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lab_2 (70)", "Lab_3 (71)", "Group"]
    rows = [[f"{p.last}, {p.first}", p.id, p.username, p.email, "A", "07.50", p.old, p.group] for p in PEOPLE]
    most = ["    Points Possible", "", "", "", "", "10.00", "100.00", ""]
    return export(row[: 7 + groups] for row in [headings, most, *rows])


def run(classroom, files, roster):
    classroom.download = as_zip(classroom.download, files)
    assert not classroom.run(roster=roster, adjust=MARKS, toml=TOML)  # One student has a grader fault.
    assert len(classroom.gradebook) == len(PEOPLE)
    flags = {row["email"].lower(): row["flags"] for row in classroom.gradebook.values()}
    assert [flags[PEOPLE[number].email] for number in (ABSENT, GRADED_ABSENT)] == ["nothing handed in"] * 2
    assert not (classroom.out / "canvas.csv").exists()


def owners(page):
    assert "hidden relabel printed" not in page  # This is the hidden check's message.
    return [int(number) for number in re.findall(r"For (?:<|&lt;)(\d+)(?:>|&gt;) only", page)]


def check_pages_by_student(classroom):
    pages = {name: owners(data.decode()) for name, data in classroom.feedback_zip.items()}
    folders = {row["email"].lower(): row["folder"].removeprefix("students/") for row in classroom.gradebook.values()}
    assert pages == {f"{folders[p.email]}.html": [p.number] for p in SUBMITTERS if p.number != FAULT}


def test_canvas(classroom):
    files, attachments = {}, {}
    senders = [person for person in SUBMITTERS if person.number not in GROUP[1:]]
    for person in senders:
        name = "group_101" if person.group else re.sub(r"\W", "", person.last + person.first).lower()
        for again, own in enumerate(attempts(person)):
            for file, data in own.items():
                file_id, file = str(90000 + len(files)), file.replace(".", "-1." if again else ".")
                files[f"{name}_{person.id}_{file_id}_{file}"], attachments[person.id, file_id] = data, file
    run(classroom, files, roster := canvas_gradebook(groups=True))
    site_rules.only_column_changed(roster, classroom.grades_file, "Lab_3 (71)")
    assert site_rules.canvas_import(classroom.grades_file, 71) == by("id")
    received = site_rules.canvas_reupload(classroom.feedback_zip, attachments)
    assert {user: owners(page) for user, page in received.items()} == {
        p.id: [] if p.group else [p.number] for p in senders if p.number != FAULT
    }
    assert "Total: 70 / 100" in received[PEOPLE[2].id]


@pytest.mark.parametrize("in_groups", [False, True])
def test_moodle(classroom, in_groups):
    def group(person):
        """In a group assignment, everyone else works alone in a group whose id is another participant's."""
        if person.number == 31:
            return "Default group", ""
        return (person.group, "5028") if person.group else (f"Team {person.number}", str(5031 - person.number))

    def folder(person):
        return "_".join(filter(None, group(person) if in_groups else (person.name, person.id)))

    files = {
        f"{folder(person)}_assignsubmission_file/{name}": data
        for person in SUBMITTERS
        for name, data in attempts(person)[-1].items()
    }
    headings = "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed"
    headings += ",Last modified (submission),Last modified (grade),Feedback comments"
    rows = [
        [f"Participant {p.id}", p.name, p.email, "", group(p)[0], p.old.strip("EX"), "100.00", "Yes", "-", "-", "Hi"]
        for p in PEOPLE
    ]
    roster = export(row if in_groups else row[:4] + row[5:] for row in [headings.split(","), *rows])
    run(classroom, files, roster)
    site_rules.only_column_changed(roster, classroom.grades_file, "Grade")
    # Moodle has no mark for an excused student.
    assert site_rules.moodle_import(classroom.grades_file) == by("id") | {
        PEOPLE[EXCUSED].id: WORK[code(PEOPLE[EXCUSED])]
    }
    received = {id: owners(page) for id, page in site_rules.moodle_feedback(classroom.feedback_zip).items()}
    reached = [person for person in SUBMITTERS if person.number != FAULT]
    if in_groups:
        assert received == {group(p)[1]: [] if p.group else [p.number] for p in reached if group(p)[1]}
    else:
        assert received == {p.id: [p.number] for p in reached}


def test_blackboard(classroom):
    files = {}
    for person in SUBMITTERS:
        for day, own in enumerate(attempts(person), 1):
            stem = f"Lab_3_{person.username}_attempt_2027-03-0{day}-10-00-00"
            files |= {f"{stem}_{name}": data for name, data in own.items()}
            listed = "".join(f"\tOriginal filename: {name}\n\tFilename: {stem}_{name}\n\n" for name in own)
            files[f"{stem}.txt"] = f"Name: {person.name} ({person.username})\nAssignment: Lab_3\n\nFiles:\n{listed}"
    headings = ["Last Name", "First Name", "Username", "Email", "Lab_3 [Total Pts: 100 Score] |771"]
    roster = export([headings, *([p.last, p.first, p.username, p.email, p.old] for p in PEOPLE)], "\t", "utf-16")
    run(classroom, files, roster)
    site_rules.only_column_changed(roster, classroom.grades_file, headings[-1])
    assert site_rules.blackboard_import(classroom.grades_file, 771) == by("username")
    assert "several submissions" in classroom.gradebook[PEOPLE[RETRIED].name]["flags"]
    check_pages_by_student(classroom)


@pytest.mark.parametrize("usernames", [True, False])
def test_brightspace(classroom, usernames):
    files = {
        f"{person.id}-77 - {f'{person.username} ' * usernames}{person.name} - Mar {day}, 2027 905 PM/{name}": data
        for person in SUBMITTERS
        for day, own in enumerate(attempts(person), 1)
        for name, data in own.items()
    }
    column = "Lab_3 Points Grade <Numeric MaxPoints:100 Weight:5>"
    headings = ["Username", "Last Name", "First Name", "Email", column, "End-of-Line Indicator"]
    roster = export([headings, *([f"#{p.username}", p.last, p.first, p.email, p.old, "#"] for p in PEOPLE)])
    right = by("username")
    if usernames:
        run(classroom, files | {"index.html": ""}, roster)
        check_pages_by_student(classroom)
    else:  # Nothing tells the namesakes apart, so neither gets a grade.
        classroom.run(files, roster=roster, toml=TOML)
        right = {username: grade for username, grade in right.items() if int(username) % 1000 not in TWINS}
        twins = [flags for label, flags in classroom.column("flags").items() if label.startswith("Twin")]
        assert twins == ["uncertain match"] * 4
    site_rules.only_column_changed(roster, classroom.grades_file, column)
    assert site_rules.brightspace_import(classroom.grades_file, "Lab_3") == right


def test_gradescope_into_canvas(classroom):
    files, metadata = {}, "---\n"
    for person in SUBMITTERS:
        if person.number in GROUP[1:]:
            continue
        for day, own in enumerate(attempts(person), 1):
            folder = f"submission_{day}{person.id}"
            files |= {f"assignment_1_export/{folder}/{name}": data for name, data in own.items()}
            metadata += f"{folder}:\n  :created_at: 2027-03-0{day} 10:00:00.000000000 Z\n  :submitters:\n"
            for member in [PEOPLE[number] for number in GROUP] if person.group else [person]:
                # Some students have no id on Gradescope, and some write their address in capitals.
                sid = member.username if member.number % 2 else ""
                email = member.email.upper() if member.number % 4 == 0 else member.email
                metadata += f"  - :name: {member.name}\n    :sid: '{sid}'\n    :email: {email}\n"
    run(classroom, files | {"assignment_1_export/submission_metadata.yml": metadata}, roster := canvas_gradebook())
    site_rules.only_column_changed(roster, classroom.grades_file, "Lab_3 (71)")
    assert site_rules.canvas_import(classroom.grades_file, 71) == by("id")
    check_pages_by_student(classroom)
