"""What the harness is told about a lab."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec


@dataclass(frozen=True)
class Task:
    """One thing that students write. Its checks are in test_<name>.py."""

    name: str
    heading: str  # What the handout calls it, such as "task 2".
    part: str  # The gradebook's column. Tasks may share one.
    points: float  # By default. The settings can give its part another total.
    file: str
    functions: tuple[str, ...] = ()  # Their headers must stay as in the skeleton.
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

    allowed: tuple[str, ...]
    helpers: str  # The package of given helpers.
    preload: tuple[str, ...]  # Imported before any student code runs, so that it costs a check no time.
    slow: tuple[str, ...]  # Importing one of these takes long, so only files that do so get `slow_preload`.
    slow_preload: tuple[str, ...]
    environment: Mapping[str, str]


@dataclass(frozen=True)
class Assignment:
    tasks: tuple[Task, ...]  # In the order in which they are checked and reported.
    skeletons: Mapping[str, str]  # Each .py file as students get it. A file comes after those that it imports.
    checks: Path  # The folder with public/ and hidden/.
    helpers: Path  # The folder with an unchanged copy of the helpers' package.
    libraries: Libraries
    settings: Settings

    @property
    def files(self) -> list[str]:
        """The names of the files to hand in."""
        return list(dict.fromkeys(name for task in self.tasks for name in (task.file, *task.other_files)))
