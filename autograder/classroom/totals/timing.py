"""Works out when each of a student's attempts came and when it was due, from every source that says."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from autograder import late_policy
from autograder.classroom import flags, times
from autograder.classroom.folder.state import Attempt, StudentHistory
from autograder.classroom.marks.records import StudentMarks
from autograder.classroom.roster.members import Member
from autograder.classroom.roster.worksheet import Worksheet
from autograder.classroom.students import Site
from autograder.classroom.totals.grades import points
from autograder.config import Config
from autograder.errors import LabError
from autograder.late_policy import Lateness, days_text, shown

NEWER_ON_MOODLE = "The worksheet shows that these students have handed in again since the download. Download their work"
HOW_TO_TIME = (
    "Give the time of their newest work under submitted in a marks file{}, "
    "or leave it to the course site's own late policy"
)
LATE_WITHOUT_TIME = f"Nothing is taken off for these late students, whose work has no time. {HOW_TO_TIME.format('')}"
WITHOUT_TIME = "Nothing is taken off for these students, whose work has no time and may be late. " + HOW_TO_TIME.format(
    ", pass a new Moodle worksheet with --roster"
)


class Timing:
    def __init__(self, config: Config, worksheet: Worksheet | None) -> None:
        self._config, self._worksheet = config, worksheet
        self.warnings: dict[str, list[str]] = defaultdict(list)

    def assess(self, member: Member, label: str, marks: StudentMarks, history: StudentHistory) -> list[Lateness]:
        """Return how late each attempt is. history is brought up to date."""
        self._note_staff_time(member.attempts, marks.submitted, history)
        self._note_worksheet_time(member, label, history)
        try:
            due = self._own_due(member, marks)
            came = [self._time(attempt, history) for attempt in member.attempts]
            return [late_policy.assess(self._config, time, due) for time in came]
        except (LabError, times.Unclear) as error:
            raise LabError(f"{label}: {error}") from error

    def _time(self, attempt: Attempt, history: StudentHistory) -> datetime | None:
        if stated := history.staff_times.get(attempt.id):
            return stated
        if not attempt.time:
            return history.worksheet_times.get(attempt.id)
        if not self._config.due:  # The time is then only shown, so a doubt about its zone must not stop the run.
            return times.names_one_day(attempt.time)
        return times.parse(attempt.time, self._config, from_site=True)

    @staticmethod
    def _note_staff_time(attempts: Sequence[Attempt], time: datetime | None, history: StudentHistory) -> None:
        """A time that was given for an earlier attempt must not make a later one look on time."""
        if not time:
            history.staff_times.clear()
        elif time not in [history.staff_times.get(attempt.id) for attempt in attempts[:-1]]:
            history.staff_times[attempts[-1].id] = time

    def _note_worksheet_time(self, member: Member, label: str, history: StudentHistory) -> None:
        """The worksheet has only the time of the last upload, and may be older or newer than the download."""
        ids, kept = [attempt.id for attempt in member.attempts if attempt.site is Site.MOODLE], history.worksheet_times
        row = member.student.row
        time = self._worksheet.submitted(row) if self._worksheet and row is not None and ids else None
        if time and all(time > kept[id] for id in ids[:-1] if id in kept):
            kept[ids[-1]] = min(time, kept.get(ids[-1], time))
            if time > kept[ids[-1]]:
                self.warnings[NEWER_ON_MOODLE].append(label)

    def _own_due(self, member: Member, marks: StudentMarks) -> datetime | None:
        """Return the student's extension, if they have one."""
        config, row = self._config, member.student.row
        if marks.due and late_policy.is_before_due(config, marks.due):
            raise LabError(f"the marks file gives them until {shown(marks.due)}, which is before the lab is due.")
        on_moodle = self._worksheet.due(row) if self._worksheet and row is not None and config.due else None
        return marks.due or (on_moodle if on_moodle and not late_policy.is_before_due(config, on_moodle) else None)

    def is_late(self, member: Member, label: str, attempt: Attempt, late: Lateness) -> bool:
        """Whether the attempt that counts is late. If no time settles that, the site's word does."""
        if late.submitted and late.due:
            return late.days > 0
        row, policy = member.student.row, self._config.late
        by_worksheet = self._worksheet is not None and row is not None and self._worksheet.says_late(row)
        by_site = flags.LATE.name in attempt.flags or (attempt is member.attempts[-1] and by_worksheet)
        charged = late.due and (policy.percent_per_day or policy.cutoff_days is not None)
        if charged and (by_site or attempt.site is not Site.CANVAS):  # Canvas marks all the work that is late.
            self.warnings[LATE_WITHOUT_TIME if by_site else WITHOUT_TIME].append(label)
        return by_site


def sentences(all_attempts: Sequence[Lateness], number: int, config: Config) -> Iterator[str]:
    """Tell a student which attempt counts, when it came and was due, and what it cost. number counts from 1."""
    late, cut_off = all_attempts[number - 1], days_text(config.late.cutoff_days or 0)
    if len(all_attempts) > 1 and not late.too_late:
        why = "it gives the best total" if config.attempt == "best" else "it is the latest"
        if all_attempts[-1].too_late:
            why += " of those that came before the cut-off"
        yield f"Attempt {number} of {len(all_attempts)} counts, because {why}."
    if late.submitted:
        yield f"This work came on {shown(late.submitted)}."
    if late.due:
        extended = late.due != late_policy.assess(config, None).due
        yield f"It was due on {shown(late.due)}{', with your extension' * extended}."
    if late.too_late:
        yield f"{days_text(late.days)} late: that is past the cut-off of {cut_off}, so it earns nothing."
    elif late.days:
        cost = f"{points(late.percent)}% of the score is" if late.percent else "nothing is"
        yield f"{days_text(late.days)} late: {cost} taken off."
