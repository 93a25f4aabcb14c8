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
from autograder.classroom.students import Site, first_few
from autograder.classroom.totals.grades import points
from autograder.config import Config
from autograder.errors import LabError
from autograder.late_policy import Lateness, days_text, shown

NEWER_ON_MOODLE = (
    "The worksheet has a later time for these students than their work had. Download their work, unless you have. "
    "Files that are unchanged keep their earlier time"
)
WITHOUT_TIME = (
    "Nothing is taken off for these students, whose work has no time and {late}. Give the time of their newest work "
    "under submitted in a marks file{worksheet}, or leave it to the course site's own late policy"
)
EARLIER_WITHOUT_TIME = (
    "An earlier attempt counts for these students, and it has no time, so nothing is taken off. "
    "If it was late, give the penalty under points in a marks file"
)

# Each of these stops the run.
OLDER_WORKSHEET = (
    "This worksheet is older than one that the class has read, since it has earlier times for: {}. Pass the newest. "
    "If the download is older too, add --forget for the newer download, and give that again afterwards."
)
WORKSHEET_TIME_TAKEN = (
    "These students have new work, but the worksheet's time was already taken for their earlier work: {}. Export the "
    "worksheet again and pass it to --roster under a new name, or give the time under submitted in a marks file. "
    "If this download is older than the last, add --forget for that one, and give it again afterwards."
)
STAFF_TIME_TAKEN = (
    "These students have new work, but the time under submitted was already taken for their earlier work: {}. Change "
    "it to the new work's time, and repeat this command. "
    "If it is that already, run once with the cell empty, and then fill it in again."
)
ON_TIME_ON_CANVAS = (
    "The time under submitted is late, but Canvas does not mark these students' newest work as late: {}. Add the "
    "download that has their late work, or empty the cell. "
    "If the due date on Canvas is not the lab's, correct it and download again."
)


class Timing:
    def __init__(self, config: Config, worksheet: Worksheet | None, *, worksheet_is_new: bool) -> None:
        self._config, self._worksheet, self._worksheet_is_new = config, worksheet, worksheet_is_new
        self._charges = bool(config.late.percent_per_day) or config.late.cutoff_days is not None
        self._doubts: dict[str, list[str]] = defaultdict(list)
        self.warnings: dict[str, list[str]] = defaultdict(list)

    def assess(self, member: Member, label: str, marks: StudentMarks, history: StudentHistory) -> list[Lateness]:
        """Return how late each attempt is. history is brought up to date."""
        self._note_staff_time(member.attempts, marks.submitted, history)
        is_taken = self._note_worksheet_time(member, label, history)
        try:
            due = self._own_due(member, marks)
            came = [self._time(attempt, history) for attempt in member.attempts]
            lateness = [late_policy.assess(self._config, time, due) for time in came]
        except (LabError, times.Unclear) as error:
            raise LabError(f"{label}: {error}") from error
        newest, late = member.attempts[-1], lateness[-1]
        if _on_time_on_canvas(newest):
            if late.percent:
                self._doubts[ON_TIME_ON_CANVAS].append(label)
        elif self._charges and late.due and not late.submitted and (is_taken or marks.submitted):
            self._doubts[WORKSHEET_TIME_TAKEN if is_taken else STAFF_TIME_TAKEN].append(label)
        return lateness

    def require_no_doubts(self) -> None:
        """Stop the run if it is unclear which of anyone's attempts a time belongs to."""
        if self._doubts:
            raise LabError("\n".join(doubt.format(first_few(labels)) for doubt, labels in self._doubts.items()))

    def _time(self, attempt: Attempt, history: StudentHistory) -> datetime | None:
        if stated := history.staff_times.get(attempt.key):
            return stated
        if not attempt.time:
            return history.worksheet_times.get(attempt.key)
        if not self._config.due:  # The time is then only shown, so a doubt about its zone must not stop the run.
            return times.names_one_day(attempt.time)
        return times.parse(attempt.time, self._config, from_site=True)

    @staticmethod
    def _note_staff_time(attempts: Sequence[Attempt], time: datetime | None, history: StudentHistory) -> None:
        """Give the time in the marks files to the newest attempt, unless it belongs to another attempt.

        An earlier attempt's time must not make a later one look on time. After --forget has taken out a resubmission,
        its time must not replace the time of the attempt before it.
        """
        taken = [history.staff_times.get(attempt.key) for attempt in attempts[:-1]]
        if attempts[-1].key in history.staff_times:
            taken += history.staff_times.values()
        if not time:
            history.staff_times.clear()
        elif time not in taken:
            history.staff_times[attempts[-1].key] = time
            # An earlier attempt cannot have come at this time or after it.
            for kept in (history.staff_times, history.worksheet_times):
                for key in kept.keys() & {attempt.key for attempt in attempts[:-1]}:
                    if kept[key].replace(tzinfo=None) >= time.replace(tzinfo=None, second=0):
                        del kept[key]

    def _note_worksheet_time(self, member: Member, label: str, history: StudentHistory) -> bool:
        """Give the worksheet's time to the newest attempt, if it has none. Return whether an earlier one holds it."""
        keys, row = [attempt.key for attempt in member.attempts if attempt.site is Site.MOODLE], member.student.row
        time = self._worksheet.submitted(row) if self._worksheet and row is not None and keys else None
        if not time:
            return False
        kept = history.worksheet_times
        holder = next((key for key in keys[:-1] if kept.get(key) == time), None)
        if any(time < kept[key] for key in keys if key in kept):
            self._doubts[OLDER_WORKSHEET].append(label)
        elif holder and not self._worksheet_is_new:
            return True
        elif time > kept.setdefault(keys[-1], time):
            self.warnings[NEWER_ON_MOODLE].append(label)
        elif holder:  # The worksheet that gave the earlier attempt this time was newer than its download.
            del kept[holder]
        return False

    def _own_due(self, member: Member, marks: StudentMarks) -> datetime | None:
        """Return the student's extension, if they have one."""
        config, row = self._config, member.student.row
        if marks.due and late_policy.is_before_due(config, marks.due):
            raise LabError(f"the marks file gives them until {shown(marks.due)}, which is before the lab is due.")
        on_moodle = self._worksheet.due(row) if self._worksheet and row is not None and config.due else None
        return marks.due or (on_moodle if on_moodle and not late_policy.is_before_due(config, on_moodle) else None)

    def is_late(self, member: Member, label: str, attempt: Attempt, late: Lateness) -> bool:
        """Whether the attempt that counts is late. Without a time, it is late if the site marks it as late."""
        if late.submitted and late.due:
            return late.days > 0
        row = member.student.row
        by_worksheet = self._worksheet is not None and row is not None and self._worksheet.says_late(row)
        by_site = flags.LATE.name in attempt.flags or (attempt is member.attempts[-1] and by_worksheet)
        if self._charges and late.due and not _on_time_on_canvas(attempt):
            worksheet = ", pass a new Moodle worksheet with --roster" * (attempt.site is Site.MOODLE)
            warning = WITHOUT_TIME.format(late="is late" if by_site else "may be late", worksheet=worksheet)
            self.warnings[warning if attempt is member.attempts[-1] else EARLIER_WITHOUT_TIME].append(label)
        return by_site


def _on_time_on_canvas(attempt: Attempt) -> bool:
    """Canvas marks all the work that is late."""
    return attempt.site is Site.CANVAS and flags.LATE.name not in attempt.flags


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
