"""A Canvas download: loose files named name[_LATE]_userid_fileid_main-1.py."""

import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

from autograder.classroom import flags
from autograder.classroom.downloads.nodes import is_container
from autograder.classroom.downloads.records import Download, Upload
from autograder.classroom.students import Site, Student, one_line
from autograder.classroom.upload import attachments
from autograder.grading.archive import Node

# What follows the student's or the group's name.
AFTER_NAME = re.compile(
    r"""(?P<late>(?:^|_)LATE)?
        (?:_(?P<user>\d+)|(?:^|(?<=^LATE)_)(?P<anonymous>anon_[^\W_]{5}))
        _(?:(?P<file_id>\d+)_(?P<file>.+)|(?:text|link)\.html)""",
    re.VERBOSE | re.DOTALL,
)
NAME = re.compile(f".*?{AFTER_NAME.pattern}", AFTER_NAME.flags)
NUMBERED_GROUP = re.compile(r"(?:(?:^|_)(?:group|team)_\d+|_\d\d?)$", re.IGNORECASE)
# Canvas adds a number or a UUID to a file's name when the student has used that name before.
REUPLOAD = re.compile(r"-(?:\d+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")


class _Reading(NamedTuple):
    """One way to split a file's name. A name with more than two numbers in a row has several."""

    name: str
    late: bool
    user: str
    file_id: str
    file: str
    node: Node
    certain: bool = True


def read(named: list[tuple[re.Match[str], Node]], known_ids: Collection[str]) -> Download | None:
    """Return None if the names only look like Canvas's. known_ids are the Canvas ids on the class list."""
    by_user = defaultdict(list)
    for reading in _choose([_readings(node) for _, node in named], known_ids):
        by_user[reading.user].append(reading)
    if not any(node.file for _, node in named) or _mixes_students(list(by_user.values())):
        return None
    return Download(Site.CANVAS, [_upload(files) for files in by_user.values()], [])


def _readings(node: Node) -> list[_Reading]:
    starts = [0, *(found.start() for found in re.finditer("_", node.name))]
    readings: list[_Reading] = []
    for start in starts:
        if match := AFTER_NAME.fullmatch(node.name, start):
            name, user = node.name[:start], match["user"] or match["anonymous"]
            # Only a number that directly follows the shortest name can also be a part of that name.
            if not readings or (not readings[0].late and re.fullmatch(r"[\d_]+", name[len(readings[0].name) :])):
                file = match["file"] or node.name
                readings.append(_Reading(name, bool(match["late"]), user, match["file_id"] or "", file, node))
    return readings


def _choose(files: list[list[_Reading]], known_ids: Collection[str]) -> list[_Reading]:
    """Pick one reading of each name. group_101_5001_90010_lab.zip may be from user 101 or from user 5001."""
    plain = [readings[0] for readings in files if len(readings) == 1]
    owners = {(reading.name, reading.user) for reading in plain}
    uses = Counter((reading.user, reading.file_id) for readings in files for reading in readings)
    # Each test gives a better reading a lower value. The strongest evidence comes first.
    tests: list[Callable[[_Reading], float]] = [
        lambda reading: (reading.name, reading.user) not in owners,
        lambda reading: bool(reading.file_id) and uses[reading.user, reading.file_id] > 1,
        lambda reading: reading.user not in known_ids,
        lambda reading: not NUMBERED_GROUP.search(reading.name),
    ]
    # The files of one assignment are uploaded within weeks, so their ids are of about the same size.
    if sizes := [_size(reading) for reading in plain if reading.file_id]:
        usual = statistics.median(sizes)
        tests.append(lambda reading: round(abs(_size(reading) - usual)))
    chosen = []
    for readings in files:
        scores = [[test(reading) for test in tests] for reading in readings]
        best = min(scores)
        chosen.append(readings[scores.index(best)]._replace(certain=scores.count(best) == 1))
    return chosen


def _size(reading: _Reading) -> float:
    return math.log2(int(reading.file_id or 0) + 1)


def _mixes_students(users: list[list[_Reading]]) -> bool:
    """Return whether a supposed user id is something else, as in ann_2027_01_lab.zip or lab_3_20241049_lab.zip."""
    if any(len({file.name for file in files}) > 1 for files in users):
        return True
    if len(users) > 1:
        return False
    names = [file.file for file in users[0]]
    archives = {REUPLOAD.sub("", file.file) for file in users[0] if is_container(file.node)}
    return len(set(names)) < len(names) or len(archives) > 1


def _upload(files: list[_Reading]) -> Upload:
    files.sort(key=lambda file: int(file.file_id or 0), reverse=True)
    by_age, seen = defaultdict(list), Counter[str]()
    for file in files:
        name = REUPLOAD.sub("", file.file)
        by_age[seen[name]].append(replace(file.node, name=name))
        seen[name] += 1

    name, user, certain = files[0].name, files[0].user, any(file.certain for file in files)
    id = user if user.isdigit() and certain else ""
    student = Student(f"canvas:{user}", one_line(name) or user, id, canvas_id=id)
    raised = (flags.LATE,) * any(file.late for file in files) + (flags.UNCERTAIN_MATCH,) * (not certain)
    feedback_name = _feedback_name(files) if certain else ""
    return Upload((student,), list(by_age.values()), "", int(files[0].file_id or 0), feedback_name, raised)


def _feedback_name(files: list[_Reading]) -> str:
    """Canvas returns feedback under the name of one of the student's own files, so pick one that can hold it."""
    usable = [file for file in files if file.file_id and attachments.rank(file.file) is not None]
    if not usable:
        return ""
    file = min(usable, key=lambda file: attachments.rank(file.file) or 0)
    # Canvas takes the first two numbers for the ids, so the name must not contain one.
    name = "".join(filter(str.isalpha, file.name))[:60] or "student"
    own_name = re.sub(r"[^\w.-]", "-", file.file)
    return f"{name}_" * file.user.isdigit() + f"{file.user}_{file.file_id}_{own_name}"
