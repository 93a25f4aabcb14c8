"""upload/grades.csv: the class list with the lab's column filled in, and nothing that an import could set back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.classroom import flags, table
from autograder.classroom.roster import class_list as lists
from autograder.classroom.roster.class_list import ClassList
from autograder.classroom.roster.members import Member
from autograder.classroom.students import Site, Student
from autograder.classroom.table import letters_and_digits, normal_width
from autograder.classroom.totals.grades import Grade, full_marks, max_total, points
from autograder.config import Config
from autograder.errors import LabError

# How each site heads a column that takes grades.
HEADINGS = {
    Site.CANVAS: re.compile(r"(?P<title>.*?) ?\(\d+\)"),
    Site.BLACKBOARD: re.compile(r"(?i)(?P<title>.*?) ?(?:\[Total Pts: (?:up to )?(?P<most>[\d.,]+)[^\]]*\])? ?\|\d+"),
    Site.BRIGHTSPACE: re.compile(r"(?i)(?P<title>.*) Points Grade(?: <.*?(?:Max ?Points:(?P<most>[\d.,]+).*)?>)?"),
}
IDENTIFYING = {word for name, words in lists.HEADINGS.items() for word in words if name != "group"}
IDENTIFYING |= {"section", "integrationid", "rootaccount", "endoflineindicator"}
EXCUSED = ("ex", "excused", "exempt", "exempted")
DECIMAL_COMMA = re.compile(r"-?\d+,(\d\d?|\d{4,})")  # With three digits after it, a comma may mark thousands.


class GradeColumn:
    def __init__(self, class_list: ClassList, config: Config) -> None:
        self.site, self._table, self._worksheet = class_list.site, class_list.table, class_list.worksheet
        self._rows = dict(class_list.table.rows)
        self._headings = [normal_width(heading) for heading in class_list.headings]
        self._place = self._worksheet.grade if self._worksheet else self._find(config.title)
        if self._place == len(self._headings):
            self._headings.append(config.title)
            self._rows = {number: [*cells[: self._place], ""] for number, cells in self._rows.items()}
            next(iter(self._rows.values()))[-1] = config.title
        self._maxima_row = next(
            (row for row, cells in self._rows.items() if letters_and_digits(cells[0]) == "pointspossible"), 0
        )
        self._maximum = self._maximum_cell()
        self._most = table.number(self._maximum)
        self._require_same_scale(config)

    @property
    def heading(self) -> str:
        return self._headings[self._place]

    def _title(self, heading: str) -> str | None:
        match = HEADINGS[self.site].fullmatch(heading) if self.site in HEADINGS else None
        return match["title"] if match else None

    def _find(self, title: str) -> int:
        """Return the place of the lab's column. A plain list that has none gets one at the end."""
        wanted = normal_width(title).casefold()
        names = [(heading.casefold(), (self._title(heading) or "").casefold()) for heading in self._headings]
        found = [place for place, own in enumerate(names) if wanted and wanted in own]
        if len(found) == 1:
            return found[0]
        if found:
            choices = ", ".join(f'"{self._headings[place]}"' for place in found)
            problem = f'several columns are titled "{title}". Set assignment in lab.toml to one of {choices}'
        elif self.site is None:
            return len(self._headings)
        elif choices := ", ".join(f'"{other}"' for other in map(self._title, self._headings) if other):
            problem = f'no column is titled "{title}". Set assignment in lab.toml to one of {choices}'
        else:
            problem = f"it has no column for grades. Make the assignment in {self.site.value}, and export again"
        raise LabError(f"{self._table.path}: {problem}.")

    def _maximum_cell(self) -> str:
        if self.site is Site.CANVAS:
            return self._rows[self._maxima_row][self._place] if self._maxima_row else ""
        if self.site is Site.MOODLE:  # In other languages, the maximum is known by its place after the grade.
            place = table.columns(self._headings, {"most": ["maximumgrade"]}).get("most", self._place + 1)
            return "".join(list(self._rows.values())[1][place : place + 1])
        match = HEADINGS[self.site].fullmatch(self.heading) if self.site in HEADINGS else None
        return (match["most"] or "") if match else ""

    def _require_same_scale(self, config: Config) -> None:
        """The column may leave room for a bonus. One that is worth 0 is for extra credit, and has no scale."""
        ours = [config.out_of] if config.out_of else [full_marks(config), max_total(config)]
        if self._most and round(self._most, 2) not in ours:
            raise LabError(
                f'{self._table.path}: "{self.heading}" is out of {points(self._most)}, but the grades would be out of '
                f"{points(ours[0])}. To scale them, put out_of = {points(self._most)} at the top of lab.toml. "
                "Or change the maximum on the course site, and export again."
            )

    def _cell(self, student: Student) -> str:
        return "" if student.row is None else self._rows[student.row][self._place]

    def with_excused(self, members: Sequence[Member]) -> list[Member]:
        """Flag the students whom the list excuses. Nobody needs to chase their missing work."""

        def excused(student: Student) -> Student:
            others = (flag for flag in student.flags if flag != flags.NOTHING_HANDED_IN)
            return replace(student, flags=(*others, flags.EXCUSED))

        return [
            replace(member, student=excused(member.student))
            if letters_and_digits(self._cell(member.student)) in EXCUSED
            else member
            for member in members
        ]

    def _entered(self, grades: Sequence[Grade]) -> Iterator[tuple[Grade, int, float]]:
        """Yield each grade that goes into the file, with its row and its scaled total."""
        for grade in grades:
            if grade.student.row is not None and grade.scaled is not None and flags.EXCUSED not in grade.flags:
                yield grade, grade.student.row, grade.scaled

    def render(self, grades: Sequence[Grade]) -> bytes:
        cells = (cell.strip() for row in self._rows.values() for cell in (*row, self._maximum))
        decimal_mark = "," if any(map(DECIMAL_COMMA.fullmatch, cells)) else "."
        totals = {row: points(total).replace(".", decimal_mark) for _, row, total in self._entered(grades)}
        # A site imports every cell that it is given, and any but these may have changed there since the export.
        wanted, places = {next(iter(self._rows)), self._maxima_row, *totals}, self._places()
        rows = (
            [totals[row] if place == self._place and row in totals else cells[place] for place in places]
            for row, cells in self._rows.items()
            if row in wanted or not self.site
        )
        separator, encoding = self._format()
        text = table.as_csv(rows, separator)
        try:
            return text.encode(encoding)
        except UnicodeEncodeError:  # The lab's title has a letter that the list's encoding lacks.
            return text.encode("utf-8-sig")

    def _places(self) -> list[int]:
        """Return the columns to write."""
        if self._worksheet:  # All are about this lab, but Moodle would import the comments that come last.
            last = self._worksheet.graded_at
            return list(range(last + 1 if last > self._place else len(self._headings)))
        return [
            place
            for place, heading in enumerate(self._headings)
            if not self.site
            or place == self._place
            or (letters_and_digits(heading) in IDENTIFYING and not self._title(heading))
        ]

    def _format(self) -> tuple[str, str]:
        """Keep the file's separator and encoding where its site reads them. Otherwise use commas and UTF-8."""
        separators = {Site.CANVAS: ",;", Site.BLACKBOARD: ",\t", Site.BRIGHTSPACE: ",", Site.MOODLE: ","}
        separator, encoding = self._table.separator, self._table.encoding
        if separator not in (separators[self.site] if self.site else ",;"):
            separator = ","
        for_blackboard = self.site is Site.BLACKBOARD and separator == "\t" and encoding == "utf-16"
        # Even if an older encoding was guessed wrongly, writing in it again gives each name the bytes that it had.
        if for_blackboard or (not self.site and self._table.encoding_is_guess):
            return separator, encoding
        return separator, "utf-8-sig" if encoding == "utf-8-sig" else "utf-8"

    def warnings(self, grades: Sequence[Grade]) -> dict[str, list[str]]:
        """Return what to know before importing the file, each with the students whom it concerns."""
        entered, most, sheet = list(self._entered(grades)), self._most, self._worksheet
        found = {
            "The upload replaces a grade that is already there": [
                f"{grade.label} ({points(old)} becomes {points(total)})"
                for grade, _, total in entered
                if (old := table.number(self._cell(grade.student))) not in (None, total)
            ]
        }
        above = [grade.label for grade, _, total in entered if most is not None and total > most]
        if sheet:
            zeros = [grade.label for grade, _, total in entered if not total]
            locked = [grade.label for grade, row, _ in entered if sheet.is_locked(row)]
            found[f"Moodle will skip these grades, which are above its maximum of {points(most)}"] = above
            found["Moodle will skip these grades, which it has locked"] = locked
            found["Moodle may skip a grade of 0, so check these there afterwards"] = zeros
        elif self.site is Site.BRIGHTSPACE:
            found[f'Brightspace takes grades above {points(most)} only if the item is set to "Can Exceed"'] = above
        found = {warning: labels for warning, labels in found.items() if labels}
        if sheet and most is None:
            found["The worksheet gives no maximum. Moodle will skip every grade unless it grades by points"] = []
        if sheet and not sheet.knows_locks:
            found['The column "Grade can be changed" could not be found, and Moodle will skip any locked grade'] = []
        if name := self._table.doubtful_word():
            found[f"{self._table.path} may have been misread, as in {name!r}. If so, save it as CSV UTF-8"] = []
        return found
