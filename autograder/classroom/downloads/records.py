"""What the reader of a layout finds in a download."""

from dataclasses import dataclass

from autograder.classroom.students import Site, Stray, Student
from autograder.grading.archive import Node
from autograder.harness.result import Flag


@dataclass(frozen=True)
class Upload:
    """What a student or a group handed in at one time. Its files can be read only while the download is open."""

    students: tuple[Student, ...]
    versions: list[list[Node]]  # Canvas may give several versions of a file. The latest come first.
    time: str = ""  # As the site writes it, since how to read it depends on the settings.
    order: float = 0  # It is higher for a student's later upload, or 0 if the site does not say.
    feedback_name: str = ""  # The name under which the site's bulk upload accepts feedback on this work.
    flags: tuple[Flag, ...] = ()


@dataclass(frozen=True)
class Download:
    site: Site | None  # None for a folder of submissions.
    uploads: list[Upload]
    strays: list[Stray]
