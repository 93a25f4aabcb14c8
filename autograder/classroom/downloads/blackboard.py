"""A Blackboard download: TITLE_USERNAME_attempt_TIME_FILE, with a .txt receipt for each attempt."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from itertools import takewhile

from autograder.classroom import times
from autograder.classroom.downloads.nodes import unrecognised
from autograder.classroom.downloads.records import Download, Upload
from autograder.classroom.students import Site, Student, one_line
from autograder.grading.archive import MEGABYTE, Node
from autograder.harness.text import decode

# Any word is accepted in place of "attempt", so that another language is refused and not taken for Canvas.
NAME = re.compile(
    r"(?P<owner>.+?)_(?P<word>[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))",
    re.DOTALL,
)
STUDENT = re.compile(r"^Name:(?P<name>.*)\((?P<username>[^()\n]+)\)[ \t]*$", re.MULTILINE)
SUBMITTED = re.compile(r"^Date Submitted:(.*)$", re.MULTILINE)
FILE = re.compile(r"^[ \t]*Original filename:(.*)\n[ \t]*Filename:(.*)$", re.MULTILINE)


def read(named: list[tuple[re.Match[str], Node]]) -> Download:
    # The owner part of a name is TITLE_USERNAME, and both halves may hold underscores.
    files: dict[str, dict[str, list[tuple[str, Node]]]] = defaultdict(lambda: defaultdict(list))
    receipts: dict[tuple[str, str], str] = {}
    for match, node in named:
        if match["word"] != "attempt":
            raise unrecognised(f"{node.name} looks like Blackboard in a language other than English")
        attempt = files[match["owner"]][match["time"]]
        if match["file"]:
            attempt.append((match["file"], node))
        elif node.file:
            receipts[match["owner"], match["time"]] = decode(node.file.read(16 * MEGABYTE))

    people = {owner: found for (owner, _), text in sorted(receipts.items()) if (found := STUDENT.search(text))}
    title = _title(files.keys(), {owner: found["username"] for owner, found in people.items()})
    uploads = []
    for owner, by_time in files.items():
        username = one_line(people[owner]["username"] if owner in people else owner.removeprefix(title))
        name = one_line(people[owner]["name"]) if owner in people else ""
        student = Student(f"blackboard:{username}", name or username, username)
        uploads += [_upload(student, time, own, receipts.get((owner, time), "")) for time, own in by_time.items()]
    return Download(Site.BLACKBOARD, uploads, [])


def _title(owners: Collection[str], usernames: dict[str, str]) -> str:
    """Return the TITLE_ that every name begins with. Without receipts, it is what the names have in common."""
    titles = {owner.removesuffix(name) for owner, name in usernames.items() if owner.endswith(f"_{name}")}
    pieces = zip(*(owner.split("_")[:-1] for owner in owners), strict=False)
    common = "".join(f"{same[0]}_" for same in takewhile(lambda same: len(set(same)) == 1, pieces))
    title = min(titles, default=common)
    if len(titles) > 1 or not title or not all(owner.startswith(title) for owner in owners):
        raise unrecognised("it looks like Blackboard, but its files are from more than one assignment")
    return title


def _upload(student: Student, time: str, files: list[tuple[str, Node]], receipt: str) -> Upload:
    """The receipt is trusted over the files' names, which Blackboard may have changed."""
    originals = {stored.strip(): original.strip() for original, stored in FILE.findall(receipt)}
    stated = one_line(found[1].replace("o'clock", "")) if (found := SUBMITTED.search(receipt)) else ""
    nodes = [replace(node, name=originals.get(node.name) or name) for name, node in files]
    digits = time.replace("-", "")
    return Upload((student,), [nodes], stated if times.names_one_day(stated) else digits, int(digits))
