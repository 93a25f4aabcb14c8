"""All that the output folder knows about its class. Everything else in the folder is made from this."""

import hashlib
import uuid
from datetime import datetime
from typing import Literal

from msgspec import Struct, field

from autograder.classroom.students import Site, Stray, Student


class Attempt(Struct, frozen=True, omit_defaults=True):
    """An upload that the folder has kept."""

    site: Site | None
    students: tuple[Student, ...]  # As the download names them.
    files: str  # The hash under which the list of its files is stored.
    has_work: bool  # It is false for a note or a comment alone.
    arrival: int  # Downloads are numbered as they are given. This is the one that made it the student's newest.
    time: str = ""  # This and the next two are as in Upload.
    order: float = 0
    feedback_name: str = ""
    flags: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        """It is the same in every download that holds this attempt."""
        return hashlib.sha256(f"{self.time} {float(self.order)} {self.files}".encode()).hexdigest()[:16]

    @property
    def key(self) -> str:
        """It tells one student's attempts apart. On Moodle, earlier files that come again have a time of their own."""
        return f"{self.id} {self.arrival}" if self.site is Site.MOODLE else self.id


class KeptDownload(Struct):
    """What a download held when it was given. A later download under the same name gets a record of its own."""

    path: str
    attempts: list[Attempt]
    strays: list[Stray]


class KeptFile(Struct):
    """A class list or a marks file. It is read again on every run, so an edit counts."""

    path: str
    copy: str = ""  # The hash under which it was last stored, in case it is deleted.


class StudentHistory(Struct, omit_defaults=True):
    """Marks files and worksheets speak of a student's newest work, so the folder notes which work that was."""

    marked_work: dict[str, str] = {}  # For each mark's id, the work that it was first read with.
    worksheet_times: dict[str, datetime] = {}  # By the attempt's key.
    staff_times: dict[str, datetime] = {}  # By the attempt's key. These are from the column `submitted`.


class SavedTotal(Struct, frozen=True, omit_defaults=True):
    """A student's total after a run, and all that it depended on."""

    label: str
    total: float | None
    figures: dict[str, float | None]  # Each part's score, the adjustment, the late penalty and so on.
    so_far: float | None = None
    uploaded: float | None = None  # The total as out_of scales it.
    from_checks: float | None = None  # None after a grader fault, or without work.
    work: str = ""  # A hash of the files that counted.
    attempt: int = 0
    attempts: int = 0
    waived: tuple[str, ...] = ()  # The waived checks that this student had failed.
    has_comment: bool = False  # This and the next are set only while inputs_unknown is.
    days_late: int | None = None


class SavedRun(Struct, frozen=True):
    """The last run that finished, with which the next is compared."""

    totals: dict[str, SavedTotal] = {}  # By student's key.
    checks: str = ""  # A hash of the checks.
    worth: dict[str, float] = {}  # What each part was worth.
    policy: dict[str, str] = {}  # The settings for lateness and for the scale, by their names.
    title: str = ""  # The lab's, if a lab.toml was chosen.
    inputs_unknown: bool = False  # It was made by a release that did not keep its inputs.


class State(Struct, kw_only=True):
    format: Literal[2] = 2
    class_id: str = field(default_factory=lambda: uuid.uuid4().hex)  # A browser keeps marks under it.
    location: str = ""  # Where the folder was, so that its inputs are found after they have all moved together.
    downloads: list[KeptDownload] = []
    settings: str = ""  # The path of lab.toml. It is empty for the kit's own.
    settings_hash: str = ""
    class_list: KeptFile | None = None
    marks_files: list[KeptFile] = []
    folders: dict[str, str] = {}  # By student's key. One student's folder is never given to another.
    histories: dict[str, StudentHistory] = {}  # By student's key.
    written: dict[str, str] = {}  # The hash of each report, which shows whether someone has edited it.
    last_run: SavedRun = SavedRun()
