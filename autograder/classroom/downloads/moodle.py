"""A Moodle download: Full Name_id_assignsubmission_file, as a folder or with a file's name appended."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from autograder.classroom import flags
from autograder.classroom.downloads.records import Download, Upload
from autograder.classroom.students import Site, Student, one_line
from autograder.grading.archive import Node

# Only the default group, which holds everyone who is in no other group, has no id.
NAME = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)", re.DOTALL)
# Older versions write "Group 1-Full Name" for each member. Newer ones write only the group's name.
GROUP = re.compile(r"\b(?:group|team|groupe|grupo|gruppe|groep)(?![^\W\d_])(?!.*-\D\D)", re.IGNORECASE)


def read(named: list[tuple[re.Match[str], Node]]) -> Download:
    files = defaultdict(list)
    for match, node in named:
        files[match["id"] or "", one_line(match["name"]) or match["id"] or "(no name)"].append(
            replace(node, name=match["file"])
        )
    # An assignment is for groups or for individuals, so one group's name shows that all the names are groups.
    in_groups = any(not id or GROUP.search(name) for id, name in files)
    names_by_id = Counter(id for id, _ in files)
    uploads = []
    for (id, name), own in files.items():
        # Some versions give all the members of a group one id, so the name is part of the key.
        student = Student(f"moodle:{id}:{name}", name, id, group=f"moodle:{id}" if id and names_by_id[id] > 1 else "")
        # Feedback under an id that several students share would reach all of them.
        name_in_zip = feedback_name(name, id) if id and names_by_id[id] == 1 else ""
        uploads.append(Upload((student,), [own], feedback_name=name_in_zip, flags=(flags.GROUP_UNKNOWN,) * in_groups))
    return Download(Site.MOODLE, uploads, [])


def feedback_name(name: str, id: str) -> str:
    """Moodle reads the id after the first underscore, so the name must have none."""
    words = " ".join(re.findall(r"[^\W_]+", name))[:60] or "Student"
    return f"{words}_{id}_assignsubmission_file_/feedback.html"
