"""A Moodle download: Full Name_id_assignsubmission_file, as a folder or with a file's name appended."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial

from autograder.classroom.downloads.tree import Node, entries
from autograder.classroom.roster import Roster, Student, Upload, one_line

NAME = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)", re.DOTALL)


def read(nodes: list[Node]) -> Roster | None:
    by_student, others = defaultdict(list), []
    for node in nodes:
        if (node.file or node.children) and (match := NAME.fullmatch(node.name)):
            name = one_line(match["name"]) or match["id"]
            # Some versions give all the members of a group one id, so the name is part of the key.
            student = Student(f"moodle:{match['id']}:{name}", name, match["id"])
            by_student[student].append(replace(node, name=match["file"]))
        else:
            others.append(node)
    if not by_student or len(by_student) < sum(node.is_container for node in others):
        return None
    uploads = [Upload((student,), partial(entries, own)) for student, own in by_student.items()]
    return Roster("Moodle download", uploads, [node.stray() for node in others])
