"""A folder or an archive for each student, named after them. Git clones are such folders."""

import re
from collections import defaultdict
from dataclasses import replace

from autograder.classroom.downloads.nodes import is_container, strays
from autograder.classroom.downloads.records import Download, Upload
from autograder.classroom.students import Student, one_line
from autograder.grading.archive import ARCHIVE_SUFFIX, Node

# A .rar or .7z is not opened, but its owner still needs a row and an explanation.
SUFFIX = re.compile(rf"{ARCHIVE_SUFFIX.pattern}|\.(rar|7z)$", re.IGNORECASE)
# Work that came by mail is often saved as ann@example.edu.py or ann@example.edu_lab.zip.
EMAIL_FIRST = re.compile(r"(?P<email>[^\s@]+@(?:[a-z\d-]+\.)+[a-z]{2,})(?:[ _-]+(?P<rest>.*))?", re.IGNORECASE)
FILE_TYPES = re.compile(rf"{SUFFIX.pattern}|(\.(py|txt|pdf|ipynb))+$", re.IGNORECASE)


def read(nodes: list[Node], main_file: str) -> Download:
    by_student, others = defaultdict(list), []
    for node in nodes:
        stem = FILE_TYPES.sub("", node.name) if node.file else node.name
        if (node.file or node.children) and (mailed := EMAIL_FIRST.fullmatch(stem)):
            email, name = one_line(mailed["email"]), (mailed["rest"] or "work") + node.name[len(stem) :]
            student = Student(f"folder:{email}", email, email=email)
            by_student[student].append(replace(node, name=main_file if name == "work.py" else name))
        elif is_container(node) or (node.file and SUFFIX.search(node.name)):
            # An archive that was unpacked beside itself is still one student.
            by_student[Student(f"folder:{stem}", one_line(stem) or "(no name)")].append(node)
        else:
            others.append(node)
    return Download(None, [Upload((student,), [own]) for student, own in by_student.items()], strays(others))
