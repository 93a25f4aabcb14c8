"""Grades every attempt once, and keeps its verdicts on disk for later runs.

Attempts that do not count are graded too, so that a change to the late policy never runs a check.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import click
import msgspec

from autograder import paths
from autograder.classroom import evidence, progress
from autograder.classroom.downloads.nodes import latest_first
from autograder.classroom.evidence.work import Work, examine
from autograder.classroom.folder.output import SOLUTION_RESULT, OutputFolder, write
from autograder.classroom.folder.state import Attempt
from autograder.classroom.students import Site
from autograder.classroom.totals.grades import counted
from autograder.config import Config
from autograder.errors import LabError
from autograder.grading import intake, pool, solution
from autograder.harness.result import Result
from autograder.harness.submission import Submission

# On these sites, a student may hand in some files now and the rest later.
FILES_ADD_UP = (Site.BLACKBOARD, Site.BRIGHTSPACE)

Uploads = tuple[str, ...]  # The stored uploads whose files are graded together, the latest first.
SOLUTION: Uploads = ()  # The key of the job that grades the lab's solution.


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
        self._solution = solution.read(config)
        self._solution_hash = self._hash(self._solution.digest())
        self._solution_path = folder.results.with_name(SOLUTION_RESULT)  # It holds that hash and the result.

    def _hash(self, digest: str) -> str:
        return hashlib.sha256(self._version + digest.encode()).hexdigest()

    def gather(self, uploads: Uploads) -> tuple[Submission, intake.Listed]:
        entries = latest_first([self._folder.store.entries(upload) for upload in uploads])
        return intake.gather_and_list(entries, self._config.assignment, resubmitted=len(uploads) > 1)

    def load(self, uploads: Uploads) -> SavedResult:
        return msgspec.json.decode(self.gathered[uploads].result_path.read_bytes(), type=SavedResult)

    def grade(self, wanted: Sequence[Uploads], *, trust: bool, private: Sequence[Path]) -> None:
        """Make sure that each of these has a result. Equal submissions share one."""
        found_files = False
        for uploads in progress.bar(dict.fromkeys(wanted), len(set(wanted)), "Reading"):
            submission, listed = self.gather(uploads)
            found_files |= bool(submission.files or submission.problems)
            digest, files_only = submission.digest(), Submission(submission.files)
            self.gathered[uploads] = Gathered(
                self._folder.set_aside((submission, listed)),
                digest if files_only == submission else files_only.digest(),
                self._folder.results / f"{self._hash(digest)}.json",
            )
        if wanted and not found_files:
            lab = self._config.assignment
            raise LabError(
                f'Nobody in the class in {self._folder.path} has handed in a file of "{lab.title}" '
                f"({', '.join(lab.files)}). Check --config and --out."
            )
        distinct = {each.result_path: uploads for uploads, each in self.gathered.items()}.values()
        saved = dict.fromkeys(filter(self._is_saved, distinct))
        to_grade = [uploads for uploads in distinct if uploads not in saved]
        if saved:
            click.echo(f"{counted(len(saved), 'submission')} already graded, {len(to_grade)} to grade.")
        first = [] if self._verify_checks() else [(SOLUTION, self._solution)]
        if wanted and (first or to_grade):
            jobs = chain(first, ((uploads, self.gathered[uploads].read()[0]) for uploads in to_grade))
            with closing(pool.grade_all(jobs, self._config, trust=trust, pictures=True, private=private)) as done:
                self._save(done, len(to_grade))

    def _verify_checks(self) -> bool:
        """Stop the run if the solution fails a check, or a waiver names none. Return False if it is not graded yet.

        A check may have been changed since the build, and a mistake in it would cost everyone points.
        """
        try:
            hash, result = msgspec.json.decode(self._solution_path.read_bytes(), type=tuple[str, Result])
        except (FileNotFoundError, msgspec.DecodeError):
            return False
        if hash != self._solution_hash:
            return False
        solution.require_passes(self._config.scored(result).verdicts, self._config)
        return True

    def _is_saved(self, uploads: Uploads) -> bool:
        try:
            return not self.load(uploads).result.faulty
        except (FileNotFoundError, msgspec.DecodeError):
            return False

    def _save(self, done: Iterable[tuple[Uploads, Result]], count: int) -> None:
        for uploads, result in progress.bar_or_lines(self._of_students(done), count, "Grading"):
            gathered = self.gathered[uploads]
            own = examine(gathered.read()[0], self._config.assignment)
            write(gathered.result_path, msgspec.json.encode(SavedResult(result, own)))

    def _of_students(self, done: Iterable[tuple[Uploads, Result]]) -> Iterator[tuple[Uploads, Result]]:
        for uploads, result in done:
            if uploads != SOLUTION:
                yield uploads, result
            elif not result.faulty:  # After a fault, the next run tries it again.
                write(self._solution_path, msgspec.json.encode((self._solution_hash, result)))
                self._verify_checks()

    def delete_others(self) -> None:
        for path in set(self._folder.results.glob("*")) - {each.result_path for each in self.gathered.values()}:
            path.unlink()
