"""Gives each graded upload its points and marks, and writes its pages."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from autograder.classroom import flags
from autograder.classroom.folder import changes, records
from autograder.classroom.folder.changes import Standing
from autograder.classroom.folder.output import FEEDBACK, RESULTS, Output, write
from autograder.classroom.folder.run import Graded
from autograder.classroom.marks.adjustments import Adjustment, Marks
from autograder.classroom.pages import marking
from autograder.classroom.pages.feedback import Pages
from autograder.classroom.pages.tally import Tally
from autograder.classroom.students import Student, Upload
from autograder.classroom.totals.grades import Grade, worth
from autograder.classroom.totals.lateness import Lateness
from autograder.config import Config
from autograder.grading import results_json
from autograder.harness.result import Flag, Result
from autograder.harness.scoring import is_named


class Delivery:
    def __init__(
        self,
        output: Output,
        config: Config,
        labels: Mapping[Student, str],
        marks: Marks,
        late: Mapping[Student, Lateness],
    ) -> None:
        self.tally = Tally(sum(config.manual.values()))
        self.group_pages: list[Grade] = []
        self.standings: dict[str, Standing] = {}  # By student's key.
        self.to_mark: list[marking.Entry] = []
        self._output, self._config, self._labels, self._marks, self._late = output, config, labels, marks, late
        self._worth = worth(config)

    def add(self, graded: Graded, fingerprint: str) -> None:
        upload, output, config = graded.upload, self._output, self._config
        record = records.load(output.record(upload))
        result = config.scored(record.result)
        raised = {finding.flag: finding.detail for finding in reversed(result.findings) if finding.flag}
        raised |= graded.copying
        parts = None if result.faulty else result.part_scores
        grades = [self._grade(student, output.folder(student), parts, raised) for student in upload.students]
        failed = [verdict for verdict in record.result.verdicts if not verdict.passed]
        waived = tuple(name for name in config.waive if any(is_named(verdict, name) for verdict in failed))

        pages, results = Pages(result, record.work, config), results_json.render(result, config).encode()
        for grade in grades:
            partners = [other.name for other in upload.students if other is not grade.student]
            self._write(grade, pages.for_student(grade, partners), results)
            write(output.path / grade.staff_page, pages.for_staff(grade, partners, graded.listed, output.name(upload)))
            self.tally.add(grade, result)
            self._add_standing(grade, graded.digest, fingerprint, waived, result)
        if upload.group:
            self.group_pages.append(group := self._group_page(upload, grades))
            self._write(group, pages.for_student(group, []), results)
        write(output.card(upload), marking.card(grades, result, record.work))
        self.to_mark.append(marking.Entry(upload, grades, graded.digest))

    def add_absent(self, students: Sequence[Student]) -> None:
        """Give a row to each student who has no upload."""
        for student in students:
            self.tally.grades.append(grade := self._grade(student, "", None, {}))
            self._add_standing(grade, "", "", (), None)

    def _grade(self, student: Student, folder: str, parts: dict[str, float] | None, raised: dict[Flag, str]) -> Grade:
        late = self._late.get(student, Lateness())
        reasons = dict.fromkeys([*student.flags, *[flags.LATE] * bool(late.days)], "") | raised
        reasons = {flag: reasons[flag] for flag in sorted(reasons, key=flags.urgency)}
        adjustments = self._marks.adjustments.get(student, ())
        manual = {part: self._marks.manual.get(student, {}).get(part) for part in self._config.manual}
        return Grade(student, self._labels[student], folder, parts, adjustments, reasons, late, manual)

    def _add_standing(
        self, grade: Grade, work: str, checks: str, waived: tuple[str, ...], result: Result | None
    ) -> None:
        others = {changes.ADJUSTMENT: grade.adjustment, changes.LATE_PENALTY: grade.late_penalty}
        figures, faulty = {**(grade.parts or {}), **grade.manual, **others}, bool(result and result.faulty)
        standing = Standing(grade.label, grade.total, figures, work, checks, self._worth, waived, faulty)
        self.standings[grade.student.key] = standing

    def _group_page(self, upload: Upload, members: list[Grade]) -> Grade:
        """Every member reads this page, so it has only the marks that all of them were given."""
        first = members[0]
        shared = [mark for mark in first.adjustments if all(mark in member.adjustments for member in members)]
        if flags.GROUP_UNKNOWN in first.flags:
            shared = []
        manual = {part: mark for part, mark in first.manual.items() if all(m.manual[part] == mark for m in members)}
        if manual != first.manual or any(len(member.adjustments) > len(shared) for member in members):
            shared.append(Adjustment(None, "This page leaves out any points and comments for a single member."))
        student, folder = Student(upload.group_key, upload.group), self._output.group_folder(first.student)
        return replace(first, student=student, label=upload.group, folder=folder, adjustments=shared, manual=manual)

    def _write(self, grade: Grade, page: bytes, results: bytes) -> None:
        write(self._output.path / grade.folder / RESULTS, results)
        write(self._output.path / grade.folder / FEEDBACK, page)
