"""The value that describes a lab. The engine knows nothing else about it.

In code, "assignment" is this value, and "lab" is the fixture through which a check reaches a submission.
"""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec


@dataclass(frozen=True)
class Task:
    """One thing that students write. Its checks are in test_<name>.py."""

    name: str
    heading: str  # What the handout calls it, such as "task 2".
    part: str  # The gradebook's column. Tasks may share one.
    points: float  # By default. The settings can give its part another total.
    file: str
    functions: tuple[str, ...] = ()  # Those that students write, each with its class if it has one.
    needs: tuple[str, ...] = ()  # The other tasks whose code its checks run.
    builds_on: tuple[str, ...] = ()  # Tasks that students cannot do this one without, though its checks can.
    block: str = ""  # If tasks share a function, the line that opens this task's block in it.
    other_files: tuple[str, ...] = ()  # Handed in for this task too.
    extra: bool = False  # A course may skip it, or make it a bonus.
    hidden: bool = True  # Whether half of its points are for hidden checks.


class Settings(msgspec.Struct, frozen=True):
    """The part of lab.toml that students may know."""

    course: str
    points: dict[str, float]  # For each part that is not skipped.
    bonus: bool  # Whether the extras come on top of the total.
    python: str  # The oldest Python that will grade.
    seconds: float
    megabytes: int
    waive: tuple[str, ...] = ()
    by_hand: float = 0  # The points that people award.
    slip_percent: float = 25  # The share of its task that each edit of a repair costs.


@dataclass(frozen=True)
class Libraries:
    """What student code may import beside the standard library, and what is imported for it beforehand."""

    allowed: tuple[str, ...] = ()  # By the names under which they are imported.
    dependencies: tuple[str, ...] = ()  # What those, and the checks' own code in a worker, import in their turn.
    preload: tuple[str, ...] = ()  # Imported before any student code runs, so that it costs a check no time.
    plotting: tuple[str, ...] = ()  # These are slow to import, so only files that do so get `plotting_preload`.
    plotting_preload: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)  # A leading ~ stands for the user's home.


@dataclass(frozen=True, kw_only=True)
class Description:
    """What is true of a lab in any course. A lab's checks/tasks.py may give one, as DESCRIPTION."""

    name: str  # Of the folder that students unzip.
    title: str
    tasks: tuple[Task, ...]  # In the order in which they are checked and reported.
    libraries: Libraries = Libraries()
    given: tuple[str, ...] = ()  # The files and folders of student/ that a submission may import or open.
    given_data: tuple[str, ...] = ()  # Those of them that are not code. A worker's folder has a copy of each.
    fixture: str = "autograder.harness.lab:Lab"  # The class of the `lab` fixture.
    reminders: str = ""  # As "module:function". From a student's folder it gives what `check.py --zip` warns of.
    always_given: tuple[str, ...] = ()  # Skeletons that students get even if their tasks are skipped.
    fixed_headers: bool = False  # Whether a task fails if its functions' parameters are not the skeleton's.
    honor_code: str = ""  # The handed-in file that students sign, after "Signed:".
    commented_task: str = ""  # The task that asks for a comment, which markers are shown.
    marked_pictures: tuple[str, ...] = ()  # The captions of the attached pictures that markers are shown.
    unique_files: tuple[str, ...] = ()  # Handed-in files that differ on each run, so that no two students' are equal.


@dataclass(frozen=True, kw_only=True)
class Assignment(Description):
    """A lab as one course gives it. Its `tasks` leave out those that the course skips."""

    skipped: tuple[Task, ...]
    skeletons: Mapping[str, str]  # Each .py file as students get it.
    settings: Settings
    root: Path  # The lab's folder or, at home, the student's.
    checks: Path  # The folder with public/ and hidden/.
    helpers: Path  # The folder with an unchanged copy of what is `given`.

    @property
    def student(self) -> Path:
        return self.root / "student"

    @property
    def solution(self) -> Path:
        return self.root / "solution"

    @property
    def assets(self) -> Path:
        """Files that the students' programs open. A lab need not have this folder."""
        return self.root / "assets"

    @property
    def files(self) -> list[str]:
        """The names of the files to hand in."""
        return _files(self.tasks)

    @property
    def all_files(self) -> list[str]:
        """The files to hand in, and those of the skipped tasks."""
        return _files(self.tasks + self.skipped)

    @property
    def main_file(self) -> str:
        return self.tasks[0].file

    @property
    def all_parts(self) -> list[str]:
        """The parts in settings.points, and the skipped ones."""
        return list(dict.fromkeys(task.part for task in self.tasks + self.skipped))

    @property
    def given_modules(self) -> list[str]:
        """The given modules and packages, by the names under which they are imported."""
        return [Path(name).stem for name in self.given if name not in self.given_data]

    @property
    def fixture_class(self) -> Any:
        return pkgutil.resolve_name(self.fixture)

    def to_json(self) -> bytes:
        """For the student's zip. It holds no path of this machine, and nothing that students may not know."""
        return msgspec.json.encode(self, enc_hook=lambda _path: "")

    @staticmethod
    def from_json(data: bytes, *, root: Path, checks: Path, helpers: Path) -> "Assignment":
        assignment = msgspec.json.decode(data, type=Assignment, dec_hook=lambda _type, path: Path(path))
        return replace(assignment, root=root, checks=checks, helpers=helpers)


def _files(tasks: tuple[Task, ...]) -> list[str]:
    return list(dict.fromkeys(name for task in tasks for name in (task.file, *task.other_files)))
