"""Reads the --roster file: a gradebook export, Moodle's grading worksheet, or a plain list of students."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.classroom import table
from autograder.classroom.roster import worksheet
from autograder.classroom.roster.worksheet import Worksheet
from autograder.classroom.students import Site
from autograder.classroom.table import Table, letters_and_digits, normal_width
from autograder.errors import LabError

# The ids that the institution gives. A list may have several of them.
ID_HEADINGS = (
    *("studentid", "sid", "sisuserid", "orgdefinedid", "idnumber", "studentnumber", "id", "userid"),
    *("username", "sisloginid", "loginid", "login", "netid", "githubusername"),
)
HEADINGS = {
    "name": ("student", "studentname", "fullname", "name", "students", "names"),
    "first": ("firstname", "givenname", "first", "forename"),
    "last": ("lastname", "surname", "familyname", "last"),
    "email": ("email", "emailaddress", "mail", "emailadresse", "adressedecourriel", "direccióndecorreo"),
    "group": ("group", "groups", "groupname", "team", "gruppe", "groupe", "grupo", "groep"),
    "canvas id": ("canvasuserid", "canvasid"),
    "identifier": ("identifier",),
    **{heading: (heading,) for heading in ID_HEADINGS},
}
ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
NAME_OR_EMAIL = re.compile(r"[^\s,;|]+|[^\t,;|@]+(,[^\t,;|@\d]+)?")


@dataclass(frozen=True)
class Person:
    row: int
    name: str  # It is empty in an anonymous list.
    ids: tuple[str, ...] = ()  # The institution's ids and usernames.
    site_id: str = ""  # Canvas's or Moodle's own number, which means nothing anywhere else.
    email: str = ""
    group: str = ""
    github: str = ""  # Their username there.

    @property
    def id(self) -> str:
        return next(iter(self.ids), self.site_id)

    @property
    def key(self) -> str:
        return self.site_id or self.id or self.email.casefold() or f"{self.name}:{self.row}"


@dataclass(frozen=True)
class ClassList:
    site: Site | None  # None for a plain list.
    table: Table  # Its first row is the headings, and no row is shorter than that one.
    people: list[Person]
    worksheet: Worksheet | None  # Only Moodle has one.

    @property
    def id_site(self) -> Site:
        """The site whose numbers the people's site_id are."""
        return Site.MOODLE if self.site is Site.MOODLE else Site.CANVAS

    @property
    def headings(self) -> list[str]:
        return self.table.rows[0][1]

    @property
    def canvas_ids(self) -> set[str]:
        return {person.site_id for person in self.people if self.id_site is Site.CANVAS}


def read(path: Path) -> ClassList:
    readings = table.readings(path)
    found = table.from_headings(readings, _heading_score)
    if any(worksheet.looks_like_one(each) and worksheet.grade_columns(each.rows[0][1]) is None for each in readings):
        raise LabError(
            f'{path}: this looks like a Moodle worksheet, but its column "Grade" could not be found. '
            "Check that the assignment takes a grade, or export the worksheet with Moodle set to English."
        )
    found = found or _without_headings(path, readings)
    headings = found.rows[0][1]
    for number, cells in found.rows:
        if "".join(cells[len(headings) :]).strip():
            raise found.too_wide(number)
    found = replace(found, rows=[(row, cells + [""] * (len(headings) - len(cells))) for row, cells in found.rows])
    site = _site(headings)
    if site and (word := found.doubtful_word()):
        raise LabError(
            f"{path}: this is not saved as UTF-8, so names such as {word!r} may be misread and uploaded garbled. "
            "Use the file as the site exported it, or save it as CSV UTF-8."
        )
    sheet = Worksheet(found) if site is Site.MOODLE else None
    people = list(_people(found, site, sheet))
    if not people:
        raise LabError(f"{path}: this class list has no students")
    first_rows: dict[tuple[str, str], int] = {}
    for person in people:
        if (first := first_rows.setdefault((person.key, person.name), person.row)) != person.row:
            raise found.error(person.row, f"this is the same student as row {first}. Delete one of the rows.")
    return ClassList(site, found, people, sheet)


def _heading_score(cells: list[str]) -> int:
    known = table.columns(cells, HEADINGS).keys()
    return len(known) * bool(known - {"group"}) + 2 * (worksheet.grade_columns(cells) is not None)


def _without_headings(path: Path, readings: list[Table]) -> Table:
    """Accept a list with no headings only if each row is just one name, id or email address."""
    for reading in readings[:1]:
        if all(not any(cells[1:]) and NAME_OR_EMAIL.fullmatch(cells[0].strip()) for _, cells in reading.rows):
            return replace(reading, rows=[(0, ["student"]), *reading.rows], separator=",").checked()
    raise LabError(f"{path}: a class list needs a row of headings, such as name, id and email")


def _site(headings: list[str]) -> Site | None:
    known = set(map(letters_and_digits, headings))
    if "endoflineindicator" in known:
        return Site.BRIGHTSPACE
    numbered = any(re.search(r"\(\d+\)$", normal_width(heading)) for heading in headings)
    if {"id", "section"} <= known and (numbered or known & {"sisuserid", "sisloginid"}):
        return Site.CANVAS
    if "username" in known and ("availability" in known or any(re.search(r"\|\d+\s*$", cell) for cell in headings)):
        return Site.BLACKBOARD
    if worksheet.grade_columns(headings) is not None and ("identifier" in known or "grade" not in known):
        return Site.MOODLE
    return None


def _people(found: Table, site: Site | None, sheet: Worksheet | None) -> Iterator[Person]:
    (_, headings), *rows = found.rows
    columns = table.columns(headings, HEADINGS)
    if site is Site.CANVAS:
        columns["canvas id"] = columns.pop("id")
    if site is Site.MOODLE and "identifier" not in columns:
        # In other languages, these two columns are known by their places. An anonymous worksheet has no names.
        columns = {name: place for name, place in columns.items() if place > 1} | {"identifier": 0}
        varied = len({cells[1] for _, cells in rows}) > max(5, 0.9 * len(rows))  # Many share a status, but not a name.
        if re.search("naa?m|nom|имя", headings[1].casefold()) or (sheet and sheet.email) or varied:
            columns["name"] = 1
    if sheet and sheet.email:
        columns.setdefault("email", sheet.email)
    if not site and {"identifier", "githubusername"} <= columns.keys():
        # In GitHub Classroom's list, the identifier is the instructor's, and the name is whatever the student chose.
        columns["name"] = columns.pop("identifier")
    for number, cells in rows:
        if cells == headings:
            continue
        cell = dict.fromkeys(HEADINGS, "") | {name: normal_width(cells[place]) for name, place in columns.items()}
        name = _full_name(cell)
        ids = [_id(found, number, cell[heading]) for heading in ID_HEADINGS]
        site_id = _id(found, number, cell["canvas id"])
        if site is Site.MOODLE:
            if not (participant := worksheet.PARTICIPANT.fullmatch(cell["identifier"])):
                raise found.error(number, f"the identifier should be like 'Participant 12', not {cell['identifier']!r}")
            site_id, name = participant[2], "" if name == cell["identifier"] else name
        else:
            ids.append(cell["identifier"])
        # Canvas's "Points Possible" row is no student, and nor is a row of totals that someone added.
        if not site_id and (site is Site.CANVAS or letters_and_digits(cells[0]) in ("total", "average", "mean")):
            continue
        email = cell["email"] or next((id for id in (*ids, name) if "@" in id), "")  # Many logins are addresses.
        if name or any(ids) or site_id or email:
            yield Person(number, name, tuple(filter(None, ids)), site_id, email, cell["group"], cell["githubusername"])


def _full_name(cell: dict[str, str]) -> str:
    """Put the given name first, also where the list has "Last, First"."""
    if cell["first"] and cell["last"]:
        return f"{cell['first']} {cell['last']}"
    if cell["last"] and f" {cell['last']} " not in f" {cell['name']} ".replace(",", " "):
        return f"{cell['name']} {cell['last']}".strip()  # Beside "Surname", a column headed "Name" is the given name.
    last, _, first = (name := cell["name"] or cell["first"]).partition(",")
    return name if "," in first else f"{first.strip()} {last.strip()}".strip()


def _id(found: Table, row: int, cell: str) -> str:
    """Drop Brightspace's "#", and what a spreadsheet adds to a number."""
    if ROUNDED_ID.fullmatch(cell):
        raise found.error(row, f"a spreadsheet has rounded the id {cell}. Use the file as the site exported it.")
    text = re.sub(r'^="(.*)"$', r"\1", cell).lstrip("#'").rstrip(".")
    if number := re.fullmatch(r"(\d+|\d{1,3}(?:[,. ']\d{3})+)(?:[.,]00?)?", text):
        return re.sub(r"\D", "", number[1])
    return text
