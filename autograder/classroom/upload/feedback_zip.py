"""upload/feedback.zip: the students' pages, named for Canvas's or Moodle's bulk upload, or else by student."""

import json
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from autograder.classroom.downloads import moodle
from autograder.classroom.folder.output import FEEDBACK, RESULTS
from autograder.classroom.roster.class_list import ClassList
from autograder.classroom.students import Download, Site
from autograder.classroom.totals.grades import Grade, points
from autograder.classroom.upload import attachments


@dataclass(frozen=True)
class Item:
    """One file of the zip."""

    name: str  # It is empty if the site's bulk upload cannot reach these students.
    page: Grade  # Whose page it is. A group's page has no member's own marks.
    readers: Sequence[Grade]


def site_for(download: Download, class_list: ClassList | None) -> Site | None:
    """Return the site whose bulk upload the zip is named for, if any."""
    if download.site in (Site.CANVAS, Site.MOODLE):
        return download.site
    # In a group assignment, Moodle would take a participant's number for a group's.
    if class_list and class_list.site is Site.MOODLE and not any(person.group for person in class_list.people):
        return Site.MOODLE
    return None


def plan(download: Download, class_list: ClassList | None, grades: Sequence[Grade]) -> Iterator[Item]:
    """Say which page goes under which name. grades holds those of the students and those of the groups' pages."""
    site = site_for(download, class_list)
    by_student = {grade.student.key: grade for grade in grades}
    participants = {person.row: person.site_id for person in class_list.people} if class_list else {}
    for upload in download.uploads:
        own = [by_student[student.key] for student in upload.students]
        if any(grade.total is None for grade in own):
            continue
        if site and site is download.site:
            yield Item(upload.feedback_name, by_student[upload.group_key] if upload.group else own[0], own)
            continue
        for grade in own:
            if site is None:
                yield Item(f"{Path(grade.folder).name}.html", grade, [grade])
            elif grade.student.row is None:
                yield Item("", grade, [grade])
            else:
                yield Item(moodle.feedback_name(grade.student.name, participants[grade.student.row]), grade, [grade])


def write(path: Path, out: Path, items: Sequence[Item], manual: Mapping[str, float]) -> None:
    """Write the zip a page at a time, so that a large class takes no more memory than a small one."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, grade in {item.name: item.page for item in items if item.name}.items():
            page = (out / grade.folder / FEEDBACK).read_bytes()
            attachments.add_to_zip(
                archive, name, attachments.content(name, page, partial(_plain_text, out, grade, manual))
            )


def _plain_text(out: Path, grade: Grade, manual: Mapping[str, float]) -> str:
    """Make the feedback without pictures or code from results.json, which has only what students may see."""
    results = json.loads((out / grade.folder / RESULTS).read_bytes())
    most = sum(test["max_score"] for test in results["tests"]) + sum(manual.values())
    lines = [f"k-means lab: feedback for {grade.label}", f"Total: {points(grade.total)} / {points(most)}"]
    lines += [f"{part}: {points(mark)} / {points(manual[part])}" for part, mark in grade.manual.items()]
    lines += [f"{mark.comment} ({mark.points:+g})" if mark.points else mark.comment for mark in grade.remarks]
    lines += ["", results["output"], ""]
    for test in results["tests"]:
        lines.append(f"{test['status']}, {points(test['score'])} / {points(test['max_score'])}: {test['name']}")
        lines += [f"    {line}" for line in test["output"].splitlines()]
    return "\n".join(lines) + "\n"
