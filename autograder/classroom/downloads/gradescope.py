"""A Gradescope export: submission_N folders, and submission_metadata.yml to say whose they are."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from autograder.classroom.downloads.nodes import strays
from autograder.classroom.downloads.records import Download, Upload
from autograder.classroom.students import Site, Student, one_line
from autograder.errors import LabError
from autograder.grading.archive import Node

METADATA = "submission_metadata.yml"
RECORD = re.compile(r"""["']?submission_\w+["']?:""")
FIELD = re.compile(r"""(?P<indent> +)["']?:?(?P<key>\w+)["']?:""")


def read(nodes: list[Node]) -> Download | None:
    metadata = next((node.file for node in nodes if node.name == METADATA), None)
    if not metadata:
        return None
    import yaml  # Only this layout needs it, and it is slow to import.

    with io.TextIOWrapper(metadata.open(), encoding="utf-8-sig", errors="replace") as lines:
        text = "".join(_wanted(lines))
    others = {node.name: node for node in nodes if node.name != METADATA}
    try:
        # BaseLoader makes only strings, so an id keeps its leading zeros and Ruby's tags do no harm.
        records = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        uploads = [_upload(folder, _fields(record), others) for folder, record in records.items()]
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        raise LabError(f"{METADATA} does not list the submitters as Gradescope does. Export again.") from error
    return Download(Site.GRADESCOPE, [upload for upload in uploads if upload.students], strays(others.values()))


def _wanted(lines: Iterable[str]) -> Iterator[str]:
    """Yield the lines that say who handed in, and when.

    The rest is every test result of every attempt: tens of megabytes, with the students' own output in it.
    """
    indent, keep, in_history = "", False, False
    for line in lines:
        if RECORD.match(line):
            indent, keep, in_history = "", False, False
            yield line
        elif line.startswith(" "):
            if field := FIELD.match(line):
                indent = indent or field["indent"]
                if field["indent"] == indent:
                    keep = field["key"] in ("submitters", "created_at")
                    if field["key"] == "history":
                        yield f"{indent}history_times:\n"
                    in_history = field["key"] == "history"
            if keep:
                yield line
            elif in_history and (earlier := re.fullmatch(rf"{indent}[- ] :created_at: ([\w .:+-]+)\s*", line)):
                yield f"{indent}- {earlier[1]}\n"


def _fields(record: Any) -> dict[str, Any]:
    return {key.lstrip(":"): value for key, value in (record or {}).items()}


def _upload(folder: str, record: dict[str, Any], unclaimed: dict[str, Node]) -> Upload:
    """Read one record. If it names a student, its folder is taken out of unclaimed."""
    students = {}
    for place, submitter in enumerate(map(_fields, record.get("submitters") or [])):
        name, sid, email = (_text(submitter.get(key, "")) for key in ("name", "sid", "email"))
        # The email address identifies an account. Ids are typed by people, so two students may have the same one.
        who = email.casefold() or (f"{sid}:{name}" if sid else f"{folder}:{place}")
        students[who] = Student(f"gradescope:{who}", name or email or sid or folder, sid, email)
    nodes = [unclaimed.pop(folder)] if students and folder in unclaimed else []
    upload, time = Upload(tuple(students.values()), [nodes]), _time(record.get("created_at"))
    if not time:
        return upload
    # A student may make an earlier submission the active one again. It then comes after all those in its history.
    history = filter(None, map(_time, record.get("history_times") or []))
    return replace(upload, time=time.isoformat(), order=max(each.timestamp() for each in (time, *history)))


def _time(value: object) -> datetime | None:
    import yaml

    with suppress(yaml.YAMLError, ValueError):
        if isinstance(time := yaml.safe_load(str(value)), datetime):
            return time
    return None


def _text(value: str) -> str:
    return "" if value in ("null", "~") else one_line(value)
