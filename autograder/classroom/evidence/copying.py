"""Finds hard evidence of copying. Short solutions look alike, so the code itself is never compared."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from autograder.classroom.evidence.work import MARKERS, Work, examine, letters
from autograder.classroom.students import first_few
from autograder.harness.assignment import Assignment
from autograder.harness.result import Flag
from autograder.harness.submission import Submission
from autograder.harness.text import decode

LONG_COMMENT = 60  # Letters and digits, which is about a dozen words.
QUOTED = 80  # How much of a comment the report repeats.
CODE = re.compile(r"self\.|\s[-+]?=\s|^(for|if|while)\b.*:$|^(print\(|return )")  # Code that was commented out.

REFERENCE = Flag("from the reference solution", "Students are not given it. Find out how they came by it.")
SAME_COMMENT = Flag("same long comment", "They are not one group. Check whether they quote the same source.")
SAME_FILE_ADVICE = "Each run writes a different file, but these are the same byte for byte."


class Evidence:
    def __init__(self, assignment: Assignment) -> None:
        self._honor_code = assignment.honor_code
        self._handout = letters(decode((assignment.student / "README.md").read_bytes()))
        self._reference = examine(_reference(assignment), assignment)
        self._reference_comments = list(self._long_comments(self._reference))
        self._found: dict[int, dict[Flag, str]] = defaultdict(dict)  # By the number of the work.
        self._holders: dict[tuple[Flag, str], dict[int, str]] = defaultdict(dict)  # Who has each file or comment.

    def add(self, number: int, own: Work) -> None:
        if signs := list(self._signs_of_the_reference(own)):
            self._found[number][REFERENCE] = " ".join(signs)
        for name, digest in own.hashes.items():
            self._holders[Flag(f"same {name}", SAME_FILE_ADVICE), digest][number] = ""
        for comment in self._long_comments(own):
            self._holders[SAME_COMMENT, letters(comment)][number] = f" {_quoted(comment)}"

    def _signs_of_the_reference(self, own: Work) -> Iterator[str]:
        yield from (f"{name} has its markers." for name in own.markers)
        if letters(own.signature) and letters(own.signature) == letters(self._reference.signature):
            yield f"{self._honor_code} has its signature."
        for name, _ in sorted(own.hashes.items() & self._reference.hashes.items()):
            yield f"{name} is the reference's, byte for byte."
        written = letters("".join(own.comments))
        for comment in self._reference_comments:
            if letters(comment) in written:
                yield f"The code has its comment {_quoted(comment)}"

    def _long_comments(self, own: Work) -> Iterator[str]:
        for comment in own.comments:
            prose = " ".join(line for line in comment.split("\n") if not CODE.search(line))
            if len(letters(prose)) >= LONG_COMMENT and letters(prose) not in self._handout:
                yield prose

    def flags(self, teams: Sequence[str], names: Sequence[str]) -> dict[int, dict[Flag, str]]:
        """Return the flags, with their reasons, by the number of the work. teams and names go by those numbers too."""
        for (flag, _), holders in self._holders.items():
            numbers = sorted(holders)
            if len({teams[number] for number in numbers}) == 1:
                continue
            who = first_few([names[number] for number in numbers])
            for number, quoted in holders.items():
                reason = f"Handed in by {who}.{quoted}"
                self._found[number][flag] = min(reason, self._found[number].get(flag, reason))
        return self._found


def _reference(assignment: Assignment) -> Submission:
    """Return the reference solution as someone would hand it in, with its marker lines deleted."""
    paths = (assignment.solution / name for name in assignment.files)
    files = {path.name: path.read_bytes() for path in paths if path.exists()}
    for name in files.keys() & assignment.skeletons.keys():
        lines = decode(files[name]).split("\n")
        files[name] = "\n".join(line for line in lines if not line.strip().startswith(MARKERS)).encode()
    return Submission(files)


def _quoted(comment: str) -> str:
    return f"“{comment[:QUOTED]}{'…' * (len(comment) > QUOTED)}”"
