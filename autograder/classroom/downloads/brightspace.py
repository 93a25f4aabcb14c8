"""A Brightspace download: "N-M - First Last - Oct 5, 2026 1100 PM", as a folder or with " - FILE" appended."""

import re
from collections import defaultdict
from dataclasses import replace

from autograder.classroom import times
from autograder.classroom.downloads.nodes import unrecognised
from autograder.classroom.downloads.records import Download, Upload
from autograder.classroom.students import Site, Student, one_line
from autograder.grading.archive import Node

# This is wider than what can be read, so that another date format is refused and not taken for a student's name.
NAME = re.compile(r"(?P<id>\d+-\d+) ?- (?P<rest>.+(?: - .*\d{4}|_.* \d{4} \d).*)", re.DOTALL)
# Some sites join the parts with underscores.
REST = re.compile(
    r"""(?P<name>.+?)(?:[ ]-[ ]|_)
        (?P<date>[A-Za-z]+\.?[ ]\d\d?,[ ]\d{4}|\d\d?[ ][A-Za-z]+,?[ ]\d{4})[ ]
        (?P<hour>\d\d?)[_:]?(?P<minute>\d\d)(?P<half>\s[AP]M)?
        (?:(?:[ ]-[ ]|_)(?P<file>.+))?""",
    re.VERBOSE | re.DOTALL,
)


def read(named: list[tuple[re.Match[str], Node]]) -> Download:
    files: dict[tuple[Student, str], list[Node]] = defaultdict(list)
    for match, node in named:
        rest = REST.fullmatch(match["rest"])
        time = (
            times.names_one_day(f"{rest['date']} {rest['hour']}:{rest['minute']}{rest['half'] or ''}") if rest else None
        )
        if not rest or not time:
            raise unrecognised(f"{node.name} looks like Brightspace, but its date is not like Oct 5, 2026 1100 PM")
        # Namesakes have different numbers, so the numbers and the name together stand for one student.
        name = one_line(rest["name"].replace("_", " "))
        student = Student(f"brightspace:{match['id']}:{name}", name, match["id"])
        files[student, f"{time:%Y%m%d%H%M%S}"].append(replace(node, name=rest["file"] or node.name))
    uploads = [Upload((student,), [nodes], time, int(time)) for (student, time), nodes in files.items()]
    return Download(Site.BRIGHTSPACE, uploads, [])
