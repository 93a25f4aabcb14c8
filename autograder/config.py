"""A course's settings, together with the lab that they are for."""

import hashlib
import os
import re
import zoneinfo
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from autograder import lab_folder, paths, task_table
from autograder.errors import LabError
from autograder.files import write_whole
from autograder.harness import scoring, text
from autograder.harness.assignment import Assignment, Settings
from autograder.harness.result import Result
from autograder.settings_file import ManualPart, RubricItem, SettingsFile, nearest, read

LAB_LINE = re.compile(r"""^[ \t]*["']?lab["']?[ \t]*=.*""", re.MULTILINE)


class Config(SettingsFile, frozen=True, kw_only=True, dict=True):
    path: Path
    folder: lab_folder.LabFolder

    @property
    def title(self) -> str:
        return self.own_title or self.folder.description.title

    @property
    def manual(self) -> dict[str, float]:
        """What each part that people mark is worth."""
        return {name: part.points if isinstance(part, ManualPart) else part for name, part in self.manual_parts.items()}

    @property
    def rubrics(self) -> dict[str, dict[str, RubricItem]]:
        """The items of each manual part's rubric, by their names."""
        return {name: part.rubric if isinstance(part, ManualPart) else {} for name, part in self.manual_parts.items()}

    @property
    def settings(self) -> Settings:
        tasks = [task for task in self.folder.description.tasks if task.part not in self.skip]
        points = {task.part: sum(other.points for other in tasks if other.part == task.part) for task in tasks}
        points |= {part: value for part, value in self.points.items() if part in points}
        seconds, megabytes = self.limits.seconds, int(self.limits.megabytes)
        bonus, by_hand = self.extras == "bonus", sum(self.manual.values())
        return Settings(
            self.course, points, bonus, self.python, seconds, megabytes, self.waive, by_hand, self.slip_percent
        )

    @cached_property
    def assignment(self) -> Assignment:
        folder, every_task = self.folder, self.folder.description.tasks
        tasks = tuple(task for task in every_task if task.part not in self.skip)
        facts: dict[str, Any] = vars(folder.description) | {"title": self.title, "tasks": tasks}
        return Assignment(
            **facts,
            skipped=tuple(task for task in every_task if task.part in self.skip),
            skeletons={task.file: folder.skeletons[task.file] for task in tasks if task.file in folder.skeletons},
            settings=self.settings,
            root=folder.root,
            checks=folder.checks,
            helpers=folder.root / "student",
        )

    def scored(self, result: Result) -> Result:
        """The result with this course's points and waivers."""
        for name in self.waive if result.verdicts else ():
            if not any(scoring.is_named(verdict, name) for verdict in result.verdicts):
                meant = nearest(name, [verdict.id for verdict in result.verdicts])
                raise LabError(f"{self.path}: waive names {name!r}, which is not a check; did you mean {meant}?")
        return scoring.scored(result, self.assignment)

    def fingerprint(self) -> str:
        """A hash of all that can change a verdict. Points, waivers, the handout and the reports cannot."""
        assignment = self.assignment
        tasks = [(task.name, task.file, task.functions) for task in assignment.tasks]
        facts = (self.seed, self.python, self.limits, tasks, self.libraries, self.folder.skeletons)
        digest = hashlib.sha256(repr(facts).encode())
        given = [assignment.helpers / name for name in assignment.given]
        for place in (paths.PACKAGE / "harness", paths.PACKAGE / "sandbox", assignment.checks, *given):
            for path in paths.files_under(place):
                digest.update(os.fsencode(path.relative_to(place.parent)) + path.read_bytes())
        return digest.hexdigest()

    def lab_files(self) -> dict[str, bytes]:
        """The lab and its settings, by where they go in a zip beside autograder/, for `grade --config lab.toml`."""
        assignment, settings = self.assignment, self.path.read_bytes()
        folders = {"student": assignment.student, "solution": assignment.solution, "assets": assignment.assets}
        if self.lab_path is None:
            folders["autograder/checks"] = assignment.checks
            files = {"lab.toml": settings, "autograder/lab.toml": paths.default_config().read_bytes()}
        else:
            folders["checks"] = assignment.checks
            files = {"lab.toml": LAB_LINE.sub('lab = "."', text.decode(settings), count=1).encode()}
        for name, folder in folders.items():
            for path in paths.files_under(folder):
                files[f"{name}/{path.relative_to(folder).as_posix()}"] = path.read_bytes()
        return files


def choose(path: Path | None, *, grades_depend: bool = True) -> Config:
    """Load the settings for a command, given its --config.

    A lab.toml in the current folder may be a student's, and a lab's checks run unconfined. It is therefore used
    without --config only if it names a lab, and this user has chosen it before. Ignoring it could give wrong grades.
    """
    here, default = Path("lab.toml"), paths.default_config()
    if not path and here.is_file() and not here.samefile(default):
        if _record_of_choice(here).exists():
            path = here
        elif grades_depend and not os.environ.get(paths.CONFIG_VARIABLE):
            raise LabError(f"there is a lab.toml here, so choose: --config lab.toml, or --config {default}")
    config = load(path)
    if config.lab_path is not None:
        with suppress(OSError):
            write_whole(_record_of_choice(config.path), b"")
    return config


def _record_of_choice(path: Path) -> Path:
    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()
    return Path.home() / ".cache" / "kmeans-lab" / "chosen" / name


def load(path: Path | None = None) -> Config:
    """Read a lab.toml. Unless it names a lab of its own, the kit's lab.toml gives the lines that it lacks."""
    path = path or paths.default_config()
    own = read(path)
    if "lab" not in own and (path.parent / "checks" / "public").is_dir() and not path.parent.samefile(paths.PACKAGE):
        raise LabError(f'{path} is in a lab\'s folder, so it needs the line lab = "." at its top')
    values = {} if "lab" in own else read(paths.default_config())
    if "lab" in values:  # The settings of one lab do not fit another.
        values = {}
    for key, value in own.items():
        values[key] = values.get(key, {}) | value if isinstance(value, dict) else value
    file = msgspec.convert(values, SettingsFile)
    root = None if file.lab_path is None else (path.parent / Path(file.lab_path).expanduser()).resolve()
    config = Config(**msgspec.structs.asdict(file), path=path, folder=lab_folder.read(root, file.libraries))
    if problem := _problem(config):
        raise LabError(f"{path}: {problem}")
    return config


def _problem(config: Config) -> str:
    parts, tasks = config.assignment.all_parts, config.folder.description.tasks
    for key, names in (("points.", config.points), ("skip names ", config.skip)):
        if unknown := next((name for name in names if name not in parts), None):
            return f"{key}{unknown}, but there is no such part; did you mean {nearest(unknown, parts)}?"
    for skipped in (task for task in tasks if task.part in config.skip):
        for task in tasks:
            if task.part not in config.skip and skipped.name in (*task.needs, *task.builds_on):
                return f"{skipped.part} cannot be skipped, because {task.name} ({task.heading}) needs it"
        if not skipped.extra:
            return f"{skipped.part} cannot be skipped, because it is not an extra; give it 0 points instead"
    for name in config.manual:
        if name.lower() in (*parts, *task_table.TAKEN_NAMES) or not re.fullmatch(r"[^\W\d][\w -]*", name):
            return f"manual.{name} needs another name: one word or a few, that no part or gradebook column has"
    for name, rubric in config.rubrics.items():
        for item, details in rubric.items():
            # A marks file joins the names with +, in any case.
            if not re.fullmatch(r"[^\W\d_][\w-]*", item) or [each.lower() for each in rubric].count(item.lower()) > 1:
                return f"manual.{name}.rubric.{item} needs another name: one word that no other item has"
            if not details.text.strip():
                return f"manual.{name}.rubric.{item} needs a text, which students read"
    try:
        if config.timezone is not None:
            zoneinfo.ZoneInfo(config.timezone)
    except (KeyError, ValueError, OSError):
        meant = nearest(str(config.timezone), zoneinfo.available_timezones())
        return f"there is no time zone {config.timezone!r}; did you mean {meant}?"
    return ""
