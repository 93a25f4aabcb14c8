"""A folder or a zip for each student, named after them. Git clones are such folders."""

from collections import defaultdict
from functools import partial

from autograder.classroom.downloads.tree import Node, entries
from autograder.classroom.roster import Roster, Student, Upload, one_line


def read(nodes: list[Node]) -> Roster:
    by_name = defaultdict(list)
    for node in nodes:
        if node.is_container:  # A zip that was unpacked beside itself is still one student.
            by_name[node.name[: -len(".zip")] if node.is_zip else node.name].append(node)
    uploads = [
        Upload((Student(f"folder:{name}", one_line(name) or "(no name)"),), partial(entries, own))
        for name, own in by_name.items()
    ]
    return Roster("folder of submissions", uploads, [node.stray() for node in nodes if not node.is_container])
