"""Opens a download and works out its layout."""

import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from autograder.classroom.downloads import canvas, folders, gradescope, moodle, tree
from autograder.classroom.downloads.tree import Node
from autograder.classroom.roster import Roster, Upload
from autograder.errors import LabError
from autograder.grading import archive
from autograder.grading.intake import proper_name

MAX_WRAPPERS = 4


@contextmanager
def opened_download(path: Path, out: Path) -> Iterator[Roster]:
    """The class in a zip or a folder. The output folder is no part of it, even if it lies inside."""
    with ExitStack() as stack:
        try:
            nodes = _top_level(path, out, stack)
            roster = _find_class(nodes, stack) or folders.read(nodes)
        except (*archive.UNREADABLE, archive.Refused) as error:
            reason = getattr(error, "strerror", None) or "this is not a folder or a whole zip"
            raise LabError(f"{getattr(error, 'filename', None) or path}: {reason}") from error
        if not any(map(_holds_work, roster.uploads)):
            if any(proper_name(node.name) for node in nodes):
                raise LabError(f"{path}: this is one submission, not a class. Use `kmeans-lab grade`.")
            raise LabError(f"{path}: found no student with a cluster.py or a zip here")
        yield roster


def _top_level(path: Path, out: Path, stack: ExitStack) -> list[Node]:
    if path.is_dir():
        return tree.folder_nodes(path.resolve(), without=out.resolve())
    nodes = _zip_level(stack.enter_context(zipfile.ZipFile(path)))
    if len(nodes) == 1 and nodes[0].children and nodes[0].name == path.stem:
        return nodes[0].children()
    return nodes


def _zip_level(opened: zipfile.ZipFile) -> list[Node]:
    # Met later, file by file, either of these would count against the students.
    for info in opened.infolist():
        if info.flag_bits & archive.PASSWORD_FLAG or info.compress_type not in archive.COMPRESSIONS:
            raise LabError("The download has a password or unusual compression. Unzip it and name the folder.")
    return tree.zip_nodes(opened, opened.infolist())


def _find_class(nodes: list[Node], stack: ExitStack, depth: int = 0) -> Roster | None:
    """A known layout, or at least two students, here or in the one folder or zip that wraps them."""
    if roster := gradescope.read(nodes) or moodle.read(nodes) or canvas.read(nodes):
        return roster
    roster = folders.read(nodes)
    if len(list(islice(filter(_holds_work, roster.uploads), 2))) == 2:
        return roster
    if len(roster.uploads) != 1 or depth == MAX_WRAPPERS:
        return None
    wrapper = next(node for node in nodes if node.is_container)
    inner = _find_class(_inside(wrapper, stack), stack, depth + 1)
    beside = [node.stray() for node in nodes if node is not wrapper]
    return inner and replace(inner, strays=beside + inner.strays)


def _inside(wrapper: Node, stack: ExitStack) -> list[Node]:
    if wrapper.children:
        return wrapper.children()
    assert wrapper.file
    with suppress(archive.Refused):
        return _zip_level(stack.enter_context(archive.opened_zip(wrapper.file)))
    return []


def _holds_work(upload: Upload) -> bool:
    try:
        return any(proper_name(e.path.name) or e.path.suffix.lower() == ".zip" for e in upload.entries())
    except archive.Refused:
        return True
