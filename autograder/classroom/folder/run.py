"""Grades the uploads that have no current record."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import click

from autograder.classroom import progress
from autograder.classroom.evidence import copying, listing, work
from autograder.classroom.folder import records
from autograder.classroom.folder.output import Output
from autograder.classroom.folder.records import Record
from autograder.classroom.students import Student, Upload
from autograder.classroom.totals.grades import counted
from autograder.config import Config
from autograder.grading import intake, pool
from autograder.harness.result import Flag
from autograder.harness.submission import Submission


@dataclass(frozen=True)
class Graded:
    """An upload whose record is on disk. Only this much of each is kept in memory."""

    upload: Upload
    digest: str
    listed: intake.Listed
    copying: Mapping[Flag, str]


class Run:
    def __init__(self, uploads: Sequence[Upload], output: Output, config: Config) -> None:
        self._uploads, self._output, self._config = uploads, output, config
        self.fingerprint = config.fingerprint()
        # A record also holds what these two modules make of the student's code.
        code = b"".join(Path(str(module.__file__)).read_bytes() for module in (work, listing))
        self._version = f"{self.fingerprint} {hashlib.sha256(code).hexdigest()}"
        self._evidence = copying.Evidence()
        self._read: dict[int, tuple[str, intake.Listed]] = {}  # By the upload's number.

    def grade(self, labels: Mapping[Student, str], *, trust: bool, private: Sequence[Path]) -> list[Graded]:
        numbers = range(len(self._uploads))
        rest = [number for number in progress.bar(numbers, len(numbers), "Reading") if not self._reuse(number)]
        if reused := len(numbers) - len(rest):
            click.echo(f"{counted(reused, 'submission')} already graded, {len(rest)} to grade.")
        if rest:
            self._grade(rest, trust, private)
        copied = self._evidence.flags(self._uploads, labels)
        return [Graded(self._uploads[number], *self._read[number], copied.get(number, {})) for number in numbers]

    def _reuse(self, number: int) -> bool:
        path = self._output.record(self._uploads[number])
        if not path.exists():
            return False
        self._submission(number)
        if record := records.current(path, self._stamp(number)):
            self._evidence.add(number, record.work)
        return record is not None

    def _grade(self, numbers: Sequence[int], trust: bool, private: Sequence[Path]) -> None:
        being_graded: dict[int, Submission] = {}

        def jobs() -> Iterator[tuple[int, Submission]]:
            for number in numbers:
                being_graded[number] = self._submission(number)
                yield number, being_graded[number]

        with closing(pool.grade_all(jobs(), self._config, trust=trust, pictures=True, private=private)) as done:
            for number, result in progress.shown(done, len(numbers), "Grading"):
                own = work.examine(being_graded.pop(number), self._config.lab)
                records.save(self._output.record(self._uploads[number]), Record(self._stamp(number), result, own))
                self._evidence.add(number, own)
                self._config.scored(result)  # This refuses a misspelt waiver now, and not after the whole class.

    def _submission(self, number: int) -> Submission:
        upload = self._uploads[number]
        submission, listed = intake.gather_and_list(upload.entries())
        self._output.keep_files(upload, submission.files)
        self._read[number] = submission.digest(), listed
        return submission

    def _stamp(self, number: int) -> str:
        return f"{self._version} {self._read[number][0]}"
