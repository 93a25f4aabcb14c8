"""upload/grades.csv: the class list with the lab's column filled in, and every other cell as it was."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.classroom import flags, table
from autograder.classroom.roster.class_list import ClassList, moodle_grade_column
from autograder.classroom.students import Download, Site, Student
from autograder.classroom.table import loosely, plainly
from autograder.classroom.totals.grades import Grade, points
from autograder.errors import LabError

# How each site heads a column that takes grades.
HEADINGS = {
    Site.CANVAS: re.compile(r"(?P<title>.*?) ?\(\d+\)"),
    Site.BLACKBOARD: re.compile(r"(?i)(?P<title>.*?) ?(?:\[Total Pts: (?:up to )?(?P<most>[\d.,]+)[^\]]*\])? ?\|\d+"),
    Site.BRIGHTSPACE: re.compile(r"(?i)(?P<title>.*) Points Grade(?: <.*?(?:Max ?Points:(?P<most>[\d.,]+).*)?>)?"),
}
EXCUSED = ("ex", "excused", "exempt", "exempted")


class GradeColumn:
    def __init__(self, class_list: ClassList, assignment: str) -> None:
        self.site, self._table = class_list.site, class_list.table
        self._rows = dict(class_list.table.rows)
        self._headings = [plainly(heading) for heading in class_list.headings]
        self._place = self._find(assignment)
        if self._place == len(self._headings):
            self._headings.append(assignment)
            self._rows = {number: [*cells[: self._place], ""] for number, cells in self._rows.items()}
            next(iter(self._rows.values()))[-1] = assignment
        self._maximum = self._maximum_cell()

    @property
    def heading(self) -> str:
        return self._headings[self._place]

    def _title(self, heading: str) -> str | None:
        match = HEADINGS[self.site].fullmatch(heading) if self.site in HEADINGS else None
        return match["title"] if match else None

    def _find(self, assignment: str) -> int:
        """Return the place of the lab's column. A plain list that has none gets one at the end."""
        if self.site is Site.MOODLE and (place := moodle_grade_column(self._headings)) is not None:
            return place
        wanted = plainly(assignment).casefold()
        names = [(heading.casefold(), (self._title(heading) or "").casefold()) for heading in self._headings]
        found = [place for place, own in enumerate(names) if wanted and wanted in own]
        if len(found) == 1:
            return found[0]
        if found:
            choices = ", ".join(f'"{self._headings[place]}"' for place in found)
            problem = f'several columns are titled "{assignment}". Set assignment in lab.toml to one of {choices}'
        elif self.site is None:
            return len(self._headings)
        elif choices := ", ".join(f'"{title}"' for title in map(self._title, self._headings) if title):
            problem = f'no column is titled "{assignment}". Set assignment in lab.toml to one of {choices}'
        else:
            problem = f"it has no column for grades. Make the assignment in {self.site.value}, and export again"
        raise LabError(f"{self._table.path}: {problem}.")

    def _maximum_cell(self) -> str:
        rows = list(self._rows.values())[1:]
        if self.site is Site.CANVAS:
            return next((cells[self._place] for cells in rows if loosely(cells[0]) == "pointspossible"), "")
        if self.site is Site.MOODLE:  # In other languages, the maximum is known by its place after the grade.
            place = table.columns(self._headings, {"most": ["maximumgrade"]}).get("most", self._place + 1)
            return "".join(rows[0][place : place + 1])
        match = HEADINGS[self.site].fullmatch(self.heading) if self.site in HEADINGS else None
        return (match["most"] or "") if match else ""

    def _cell(self, student: Student) -> str:
        return "" if student.row is None else self._rows[student.row][self._place]

    def with_excused(self, download: Download) -> Download:
        """Flag the students whom the list excuses. Nobody needs to chase their missing work."""

        def marked(student: Student) -> Student:
            if loosely(self._cell(student)) not in EXCUSED:
                return student
            others = (flag for flag in student.flags if flag != flags.NOTHING_HANDED_IN)
            return replace(student, flags=(*others, flags.EXCUSED))

        uploads = [replace(upload, students=tuple(map(marked, upload.students))) for upload in download.uploads]
        return replace(download, uploads=uploads, absent=list(map(marked, download.absent)))

    def _entered(self, grades: Sequence[Grade]) -> Iterator[tuple[Grade, int, float]]:
        """Yield each grade that goes into the file, with its row and its total."""
        for grade in grades:
            if grade.student.row is not None and grade.total is not None and flags.EXCUSED not in grade.flags:
                yield grade, grade.student.row, grade.total

    def render(self, grades: Sequence[Grade]) -> bytes:
        rows = {number: list(cells) for number, cells in self._rows.items()}
        decimal_comma = re.search(r",\d\d?$", self._maximum.strip())
        for _, row, total in self._entered(grades):
            rows[row][self._place] = points(total).replace(".", "," if decimal_comma else ".")
        separator, encoding = self._format()
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows.values())
        return text.getvalue().encode(encoding)

    def _format(self) -> tuple[str, str]:
        """Keep the file's separator and encoding where its site reads them. Otherwise use commas and UTF-8."""
        separators = {Site.CANVAS: ",;", Site.BLACKBOARD: ",\t", Site.BRIGHTSPACE: ",", Site.MOODLE: ","}
        separator, encoding = self._table.separator, self._table.encoding
        if separator not in (separators[self.site] if self.site else ",;"):
            separator = ","
        if self.site is Site.BLACKBOARD and separator == "\t" and encoding == "utf-16":
            return separator, encoding
        return separator, "utf-8-sig" if encoding == "utf-8-sig" else "utf-8"

    def warnings(self, grades: Sequence[Grade], max_score: float) -> dict[str, list[str]]:
        """Return what to know before importing the file, each with the students whom it concerns."""
        entered, most = list(self._entered(grades)), table.number(self._maximum)
        found = {
            "The upload replaces a grade that is already there": [
                f"{grade.label} ({points(old)} becomes {points(total)})"
                for grade, _, total in entered
                if (old := table.number(self._cell(grade.student))) not in (None, total)
            ]
        }
        above = [grade.label for grade, _, total in entered if most is not None and total > most]
        if self.site is Site.MOODLE:
            found[f"Moodle will skip these grades, which are above its maximum of {points(most)}"] = above
            locked = table.columns(self._headings, {"locked": ["gradecanbechanged"]}).values()
            found["Moodle will skip these grades, which it has locked"] = [
                grade.label for grade, row, _ in entered for place in locked if loosely(self._rows[row][place]) == "no"
            ]
        elif self.site is Site.BRIGHTSPACE:
            found[f'Brightspace takes grades above {points(most)} only if the item is set to "Can Exceed"'] = above
        found = {warning: labels for warning, labels in found.items() if labels}
        if most is not None and max_score and most != max_score:
            scales = f"The lab is out of {points(max_score)}, but its column is out of {points(most)}"
            found[f"{scales}. Grades are not scaled, so make the two agree before you import"] = []
        elif most is None and self.site is Site.MOODLE:
            found["The worksheet gives no maximum. Moodle will skip every grade unless it grades by points"] = []
        return found
