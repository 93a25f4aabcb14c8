"""Finds hard evidence of copying. Short solutions look alike, so the code itself is never compared."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from autograder import paths
from autograder.classroom import flags
from autograder.classroom.evidence import work
from autograder.classroom.evidence.work import Work, letters
from autograder.classroom.students import Student, Upload, first_few
from autograder.harness.result import Flag
from autograder.harness.text import decode

LONG_COMMENT = 60  # Letters and digits, which is about a dozen words.
QUOTED = 80  # How much of a comment the report repeats.
CODE = re.compile(r"self\.|\s[-+]?=\s|^(for|if|while)\b.*:$|^(print\(|return )")  # Code that was commented out.


class Evidence:
    def __init__(self) -> None:
        self._signature = letters(work.signature(decode((paths.SOLUTION / work.HONOR_CODE).read_bytes())))
        self._handout = letters(decode((paths.STUDENT / "README.md").read_bytes()))
        self._found: dict[int, dict[Flag, str]] = defaultdict(dict)  # By the upload's number.
        self._holders: dict[tuple[Flag, str], dict[int, str]] = defaultdict(dict)  # Who has each plot or comment.

    def add(self, number: int, own: Work) -> None:
        signs = [f"{name} has its markers." for name in own.markers]
        if self._signature and letters(own.signature) == self._signature:
            signs.append(f"{work.HONOR_CODE} has its signature.")
        if signs:
            self._found[number][flags.REFERENCE] = " ".join(signs)
        if own.plot_hash:
            self._holders[flags.SAME_PLOT, own.plot_hash][number] = ""
        for comment in self._long_comments(own):
            quoted = comment[:QUOTED] + "…" * (len(comment) > QUOTED)
            self._holders[flags.SAME_COMMENT, letters(comment)][number] = f" “{quoted}”"

    def _long_comments(self, own: Work) -> Iterator[str]:
        for comment in own.comments:
            prose = " ".join(line for line in comment.split("\n") if not CODE.search(line))
            if len(letters(prose)) >= LONG_COMMENT and letters(prose) not in self._handout:
                yield prose

    def flags(self, uploads: Sequence[Upload], labels: Mapping[Student, str]) -> dict[int, dict[Flag, str]]:
        """Return each flagged upload's flags and the reasons for them."""
        for (flag, _), holders in self._holders.items():
            numbers = sorted(holders)
            if len({uploads[number].team for number in numbers}) == 1:
                continue
            names = first_few([labels[uploads[number].students[0]] for number in numbers])
            for number, quoted in holders.items():
                reason = f"Handed in by {names}.{quoted}"
                self._found[number][flag] = min(reason, self._found[number].get(flag, reason))
        return self._found
