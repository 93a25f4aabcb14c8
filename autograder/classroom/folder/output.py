"""The output folder: which file is whose, and what must not be overwritten."""

import hashlib
import io
import itertools
import re
import unicodedata
import uuid
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal

import msgspec

from autograder.checks.tasks import HANDED_IN
from autograder.classroom.folder import changes
from autograder.classroom.folder.changes import Standing
from autograder.classroom.students import Student, Upload
from autograder.classroom.totals.grades import STAFF
from autograder.errors import LabError
from autograder.files import write_whole

GRADEBOOK, CANVAS, INDEX = "gradebook.csv", "canvas.csv", "index.html"
GRADES, FEEDBACK_ZIP = "upload/grades.csv", "upload/feedback.zip"
MARKING, CHANGES = "marking.html", "changes.csv"
REPORTS = (GRADEBOOK, CANVAS, INDEX, GRADES, FEEDBACK_ZIP, MARKING, CHANGES)
FEEDBACK, RESULTS = "feedback.html", "results.json"  # Each student's folder holds these.
STUDENTS = "students"
STATE = ".grading"
REGISTER = f"{STATE}/register.json"
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


class _Register(msgspec.Struct):
    format: Literal[1]
    folders: dict[str, str] = {}  # By student's key.
    written: dict[str, str] = {}  # The hash of each report.
    adjusted: bool = False  # Whether the last run had a marks file.
    standings: dict[str, Standing] | None = None  # By student's key, after the last run that finished.
    class_id: str = msgspec.field(default_factory=lambda: uuid.uuid4().hex)  # A browser keeps marks under it.


class Output:
    """A register lasts from run to run, so that one student's folder is never given to another."""

    def __init__(self, path: Path, inputs: Sequence[Path], *, adjusted: bool) -> None:
        """inputs are the files that the run reads, with the download first."""
        self.path = path
        self._check_place(inputs)
        self._register = self._read_register()
        self.folders, self.was_adjusted = self._register.folders, self._register.adjusted
        self.class_id, self._adjusted = self._register.class_id, adjusted
        if self._register.standings is None and (path / GRADEBOOK).exists():
            keys = {f"{STUDENTS}/{name}": key for key, name in self.folders.items()}
            self._register.standings = changes.from_gradebook(path / GRADEBOOK, keys)
        self.last_standings = self._register.standings or {}

    def _check_place(self, inputs: Sequence[Path]) -> None:
        download = inputs[0]
        ours = [self.path.resolve() / name for name in (*REPORTS, STUDENTS, STAFF, STATE)]
        for given in inputs:
            if any(given.resolve().is_relative_to(path) for path in ours):
                raise LabError(f"{given} is where the results would be written. Move it or change --out.")
        if self.path.exists() and not self.path.is_dir():
            raise LabError(f"{self.path}: --out must be a folder")
        if self.path.resolve() == download.resolve():
            raise LabError(f"{self.path} is the download itself. Give --out a folder of its own.")
        if self.path.exists() and not (self.path / STATE).exists():
            theirs = self.path.iterdir() if self.path.resolve().is_relative_to(download.resolve()) else ours
            if found := next((path for path in theirs if path.exists()), None):
                raise LabError(f"{found} was not written by this command. Give --out a new folder.")

    def _read_register(self) -> _Register:
        path = self.path / REGISTER
        if not path.exists() and not (self.path / STUDENTS).exists():
            return _Register(1)
        try:
            return msgspec.json.decode(path.read_bytes(), type=_Register)
        except (FileNotFoundError, msgspec.DecodeError) as error:
            raise LabError(f"{path} is damaged or from another version. Give --out a new folder.") from error

    def _save_register(self) -> None:
        write(self.path / REGISTER, msgspec.json.encode(self._register))

    def enrol(self, students: Iterable[Student]) -> None:
        """Give a folder to each student who has none."""
        taken = {*self.folders.values(), *(path.name.casefold() for path in self.path.glob(f"{STUDENTS}/*"))}
        for student in students:
            if student.key not in self.folders:
                slug = _slug(student)
                names = itertools.chain([slug], (f"{slug}-{number}" for number in itertools.count(2)))
                self.folders[student.key] = next(name for name in names if name not in taken)
                taken.add(self.folders[student.key])
        self._save_register()

    def folder(self, student: Student) -> str:
        """Return the student's folder, relative to the output folder."""
        return f"{STUDENTS}/{self.folders[student.key]}"

    def group_folder(self, member: Student) -> str:
        """Return the folder for the page that goes to this member's whole group."""
        return f"{STATE}/groups/{self.folders[member.key]}"

    def draft(self, report: str) -> Path:
        """Return where to write a report that is too large to keep in memory until it is published."""
        return self.path / STATE / f"draft-{Path(report).name}"

    def name(self, upload: Upload) -> str:
        """Return the name under which what belongs to a whole upload is kept. It is that of one member's folder."""
        return self.folders[min(student.key for student in upload.students)]

    def record(self, upload: Upload) -> Path:
        """Return where the upload's verdicts are kept for the next run."""
        return self.path / STATE / "results" / f"{self.name(upload)}.json"

    def card(self, upload: Upload) -> Path:
        """Return where the upload's piece of marking.html waits until the page is put together."""
        return self.path / STATE / "cards" / f"{self.name(upload)}.json"

    def keep_files(self, upload: Upload, files: Mapping[str, bytes]) -> None:
        """Copy the graded files for staff. A group has one copy, or a similarity tool would match it with itself."""
        for name in HANDED_IN:
            path = self.path / STAFF / self.name(upload) / name
            if name in files:
                write(path, files[name])
            else:
                path.unlink(missing_ok=True)

    def publish(self, reports: Mapping[str, bytes | Path], standings: dict[str, Standing]) -> list[Path]:
        """Write the class's reports. Any that someone has edited is first renamed; return the new names."""
        kept = []
        for name in REPORTS:
            if name == CHANGES and name not in reports:  # The last list stays until there is a new one.
                continue
            path = self.path / name
            new_hash = _hash(reports.get(name, b""))
            if path.exists() and _hash(path) not in (self._register.written.get(name), new_hash):
                names = (path.with_stem(f"{path.stem}-edited-{number}") for number in itertools.count(1))
                kept.append(path.rename(next(new for new in names if not new.exists())))
            report = reports.get(name)
            if report is None:
                path.unlink(missing_ok=True)
                continue
            self._register.written[name] = new_hash
            if isinstance(report, Path):
                path.parent.mkdir(exist_ok=True)
                report.replace(path)
            else:
                write(path, report)
        self._register.adjusted, self._register.standings = self._adjusted, standings
        self._save_register()
        return kept


def write(path: Path, data: bytes) -> None:
    """Write a file whole. An unchanged file keeps its date, so the dates show which feedback is new."""
    if not path.exists() or path.read_bytes() != data:
        write_whole(path, data)


def _hash(content: bytes | Path) -> str:
    digest = hashlib.sha256()
    with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _slug(student: Student) -> str:
    """Return a folder name that is safe on every system. It is in lower case, because some systems ignore case."""

    def words(text: str) -> list[str]:
        return re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold()[:40])

    slug = "-".join(words(student.name) + words(student.id[:16])) or "student"
    return f"{slug}-" if WINDOWS_DEVICES.fullmatch(slug) else slug
