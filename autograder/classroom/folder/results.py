"""Grades every attempt once, and keeps its verdicts on disk for later runs.

Attempts that do not count are graded too, so that a change to the late policy never runs a check.
"""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import click
import msgspec

from autograder import paths
from autograder.classroom import evidence, progress
from autograder.classroom.downloads.nodes import latest_first
from autograder.classroom.evidence.work import Work, examine
from autograder.classroom.folder.output import OutputFolder, write
from autograder.classroom.folder.state import Attempt
from autograder.classroom.students import Site
from autograder.classroom.totals.grades import counted
from autograder.config import Config
from autograder.grading import intake, pool
from autograder.harness.result import Result
from autograder.harness.submission import Submission

# On these sites, a student may hand in some files now and the rest later.
FILES_ADD_UP = (Site.BLACKBOARD, Site.BRIGHTSPACE)

Uploads = tuple[str, ...]  # The stored uploads whose files are graded together, the latest first.


class SavedResult(msgspec.Struct, frozen=True):
    result: Result  # It has no points or waivers, since those can change without a regrade.
    work: Work


class Gathered(NamedTuple):
    """What was picked out of one attempt's uploads. Unpacking them is slow, so a run does it once."""

    read: Callable[[], tuple[Submission, intake.Listed]]
    digest: str  # A hash of the graded files, whatever they came in.
    result_path: Path


def uploads_of(attempts: Sequence[Attempt]) -> list[Uploads]:
    """Return what is graded for each of one student's attempts."""
    return [
        tuple(each.files for each in attempts[number::-1] if each.site is attempt.site)
        if attempt.site in FILES_ADD_UP
        else (attempt.files,)
        for number, attempt in enumerate(attempts)
    ]


class Results:
    def __init__(self, folder: OutputFolder, config: Config) -> None:
        self._folder, self._config = folder, config
        self.fingerprint = config.fingerprint()
        # A saved result also holds what the evidence package makes of the student's code.
        code = b"".join(path.read_bytes() for path in paths.files_under(Path(evidence.__file__).parent))
        self._version = self.fingerprint.encode() + hashlib.sha256(code).digest()
        self.gathered: dict[Uploads, Gathered] = {}

    def gather(self, uploads: Uploads) -> tuple[Submission, intake.Listed]:
        entries = latest_first([self._folder.store.entries(upload) for upload in uploads])
        return intake.gather_and_list(entries, self._config.assignment, resubmitted=len(uploads) > 1)

    def load(self, uploads: Uploads) -> SavedResult:
        return msgspec.json.decode(self.gathered[uploads].result_path.read_bytes(), type=SavedResult)

    def grade(self, wanted: Sequence[Uploads], *, trust: bool, private: Sequence[Path]) -> None:
        """Make sure that each of these has a result. Equal submissions share one."""
        for uploads in progress.bar(dict.fromkeys(wanted), len(set(wanted)), "Reading"):
            submission, listed = self.gather(uploads)
            digest, files_only = submission.digest(), Submission(submission.files)
            name = hashlib.sha256(self._version + digest.encode()).hexdigest()
            self.gathered[uploads] = Gathered(
                self._folder.set_aside((submission, listed)),
                digest if files_only == submission else files_only.digest(),
                self._folder.results / f"{name}.json",
            )
        distinct = {each.result_path: uploads for uploads, each in self.gathered.items()}.values()
        saved = dict.fromkeys(filter(self._is_saved, distinct))
        to_grade = [uploads for uploads in distinct if uploads not in saved]
        if saved:
            click.echo(f"{counted(len(saved), 'submission')} already graded, {len(to_grade)} to grade.")
            # A misspelt waiver must stop the run before any report is withdrawn.
            self._config.scored(self.load(next(iter(saved))).result)
        if to_grade:
            self._grade(to_grade, trust, private)

    def _is_saved(self, uploads: Uploads) -> bool:
        try:
            return not self.load(uploads).result.faulty
        except (FileNotFoundError, msgspec.DecodeError):
            return False

    def _grade(self, to_grade: Sequence[Uploads], trust: bool, private: Sequence[Path]) -> None:
        jobs = ((uploads, self.gathered[uploads].read()[0]) for uploads in to_grade)
        with closing(pool.grade_all(jobs, self._config, trust=trust, pictures=True, private=private)) as done:
            for uploads, result in progress.bar_or_lines(done, len(to_grade), "Grading"):
                gathered = self.gathered[uploads]
                own = examine(gathered.read()[0], self._config.assignment)
                write(gathered.result_path, msgspec.json.encode(SavedResult(result, own)))
                if self._config.waive:
                    self._config.scored(result)  # This refuses a misspelt waiver now, and not after the whole class.

    def delete_others(self) -> None:
        for path in set(self._folder.results.glob("*")) - {each.result_path for each in self.gathered.values()}:
            path.unlink()
