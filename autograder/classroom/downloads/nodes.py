"""What the readers of all layouts need to know about the files and folders of a download."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from autograder.classroom.downloads.records import Upload
from autograder.classroom.students import Stray, one_line
from autograder.errors import LabError
from autograder.grading import archive
from autograder.grading.archive import Entry, Node
from autograder.grading.intake import likely_name
from autograder.harness.assignment import Assignment


def is_container(node: Node) -> bool:
    return node.children is not None or (node.file is not None and archive.is_archive(node.name))


def strays(nodes: Iterable[Node]) -> list[Stray]:
    link = "is a link or leads outside the download, so it was not followed"
    return [
        Stray(one_line(node.name)) if node.file or node.children else Stray(one_line(node.name), link) for node in nodes
    ]


def entries(nodes: Iterable[Node]) -> Iterator[Entry]:
    """Yield one upload's files: these files under their nodes' names, and all that these folders hold."""
    return archive.walk(replace(node, name="") if node.children else node for node in nodes)


def upload_entries(upload: Upload) -> Iterator[Entry]:
    return latest_first([entries(nodes) for nodes in upload.versions])


def latest_first(versions: Sequence[Iterable[Entry]]) -> Iterator[Entry]:
    """Yield the files of several attempts together, so that the latest version of each file is graded."""
    for age, files in enumerate(versions):
        folder = PurePosixPath(f"attempt {len(versions) - age}" if len(versions) > 1 else "")
        yield from (replace(entry, path=folder / entry.path, age=entry.age + age) for entry in files)


def holds_work(files: Iterable[Entry], assignment: Assignment) -> bool:
    try:
        return any(likely_name(entry.path, assignment) or archive.is_archive(entry.path.name) for entry in files)
    except archive.Refused:
        return True


def unrecognised(reason: str) -> LabError:
    return LabError(
        f"The download's layout is not recognised: {one_line(reason)}. "
        "Give one download as the site made it, or a folder for each student."
    )
