"""The output folder: its lock, its state, which file is whose, and what must not be overwritten."""

import hashlib
import io
import itertools
import pickle
import re
import shutil
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TypeVar, cast

import filelock
import msgspec

from autograder.classroom.folder import migration
from autograder.classroom.folder.state import SavedRun, State
from autograder.classroom.folder.store import FileStore
from autograder.classroom.students import Student
from autograder.errors import LabError
from autograder.files import write_whole

GRADEBOOK, CANVAS, INDEX = "gradebook.csv", "canvas.csv", "index.html"
GRADES, FEEDBACK_ZIP = "upload/grades.csv", "upload/feedback.zip"
MARKING, CHANGES = "marking.html", "changes.csv"
REPORTS = (GRADES, FEEDBACK_ZIP, CANVAS, GRADEBOOK, INDEX, MARKING, CHANGES)
FEEDBACK, RESULTS = "feedback.html", "results.json"  # Each student's folder holds these.
STUDENTS = "students"
STAFF = "staff"  # The folder of the pages and files that students must not see.
EARLIER_MARKS = "earlier-marks"
PRIVATE = ".grading"
REGISTER = f"{PRIVATE}/register.json"
SOLUTION_RESULT = "solution.json"
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")

T = TypeVar("T")


@contextmanager
def opened(path: Path, download: Path | None, other_inputs: Sequence[Path]) -> Iterator["OutputFolder"]:
    """Give the folder to one run. If a first run stops before it has saved a class, it leaves nothing behind."""
    _check_place(path, download, other_inputs)
    was_there, had_class = path.exists(), (path / PRIVATE).exists()
    (path / PRIVATE).mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(path / PRIVATE / "lock").acquire(blocking=False)
    except filelock.Timeout as error:
        raise LabError(f"Another run is writing to {path}. Run this again when it has ended.") from error
    try:
        with held, TemporaryFile(dir=path) as spool:
            yield OutputFolder(path, spool)
    finally:
        if not had_class and not (path / REGISTER).exists():
            shutil.rmtree(path / PRIVATE if was_there else path, ignore_errors=True)


def _check_place(path: Path, download: Path | None, other_inputs: Sequence[Path]) -> None:
    here = path.resolve()
    ours = [here / name for name in (*REPORTS, STUDENTS, STAFF, PRIVATE)]
    for given in filter(None, [download, *other_inputs]):
        if any(map(given.resolve().is_relative_to, ours)):
            raise LabError(f"{given} is where the results would be written. Move it or change --out.")
    if path.exists() and not path.is_dir():
        raise LabError(f"{path}: --out must be a folder")
    if not download:
        if not (path / REGISTER).exists():
            raise LabError(f"{path} holds no class yet. Give a download, or name the class's folder with --out.")
    elif here == download.resolve():
        raise LabError(f"{path} is the download itself. Give --out a folder of its own.")
    elif path.exists() and not (path / PRIVATE).exists():
        theirs = path.iterdir() if here.is_relative_to(download.resolve()) else ours
        if found := next((each for each in theirs if each.exists()), None):
            raise LabError(f"{found} was not written by this command. Give --out a new folder.")


class OutputFolder:
    def __init__(self, path: Path, spool: IO[bytes]) -> None:
        self.path, self._spool = path, spool
        self.state = self._read_state()
        self.store = FileStore(path / PRIVATE / "files")
        self.results = path / PRIVATE / "results"
        self.scratch = path / PRIVATE / "scratch"  # For what one run needs only until it ends.
        _remove(self.scratch)
        self.scratch.mkdir()

    def _read_state(self) -> State:
        path = self.path / REGISTER
        if not path.exists() and not (self.path / STUDENTS).exists():
            return State()
        try:
            data = path.read_bytes()
            return migration.from_format_1(data, self.path / GRADEBOOK) or msgspec.json.decode(data, type=State)
        except (FileNotFoundError, msgspec.DecodeError) as error:
            raise LabError(f"{path} is damaged or from a later version. Give --out a new folder.") from error

    def save(self) -> None:
        write(self.path / REGISTER, msgspec.json.encode(self.state))

    def enrol(self, students: Iterable[Student]) -> None:
        """Give a folder to each student who has none."""
        folders = self.state.folders
        taken = {*folders.values(), *(path.name.casefold() for path in self.path.glob(f"{STUDENTS}/*"))}
        for student in students:
            if student.key not in folders:
                slug = _slug(student)
                names = itertools.chain([slug], (f"{slug}-{number}" for number in itertools.count(2)))
                folders[student.key] = next(name for name in names if name not in taken)
                taken.add(folders[student.key])

    def draft(self, report: str) -> Path:
        """Return where to write a report until it is published."""
        return self.scratch / Path(report).name

    def set_aside(self, value: T) -> Callable[[], T]:
        """Keep a value on disk until this run ends, so that a large class takes no more memory than a small one.

        Return a function that reads it back.
        """
        place = self._spool.seek(0, io.SEEK_END)
        pickle.dump(value, self._spool)

        def read_back() -> T:
            self._spool.seek(place)
            return cast(T, pickle.load(self._spool))

        return read_back

    def copy_for_staff(self, name: str, files: Mapping[str, bytes], all_names: Iterable[str]) -> None:
        """Copy the graded files. A group has one copy, or a similarity tool would match it with itself."""
        for file in all_names:
            path = self.path / STAFF / name / file
            if file in files:
                write(path, files[file])
            else:
                path.unlink(missing_ok=True)

    def withdraw_reports(self, names: Iterable[str]) -> list[Path]:
        """Remove reports, so that a run that is killed leaves none that disagrees with the students' pages.

        Any that someone has edited is renamed instead. Return the new names.
        """
        kept = []
        for name in names:
            path = self.path / name
            if path.exists() and _hash(path) != self.state.written.get(name):
                free = (path.with_stem(f"{path.stem}-edited-{number}") for number in itertools.count(1))
                kept.append(path.rename(next(new for new in free if not new.exists())))
            path.unlink(missing_ok=True)
        return kept

    def publish(self, run: SavedRun) -> None:
        """Put each report that has a draft in its place. This run is then the one that the next is compared with."""
        drafts = {name: self.draft(name) for name in reversed(REPORTS) if self.draft(name).exists()}
        self.state.written |= {name: _hash(draft) for name, draft in drafts.items()}
        self.save()
        for name, draft in drafts.items():
            (self.path / name).parent.mkdir(exist_ok=True)
            draft.replace(self.path / name)
        self.state.last_run = run
        self.save()

    def remove_other_pages(self, students: Collection[str], works: Collection[str]) -> None:
        """Remove the pages of students who no longer have work in the class, and files that no longer count."""
        for name in self.state.folders.values():
            if name not in students:
                _remove(self.path / STUDENTS / name)
                _remove(self.path / STAFF / f"{name}.html")
            if name not in works:
                _remove(self.path / STAFF / name)

    def tidy(self) -> None:
        """Delete what the state no longer needs."""
        state = self.state
        uploads = {attempt.files for download in state.downloads for attempt in download.attempts}
        self.store.keep_only(uploads, {file.copy for file in (state.class_list, *state.marks_files) if file})
        for path in self.path.glob(f"{PRIVATE}/*"):
            if path.name not in ("register.json", "lock", "files", "results", SOLUTION_RESULT):
                _remove(path)


def _remove(path: Path) -> None:
    with suppress(FileNotFoundError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def write(path: Path, data: bytes) -> None:
    """Write a file whole. An unchanged file keeps its date, so the dates show which feedback is new."""
    if not path.exists() or path.read_bytes() != data:
        write_whole(path, data)


def _hash(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _slug(student: Student) -> str:
    """Return a folder name that is safe on every system. It is in lower case, because some systems ignore case."""

    def words(text: str) -> list[str]:
        return re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold()[:40])

    slug = "-".join(words(student.name) + words(student.id[:16])) or "student"
    return f"{slug}-" if WINDOWS_DEVICES.fullmatch(slug) else slug
