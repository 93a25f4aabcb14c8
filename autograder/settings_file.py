"""The keys of lab.toml, and what is said when one is wrong."""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import tomli
from msgspec import Meta, Struct

from autograder.errors import LabError
from autograder.harness import text

Points = Annotated[float, Meta(ge=0, le=10_000)]
Percent = Annotated[float, Meta(ge=0, le=100)]
NUMERIC = ("seed", "out_of", "slip_percent")  # Under [points] or [manual], these would pass for parts.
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


class SettingsFile(Struct, frozen=True, forbid_unknown_fields=True):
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


def read(path: Path) -> dict[str, Any]:
    try:
        values = tomli.loads(text.decode(path.read_bytes()))
        if problem := _misplaced_setting(values) or _problem_in_entries(values):
            raise LabError(f"{path}: {problem}")
        msgspec.convert(values, SettingsFile)
    except OSError as error:
        raise LabError(f"{path}: {error.strerror}") from error
    except tomli.TOMLDecodeError as error:
        raise LabError(f"{path}: {error}") from error
    except msgspec.ValidationError as error:
        raise LabError(f"{path}: {_in_plain_words(str(error))}") from error
    return values


def _misplaced_setting(values: dict[str, Any]) -> str:
    """In TOML, a line that is added at the end of the file falls into the last table."""
    settings = {field.encode_name for field in msgspec.structs.fields(SettingsFile)} - {"points", "manual"}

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


def _in_plain_words(error: str, table: str = "", kind: Any = SettingsFile) -> str:
    """Reword a message of msgspec's, such as "Expected `int`, got `str` - at `$.seed`"."""
    problem, _, place = error.partition(" - at `$.")
    key = f"{table}.{place.removesuffix('`')}".strip(".")
    if missing := re.search(r"missing required field `(.*)`", problem):
        return f"{key} needs {missing[1]} = ..."
    if unknown := re.search(r"unknown field `(.*)`", problem):
        name = f"{key}.{unknown[1]}".lstrip(".")
        return f"there is no setting {name!r}; did you mean {nearest(name, list(_keys(kind, table)))}?"
    if key == "python":
        return 'python must be a version in quotes, such as "3.10"'
    if problem.startswith("Invalid enum"):
        field: Any = msgspec.inspect.type_info(SettingsFile)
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


def nearest(name: str, known: Collection[str]) -> str:
    by_lower_case = {each.lower(): each for each in known}
    return by_lower_case[difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0)[0]]
