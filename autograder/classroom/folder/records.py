"""Keeps what is slow to work out about a submission on disk, so that the next run need not do it again."""

from pathlib import Path

import msgspec

from autograder.classroom.evidence.work import Work
from autograder.classroom.folder.output import write
from autograder.harness.result import Result


class Record(msgspec.Struct, frozen=True):
    stamp: str  # A hash of the submission and of all that can change this record.
    result: Result  # It has no points or waivers, since those can change without a regrade.
    work: Work


def save(path: Path, record: Record) -> None:
    write(path, msgspec.json.encode(record))


def load(path: Path) -> Record:
    return msgspec.json.decode(path.read_bytes(), type=Record)


def current(path: Path, stamp: str) -> Record | None:
    """Return the record if it is there and whole, has this stamp, and is not of a grader fault."""
    try:
        record = load(path)
    except (FileNotFoundError, msgspec.DecodeError):
        return None
    return record if record.stamp == stamp and not record.result.faulty else None
