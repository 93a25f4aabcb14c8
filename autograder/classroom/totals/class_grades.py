"""Gives each student their grade: chooses the attempt that counts, and adds the marks, the penalty and the flags."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from autograder.classroom import flags, progress
from autograder.classroom.evidence.copying import Evidence
from autograder.classroom.folder.output import STUDENTS, OutputFolder
from autograder.classroom.folder.results import Results, Uploads, uploads_of
from autograder.classroom.folder.state import StudentHistory
from autograder.classroom.marks.records import ClassMarks
from autograder.classroom.roster.members import Member
from autograder.classroom.students import Student, first_few
from autograder.classroom.totals import timing
from autograder.classroom.totals.grades import Grade, GradedWork, full_marks
from autograder.classroom.totals.timing import Timing
from autograder.config import Config
from autograder.errors import LabError
from autograder.harness.result import Flag, Result
from autograder.harness.scoring import is_named
from autograder.late_policy import Lateness


@dataclass(frozen=True)
class _Candidate:
    """One of a student's attempts, before it is known which of them counts."""

    member: Member
    number: int  # From 1.
    uploads: Uploads
    late: Lateness


class ClassGrades:
    """Making one checks the marks and the times, and needs no results. So bad input stops a run before it grades."""

    def __init__(
        self,
        members: Sequence[Member],
        labels: Mapping[Student, str],
        marks: ClassMarks,
        clock: Timing,
        folder: OutputFolder,
        config: Config,
    ) -> None:
        self._labels, self._marks, self._timing, self._folder, self._config = labels, marks, clock, folder, config
        self._scale = config.out_of / full_marks(config) if config.out_of and full_marks(config) else 1.0
        self._absent = [member.student for member in members if not member.attempts]
        if stranded := [labels[student] for student in self._absent if marks.of(student).needs_work]:
            raise LabError(
                f"These students have marks and no work in the class in {folder.path}: {first_few(stranded)}. "
                "Add the download that has their work, or give --out the folder that has it. "
                "To grade someone who has no work, put their total under final."
            )
        self._candidates = {member.student: self._candidates_of(member) for member in members if member.attempts}
        clock.require_no_doubts()
        self.grades: list[Grade] = []

    def _history(self, student: Student) -> StudentHistory:
        return self._folder.state.histories.setdefault(student.key, StudentHistory())

    def _candidates_of(self, member: Member) -> list[_Candidate]:
        student, state = member.student, self._folder.state
        # A straggler may have been given a final total while they had no work. That is now a mark for other work.
        if earlier := state.histories.pop(member.key_without_work, None):
            self._history(student).marked_work |= earlier.marked_work
        if (old := state.last_run.totals.get(member.key_without_work)) and old.total is not None:
            state.last_run.totals[student.key] = state.last_run.totals.pop(member.key_without_work)
        lateness = self._timing.assess(member, self._labels[student], self._marks.of(student), self._history(student))
        pairs = zip(uploads_of(member.attempts), lateness, strict=True)
        return [_Candidate(member, number, uploads, late) for number, (uploads, late) in enumerate(pairs, 1)]

    @property
    def to_grade(self) -> list[Uploads]:
        return [candidate.uploads for candidates in self._candidates.values() for candidate in candidates]

    @property
    def days_late(self) -> dict[str, int]:
        """How late each student's latest attempt is, by their key."""
        return {student.key: candidates[-1].late.days for student, candidates in self._candidates.items()}

    def works(self, results: Results) -> Iterator[GradedWork]:
        """Yield each attempt that counts, so that only one result is in memory at a time. This fills in `grades`."""
        by_attempt = defaultdict(list)
        for candidates in self._candidates.values():
            chosen = self._choose(candidates, results)
            attempt = chosen.member.attempts[chosen.number - 1]
            senders = chosen.member.student.group if chosen.member.shares_files else attempt.students
            by_attempt[senders, attempt.id, chosen.uploads].append(chosen)
        teams = list(by_attempt.values())
        copying = self._copying(teams, results)
        for number, team in enumerate(progress.bar(teams, len(teams), "Writing")):
            yield self._graded_work(team, copying.get(number, {}), results)
        for student in self._absent:
            self.grades.append(replace(self._before_checks(student, ""), flags=dict.fromkeys(student.flags, "")))
        self.grades.sort(key=lambda grade: grade.order)

    def _choose(self, candidates: Sequence[_Candidate], results: Results) -> _Candidate:
        in_time = [each for each in candidates if not each.late.too_late] or candidates[-1:]
        if self._config.attempt == "latest" or len(in_time) == 1:
            return in_time[-1]

        def rank(candidate: _Candidate) -> tuple[bool, float, int, int]:
            # An attempt that the grader failed on may be the best, so it leaves the student without a total.
            result = self._config.scored(results.load(candidate.uploads).result)
            student = candidate.member.student
            marks = self._marks.of(student)
            grade = Grade(student, "", parts=None if result.faulty else marks.part_scores(result), manual=marks.manual)
            net = round(grade.earned * (100 - candidate.late.percent) / 100, 6)
            return result.faulty, net, -candidate.late.days, candidate.number

        return max(in_time, key=rank)

    def _copying(self, teams: Sequence[Sequence[_Candidate]], results: Results) -> Mapping[int, Mapping[Flag, str]]:
        evidence, students = Evidence(self._config.assignment), [team[0].member.student for team in teams]
        for number, team in enumerate(teams):
            evidence.add(number, results.load(team[0].uploads).work)
        return evidence.flags([each.group or each.key for each in students], [self._labels[each] for each in students])

    def _graded_work(self, team: Sequence[_Candidate], copying: Mapping[Flag, str], results: Results) -> GradedWork:
        config, uploads = self._config, team[0].uploads
        saved, gathered = results.load(uploads), results.gathered[uploads]
        result = config.scored(saved.result)
        raised = {finding.flag: finding.detail for finding in reversed(result.findings) if finding.flag} | dict(copying)
        failed = [verdict for verdict in saved.result.verdicts if not verdict.passed]
        waived = tuple(check for check in config.waive if any(is_named(verdict, check) for verdict in failed))
        grades = [self._grade(each, result, gathered.digest, raised, waived) for each in team]
        self.grades += grades

        name = self._folder.state.folders[min(grade.student.key for grade in grades)]
        submission, listed = gathered.read()
        self._folder.copy_for_staff(name, submission.files, config.assignment.all_files)
        return GradedWork(name, result, saved.work, listed, grades)

    def _before_checks(self, student: Student, digest: str) -> Grade:
        """Return a grade with only the student's marks. digest is the hash of their work, if they have any."""
        marks = self._marks.of(student).for_work(digest, self._history(student).marked_work)
        manual = {part: marks.manual.get(part) for part in self._config.manual}
        return Grade(student, self._labels[student], marks=marks, manual=manual, scale=self._scale)

    def _grade(
        self, chosen: _Candidate, result: Result, digest: str, raised: Mapping[Flag, str], waived: tuple[str, ...]
    ) -> Grade:
        """Return a student's grade for the attempt that counts."""
        member, student = chosen.member, chosen.member.student
        grade = self._before_checks(student, digest)
        applies = {
            flags.LATE: self._timing.is_late(member, grade.label, member.attempts[chosen.number - 1], chosen.late),
            flags.PAST_CUT_OFF: chosen.late.too_late,
            flags.SEVERAL_SUBMISSIONS: len(member.attempts) > 1,
            flags.CHANGED: grade.marks.changed,
        }
        reasons = dict.fromkeys([*student.flags, *filter(applies.get, applies)], "") | dict(raised)
        lateness = [candidate.late for candidate in self._candidates[student]]
        return replace(
            grade,
            folder=f"{STUDENTS}/{self._folder.state.folders[student.key]}",
            parts=None if result.faulty else grade.marks.part_scores(result),
            flags={flag: reasons[flag] for flag in sorted(reasons, key=flags.urgency)},
            flagged_tasks=flags.tasks_by_flag(result),
            from_checks=None if result.faulty else result.score,
            waived=waived,
            late=chosen.late,
            attempt=chosen.number,
            attempts=len(member.attempts),
            timing=list(timing.sentences(lateness, chosen.number, self._config)) if grade.marks.final is None else [],
        )
