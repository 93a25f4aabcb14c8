"""Shows a folder and a zip alike, a level at a time."""

import os
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from autograder.classroom.roster import Stray, one_line
from autograder.grading import archive
from autograder.grading.archive import Entry


@dataclass(frozen=True)
class Node:
    """A file, a folder, or something that is never followed, such as a link."""

    name: str
    file: Entry | None = None
    children: Callable[[], list["Node"]] | None = None
    contents: Callable[[], Iterable[Entry]] = tuple  # Every file under a folder.

    @property
    def is_zip(self) -> bool:
        return self.file is not None and self.name.lower().endswith(".zip")

    @property
    def is_container(self) -> bool:
        return self.children is not None or self.is_zip

    def stray(self) -> Stray:
        if self.file or self.children:
            return Stray(one_line(self.name))
        return Stray(one_line(self.name), "is a link or leads outside the download, so it was not followed")


def entries(nodes: Iterable[Node]) -> Iterator[Entry]:
    """One upload's files: these files under their nodes' names, and all that these folders hold."""
    for node in nodes:
        if node.file:
            yield replace(node.file, path=PurePosixPath(node.name))
        yield from node.contents()


def folder_nodes(folder: Path, without: Path) -> list[Node]:
    nodes = []
    for item in sorted(os.scandir(folder), key=lambda item: item.name):
        path = Path(item)
        if _is_clutter(item.name) or path == without:
            continue
        if item.is_dir(follow_symlinks=False):
            children = partial(folder_nodes, path, without)
            nodes.append(Node(item.name, None, children, partial(archive.folder_entries, path)))
        else:
            nodes.append(Node(item.name, Entry.on_disk(path) if item.is_file(follow_symlinks=False) else None))
    return nodes


def zip_nodes(opened: zipfile.ZipFile, members: Iterable[zipfile.ZipInfo], depth: int = 0) -> list[Node]:
    nodes, folders = [], defaultdict(list)
    for info in members:
        parts = archive.member_parts(info)[depth:]
        if parts[:1] == ("..",):
            nodes.append(Node(info.filename))
        elif not parts or _is_clutter(parts[0]):
            continue
        elif len(parts) > 1 or archive.is_folder(info):
            folders[parts[0]].append(info)
        else:
            file = Entry.in_zip(opened, info, PurePosixPath(*parts))
            nodes.append(Node(parts[0], file if archive.is_regular(info) else None))
    for name, inside in folders.items():
        below = (opened, inside, depth + 1)
        nodes.append(Node(name, None, partial(zip_nodes, *below), partial(archive.member_entries, *below)))
    return sorted(nodes, key=lambda node: node.name)


def _is_clutter(name: str) -> bool:
    # Moodle requires two names, so a student who has only one is often enrolled as ". Name".
    return archive.is_clutter(name) and not name.startswith(". ")
