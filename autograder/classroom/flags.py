"""The flags that only a class run raises. The checks, the intake and the evidence of copying define their own."""

from autograder.classroom.marks.records import CHANGED_SINCE_MARKING
from autograder.grading import intake
from autograder.harness import diagnoses
from autograder.harness.result import Flag, Result

NOT_ON_LIST = Flag(
    "not on the class list",
    "This work was graded, but it fits nobody on the class list, so its grade is not in grades.csv. "
    "Correct the list, or enter the grade yourself.",
)
UNCERTAIN_MATCH = Flag(
    "uncertain match",
    "The work cannot be tied to exactly one person, so its grade is not in grades.csv. "
    "Correct the list, or enter the grade yourself.",
)
GROUP_UNKNOWN = Flag(
    "group members unknown",
    "This seems to be a group's work, and the download does not name all its members. "
    "Pass --roster with a list that has a Group column.",
)
NOTHING_HANDED_IN = Flag(
    "nothing handed in",
    "No download has work under their name, so their grade is left as it is. They may be in a group whose "
    "members are unknown. To give a grade, even 0, put it under final in a marks file.",
)
CHANGED = Flag(
    CHANGED_SINCE_MARKING,
    "Their marks were given for other work than counts now, and they still count. Look at it in marking.html.",
)
PAST_CUT_OFF = Flag(
    "past the cut-off", "The work came too late to count, so it earns 0. A due date in a marks file gives an extension."
)
SEVERAL_SUBMISSIONS = Flag("several submissions", "Their feedback says which attempt counts.")
LATE = Flag("late", "Any penalty is shown by the name. A due date in a marks file gives an extension.")
EXCUSED = Flag("excused", "The class list excuses them, and the upload leaves that as it is.")

GRADER_FAULT, NO_LAB_FILES = diagnoses.GRADER_FAULT.flag, intake.NO_LAB_FILES.flag

FOR_STUDENTS = (SEVERAL_SUBMISSIONS, LATE, PAST_CUT_OFF)  # Of the flags above, students see only these.
ROUTINE = (SEVERAL_SUBMISSIONS, LATE, EXCUSED)  # These need no person.

_FIRST = (GRADER_FAULT, NOT_ON_LIST, UNCERTAIN_MATCH, GROUP_UNKNOWN, CHANGED, NO_LAB_FILES, NOTHING_HANDED_IN)
_ORDER = [
    *(flag.name for flag in _FIRST if flag),
    "from the reference solution",
    None,
    *(flag.name for flag in ROUTINE),
]


def named(name: str) -> Flag:
    """Return one of the flags that a download can raise. The output folder keeps only their names."""
    return next(flag for flag in (LATE, UNCERTAIN_MATCH, GROUP_UNKNOWN) if flag.name == name)


def tasks_by_flag(result: Result) -> dict[Flag, list[str]]:
    """Return the tasks whose points would deal with each of the checks' flags. No points deal with copying."""
    tasks: dict[Flag, dict[str, None]] = {}
    for verdict in result.verdicts if not result.faulty else ():
        if verdict.finding and verdict.finding.flag and verdict.finding.flag != diagnoses.BORROWED.flag:
            tasks.setdefault(verdict.finding.flag, {})[verdict.task] = None
    return {flag: list(names) for flag, names in tasks.items()}


def urgency(flag: Flag) -> tuple[int, str]:
    """A sort key that puts the most pressing flags first."""
    return _ORDER.index(flag.name if flag.name in _ORDER else None), flag.name
