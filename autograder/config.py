"""Reads lab.toml."""

import difflib
import hashlib
import os
import re
import zoneinfo
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import tomli
from msgspec import Meta, Struct

from autograder import lab_folder, paths, task_table
from autograder.errors import LabError
from autograder.files import write_whole
from autograder.harness import scoring, text
from autograder.harness.assignment import Assignment, Settings
from autograder.harness.result import Result

Points = Annotated[float, Meta(ge=0, le=10_000)]
Percent = Annotated[float, Meta(ge=0, le=100)]
NUMERIC = ("seed", "out_of", "slip_percent")
LAB_LINE = re.compile(r"""^[ \t]*["']?lab["']?[ \t]*=.*""", re.MULTILINE)
TYPE_WORDS = {
    "float": "a number",
    "int": "a whole number",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list in square brackets",
    "object": "a table",
    "datetime": "a date and a time, such as 2027-03-04T17:00:00-05:00",
}


class Hidden(Struct, frozen=True, forbid_unknown_fields=True):
    visibility: Literal["visible", "after_due_date", "after_published", "hidden"] = "after_published"
    release: bool = False  # Whether students see the hidden checks' messages.


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    seconds: Annotated[float, Meta(ge=0.1, le=10)] = 0.5
    megabytes: Annotated[float, Meta(ge=64, le=16_384)] = 256


class Late(Struct, frozen=True, forbid_unknown_fields=True):
    percent_per_day: Percent = 0
    grace_minutes: Annotated[float, Meta(ge=0, le=100_000)] = 0
    max_percent: Percent = 100
    cutoff_days: Annotated[int, Meta(ge=0, le=1_000)] | None = None


class RubricItem(Struct, frozen=True, forbid_unknown_fields=True):
    points: Annotated[float, Meta(ge=-10_000, le=0)]
    text: str


class ManualPart(Struct, frozen=True, forbid_unknown_fields=True):
    points: Points
    rubric: dict[str, RubricItem] = {}


class _File(Struct, frozen=True, forbid_unknown_fields=True):
    """The keys of lab.toml, with their defaults. docs/settings.md explains each."""

    format: Literal[1] = 1
    course: str = "Introduction to Programming"
    lab_path: str | None = msgspec.field(name="lab", default=None)
    libraries: tuple[str, ...] = ()
    own_title: str = msgspec.field(name="assignment", default="")
    seed: int = 20270101
    python: Annotated[str, Meta(pattern=r"^3\.[1-9]\d$")] = "3.10"
    extras: Literal["required", "bonus"] = "required"
    notebook: bool = True
    skip: tuple[str, ...] = ()
    waive: tuple[str, ...] = ()
    due: datetime | None = None
    timezone: str | None = None
    attempt: Literal["latest", "best"] = "latest"
    out_of: Annotated[float, Meta(gt=0, le=10_000)] | None = None
    slip_percent: Percent = 25
    points: dict[str, Points] = {}
    manual_parts: dict[str, Points | ManualPart] = msgspec.field(name="manual", default_factory=dict)
    late: Late = Late()
    hidden: Hidden = Hidden()
    limits: Limits = Limits()


class Config(_File, frozen=True, kw_only=True, dict=True):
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

    @property
    def lab(self) -> Assignment:
        return self.assignment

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
                nearest = _nearest(name, [verdict.id for verdict in result.verdicts])
                raise LabError(f"{self.path}: waive names {name!r}, which is not a check; did you mean {nearest}?")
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
                digest.update(path.read_bytes())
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
    if not path and not os.environ.get(paths.CONFIG_VARIABLE) and here.is_file() and not here.samefile(default):
        if _record_of_choice(here).exists():
            path = here
        elif grades_depend:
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
    own = _read(path)
    values = {} if "lab" in own else _read(paths.default_config())
    values.pop("lab", None)
    for key, value in own.items():
        values[key] = values.get(key, {}) | value if isinstance(value, dict) else value
    file = msgspec.convert(values, _File)
    root = None if file.lab_path is None else (path.parent / Path(file.lab_path).expanduser()).resolve()
    config = Config(**msgspec.structs.asdict(file), path=path, folder=lab_folder.read(root, file.libraries))
    if problem := _problem(config):
        raise LabError(f"{path}: {problem}")
    return config


def _read(path: Path) -> dict[str, Any]:
    try:
        values = tomli.loads(text.decode(path.read_bytes()))
        if problem := _misplaced_setting(values) or _problem_in_entries(values):
            raise LabError(f"{path}: {problem}")
        msgspec.convert(values, _File)
    except OSError as error:
        raise LabError(f"{path}: {error.strerror}") from error
    except tomli.TOMLDecodeError as error:
        raise LabError(f"{path}: {error}") from error
    except msgspec.ValidationError as error:
        raise LabError(f"{path}: {_in_plain_words(str(error))}") from error
    return values


def _misplaced_setting(values: dict[str, Any]) -> str:
    """In TOML, a line that is added at the end of the file falls into the last table."""
    settings = {field.encode_name for field in msgspec.structs.fields(_File)} - {"points", "manual"}

    def search(table: dict[str, Any], place: str) -> Iterator[str]:
        for key, value in table.items():
            # A part of a lab may have any name, but is then a number.
            may_be_a_part = place in ("points", "manual") and type(value) in (int, float) and key not in NUMERIC
            if isinstance(value, dict):
                yield from search(value, f"{place}.{key}".lstrip("."))
            elif place and key in settings and not may_be_a_part:
                yield f"{key} is below the line [{place}]; move it up, above the first line in square brackets"

    return next(search(values, ""), "")


def _problem_in_entries(values: dict[str, Any]) -> str:
    """msgspec's messages do not name the keys of these tables, so each entry is converted by itself."""

    def entries(table: Any, key: str) -> Iterable[tuple[str, Any]]:
        return table[key].items() if isinstance(table, dict) and isinstance(table.get(key), dict) else ()

    checks: list[tuple[str, Any, Any]] = [(f"points.{key}", value, Points) for key, value in entries(values, "points")]
    for name, part in entries(values, "manual"):
        checks += [(f"manual.{name}.rubric.{key}", item, RubricItem) for key, item in entries(part, "rubric")]
        checks.append((f"manual.{name}", part, ManualPart if isinstance(part, dict) else Points))
    for key, value, kind in checks:
        try:
            msgspec.convert(value, kind)
        except msgspec.ValidationError as error:
            return _in_plain_words(str(error), key, kind)
    return ""


def _in_plain_words(error: str, table: str = "", kind: Any = _File) -> str:
    """Reword a message of msgspec's, such as "Expected `int`, got `str` - at `$.seed`"."""
    problem, _, place = error.partition(" - at `$.")
    key = f"{table}.{place.removesuffix('`')}".strip(".")
    if missing := re.search(r"missing required field `(.*)`", problem):
        return f"{key} needs {missing[1]} = ..."
    if unknown := re.search(r"unknown field `(.*)`", problem):
        name = f"{key}.{unknown[1]}".lstrip(".")
        return f"there is no setting {name!r}; did you mean {_nearest(name, list(_keys(kind, table)))}?"
    if key == "python":
        return 'python must be a version in quotes, such as "3.10"'
    if problem.startswith("Invalid enum"):
        field: Any = msgspec.inspect.type_info(_File)
        for step in key.split("."):
            field = next(each.type for each in field.fields if each.encode_name == step)
        return f"{key} must be {' or '.join(msgspec.json.encode(value).decode() for value in field.values)}"
    wanted = problem.partition(", got")[0].replace(" | null", "")
    wanted = re.sub(r"`(.*?)`", lambda name: TYPE_WORDS.get(name[1], name[1]), wanted)
    subject = f"each entry of {key.partition('[')[0]}" if "[" in key else key
    return f"{subject} must be {wanted.removeprefix('Expected ')}"


def _keys(kind: Any, table: str) -> Iterator[str]:
    for field in msgspec.structs.fields(kind):
        yield (key := f"{table}.{field.encode_name}".lstrip("."))
        if isinstance(field.default, Struct):
            yield from _keys(field.type, key)


def _problem(config: Config) -> str:
    parts, tasks = config.assignment.all_parts, config.folder.description.tasks
    for key, names in (("points.", config.points), ("skip names ", config.skip)):
        if unknown := next((name for name in names if name not in parts), None):
            return f"{key}{unknown}, but there is no such part; did you mean {_nearest(unknown, parts)}?"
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
        nearest = _nearest(str(config.timezone), zoneinfo.available_timezones())
        return f"there is no time zone {config.timezone!r}; did you mean {nearest}?"
    return ""


def _nearest(name: str, known: Collection[str]) -> str:
    by_lower_case = {each.lower(): each for each in known}
    return by_lower_case[difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0)[0]]
