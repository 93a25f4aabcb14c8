"""upload/feedback.zip: the students' pages, named for Canvas's or Moodle's bulk upload, or else by student."""

import json
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from autograder.classroom import flags
from autograder.classroom.downloads import moodle
from autograder.classroom.folder.output import FEEDBACK, FEEDBACK_ZIP, RESULTS, STUDENTS, OutputFolder
from autograder.classroom.marks.records import Kind
from autograder.classroom.pages import remarks
from autograder.classroom.pages.feedback import Pages
from autograder.classroom.roster.class_list import ClassList
from autograder.classroom.roster.members import Member
from autograder.classroom.students import Site
from autograder.classroom.totals.grades import Grade, GradedWork, full_marks, points
from autograder.classroom.upload import attachments
from autograder.config import Config

# The other marks are about the work, and a site gives a group's grade to all its members anyway.
PERSONAL = (Kind.POINTS, Kind.FINAL, Kind.COMMENT, Kind.DUE, Kind.SUBMITTED)
UNREACHED = f"The bulk upload cannot reach these students, so send their pages from {STUDENTS}/"
SHARED = (
    "The file for these students may reach a whole group, so it has no total and nothing personal. "
    f"Send their own pages from {STUDENTS}/"
)
WITHOUT_LIST = f"{SHARED}, or pass Canvas's gradebook export with --roster, which shows who worked alone"


class FeedbackZip:
    """It is written a page at a time, so that a large class takes no more memory than a small one."""

    def __init__(
        self, folder: OutputFolder, members: Sequence[Member], class_list: ClassList | None, config: Config
    ) -> None:
        self._folder, self._config, self._class_list = folder, config, class_list
        self.warnings: dict[str, list[str]] = defaultdict(list)
        # In a group assignment, Moodle would take a participant's number for a group's.
        in_groups = any(member.student.group or member.group_name for member in members)
        by_list = class_list and class_list.worksheet and not in_groups
        self._participants = {each.row: each.site_id for each in class_list.people} if class_list and by_list else {}
        sites = {attempt.site for member in members for attempt in member.attempts}
        sites |= {Site.MOODLE} if self._participants else set()
        self.site = next((site for site in (Site.CANVAS, Site.MOODLE) if site in sites), None)
        self._members = {member.student.key: member for member in members if member.attempts}
        self._readers: dict[str, list[Member]] = defaultdict(list)
        for member in self._members.values():
            self._readers[self._audience(member)].append(member)

    def _audience(self, member: Member) -> str:
        """Return a value that is the same for all the students whom one file reaches."""
        if self.site and member.group_name:
            return f"group:{member.student.group or self._name(member)}"
        return member.student.group if member.shares_files else member.student.key

    def _name(self, member: Member) -> str:
        """Return the name of the student's file in the zip, or "" if the site cannot deliver one to them."""
        student = member.student
        if not self.site:
            return f"{self._folder.state.folders[student.key]}.html"
        if on_site := [attempt for attempt in member.attempts if attempt.site is self.site]:
            return on_site[-1].feedback_name
        participant = self._participants.get(student.row or 0) if self.site is Site.MOODLE else None
        return moodle.feedback_name(student.name, participant) if participant else ""

    def opened(self) -> zipfile.ZipFile:
        return zipfile.ZipFile(self._folder.draft(FEEDBACK_ZIP), "w")

    def add(self, archive: zipfile.ZipFile, graded: GradedWork, pages: Pages) -> None:
        """Add the files for one piece of work, whose pages have been written."""
        by_audience = defaultdict(list)
        for grade in graded.grades:
            by_audience[self._audience(self._members[grade.student.key])].append(grade)
        for audience, grades in by_audience.items():
            readers = self._readers[audience]
            if any(grade.total is None for grade in grades):
                continue
            # If different work counts for a group's members, no one page is right for them all.
            if not (name := self._name(readers[0])) or len(grades) < len(readers):
                self.warnings[UNREACHED] += [grade.label for grade in grades]
                continue
            all_known = not any(map(self._may_have_unknown_partners, grades))
            folder = self._folder.path / grades[0].folder
            if _alike(grades) and (all_known or not grades[0].marks.of_kind(*PERSONAL)):
                page, text = (folder / FEEDBACK).read_bytes(), partial(self._plain_text, folder, grades[0])
            else:
                title = readers[0].group_name or ", ".join(grade.student.name for grade in grades)
                page, text = pages.for_group(title, all_known), partial(self._plain_text, folder, None)
                self.warnings[SHARED if self._class_list else WITHOUT_LIST] += [grade.label for grade in grades]
            attachments.add_to_zip(archive, name, attachments.content(name, page, text))

    def _may_have_unknown_partners(self, grade: Grade) -> bool:
        """Canvas names a group as it names a student, so only the class list can tell the two apart."""
        unlisted = grade.student.row is None and bool(grade.student.canvas_id)
        return self.site is Site.CANVAS and (unlisted or flags.GROUP_UNKNOWN in grade.flags)

    def _plain_text(self, folder: Path, grade: Grade | None) -> str:
        """Make the feedback without pictures or code from results.json, which has only what students may see."""
        config, results = self._config, json.loads((folder / RESULTS).read_bytes())
        lines = [f"{config.title}: feedback", "Your total and any comments from the staff come separately."]
        if grade:
            scaled = f", which is {points(grade.scaled)} / {points(config.out_of)}" if config.out_of else ""
            total = f"Total: {points(grade.total)} / {points(full_marks(config))}{scaled}"
            lines = [f"{config.title}: feedback for {grade.label}", total, *grade.timing]
            lines += remarks.as_text(grade, config)
        lines += ["", results["output"], ""]
        for test in results["tests"]:
            lines.append(f"{test['status']}, {points(test['score'])} / {points(test['max_score'])}: {test['name']}")
            lines += [f"    {line}" for line in test["output"].splitlines()]
        return "\n".join(lines) + "\n"


def _alike(grades: Sequence[Grade]) -> bool:
    """Whether one member's page says just what the others' say."""
    return len({(grade.total, frozenset(grade.marks.marks), tuple(grade.timing)) for grade in grades}) == 1
