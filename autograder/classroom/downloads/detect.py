"""Opens a download and works out its layout."""

import re
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath

from autograder.classroom.downloads import blackboard, brightspace, canvas, folders, gradescope, moodle
from autograder.classroom.downloads.nodes import entries, holds_work, is_container, strays, unrecognised, upload_entries
from autograder.classroom.downloads.records import Download
from autograder.classroom.students import Site, layout
from autograder.errors import LabError
from autograder.grading import archive
from autograder.grading.archive import Node
from autograder.grading.intake import likely_name, proper_name
from autograder.harness.assignment import Assignment

MAX_WRAPPERS = 4

# Canvas comes last because the names of the others can fit its pattern too.
PATTERNS = {
    Site.MOODLE: moodle.NAME,
    Site.BLACKBOARD: blackboard.NAME,
    Site.BRIGHTSPACE: brightspace.NAME,
    Site.CANVAS: canvas.NAME,
}


@contextmanager
def opened_download(
    path: Path, out: Path, assignment: Assignment, canvas_ids: Collection[str] = ()
) -> Iterator[Download]:
    """Give the class in a zip or a folder. The output folder is no part of it, even if it lies inside."""
    with ExitStack() as stack:
        finder = _Finder(assignment, canvas_ids, stack)
        try:
            nodes = _top_level(path, out, stack)
            download = finder.find_class(nodes) or folders.read(nodes, assignment.main_file)
        except archive.Refused as error:
            raise LabError(f"{path}: {error}") from error
        except archive.UNREADABLE as error:
            reason = getattr(error, "strerror", None) or "this is not a folder or a whole zip"
            raise LabError(f"{getattr(error, 'filename', None) or path}: {reason}") from error
        if download.site is None and not finder.has_work(download, 1):
            if any(proper_name(node.name, assignment) for node in nodes):
                raise LabError(
                    f"{path}: this is one submission, not a class. Use `kmeans-lab grade`, or to add it to a class, "
                    "name it after the student and give the folder that holds it."
                )
            raise LabError(f"{path}: found no student with a {assignment.main_file} or a zip here")
        if not download.uploads:
            raise LabError(f"{path}: found no student here")
        yield download


def _top_level(path: Path, out: Path, stack: ExitStack) -> list[Node]:
    if path.is_dir():
        return archive.folder_nodes(path.resolve(), without=out.resolve())
    opened = stack.enter_context(zipfile.ZipFile(path))
    _require_ordinary(opened)
    nodes = archive.zip_nodes(opened)
    if len(nodes) == 1 and nodes[0].children and nodes[0].name == path.stem:
        return nodes[0].children()
    return nodes


def _require_ordinary(opened: zipfile.ZipFile) -> None:
    # If either of these were found later, file by file, it would count against the students.
    for info in opened.infolist():
        if info.flag_bits & archive.PASSWORD_FLAG or info.compress_type not in archive.ZIP_COMPRESSIONS:
            raise LabError("The download has a password or unusual compression. Unzip it and name the folder.")


def _inside(container: Node, stack: ExitStack, check_zip: archive.ZipCheck | None = None) -> list[Node]:
    """Return the top level of a folder or an archive, or nothing if it cannot be read."""
    with suppress(archive.Refused, OSError):
        if container.children:
            return container.children()
        if container.file:
            return stack.enter_context(archive.opened(container.file, archive.Allowance(), check_zip))
    return []


@dataclass(frozen=True)
class _Finder:
    assignment: Assignment
    canvas_ids: Collection[str]
    stack: ExitStack

    def find_class(self, nodes: list[Node], depth: int = 0) -> Download | None:
        """Look for a site's layout, or at least two students, here or in the one folder or archive that wraps them."""
        if download := self._from_site(nodes):
            return download
        main_file = self.assignment.main_file
        download = folders.read(nodes, main_file)
        loose = (PurePosixPath(node.name) for node in nodes if node.file and not folders.EMAIL_FIRST.match(node.name))
        if sum(likely_name(path, self.assignment) == main_file for path in loose) > 1 and not depth:
            raise unrecognised(f"several versions of {main_file} lie loose in it, and their names do not say whose")
        containers = list(filter(is_container, nodes))
        if self.has_work(download, 2):
            for node in containers:
                self._refuse_inner_class(node)
            return download
        if len(download.uploads) != 1 or not containers or depth == MAX_WRAPPERS:
            return None
        inner = self.find_class(_inside(containers[0], self.stack, _require_ordinary), depth + 1)
        beside = strays(node for node in nodes if node is not containers[0])
        return inner and replace(inner, strays=beside + inner.strays)

    def has_work(self, download: Download, count: int) -> bool:
        """Return whether at least count uploads hold lab files or an archive."""
        with_work = (upload for upload in download.uploads if holds_work(upload_entries(upload), self.assignment))
        return len(list(islice(with_work, count))) == count

    def _holds_work(self, node: Node) -> bool:
        return holds_work(entries([node]), self.assignment)

    def _from_site(self, nodes: list[Node]) -> Download | None:
        """Read the nodes as the site whose names most of them have. Refuse a mixture."""
        if download := gradescope.read(nodes):
            return download
        followed = [node for node in nodes if node.file or node.children]
        matches = {
            site: [(match, node) for node in followed if (match := name.fullmatch(node.name))]
            for site, name in PATTERNS.items()
        }
        site = max(matches, key=lambda site: len(matches[site]))
        named = matches[site]
        if not named:
            return None
        names = {node.name for _, node in named}
        others = [node for node in nodes if node.name not in names]
        for other_site, found in matches.items():
            for _, node in found:
                if node.name not in names and self._holds_work(node):
                    raise unrecognised(f"it looks like {site.value}, but {node.name} looks like {other_site.value}")

        readers: dict[Site, Callable[[list[tuple[re.Match[str], Node]]], Download | None]] = {
            Site.MOODLE: moodle.read,
            Site.BLACKBOARD: blackboard.read,
            Site.BRIGHTSPACE: brightspace.read,
            Site.CANVAS: partial(canvas.read, known_ids=self.canvas_ids),
        }
        if len(named) >= sum(map(is_container, others)) and (download := readers[site](named)):
            listing = "index.html" if site is Site.BRIGHTSPACE else None
            return replace(download, strays=strays(node for node in others if node.name != listing))
        # A name that a person made up, such as ann_2027_01_lab.zip, fits Canvas's pattern by chance.
        if site is Site.CANVAS and not any(self._holds_work(node) for _, node in named if not is_container(node)):
            return None
        raise unrecognised(f"{named[0][1].name} looks like {site.value}, but the other names do not agree with that")

    def _refuse_inner_class(self, node: Node) -> None:
        """Refuse a supposed student who is really a whole download, such as one section's."""
        with ExitStack() as stack:
            nodes = _inside(node, stack)
            try:
                inner = self._from_site(nodes)
            except (LabError, archive.Refused):
                return  # One student's oddly named files must not stop the class.
            if inner and self.has_work(inner, 2) and len({upload.students for upload in inner.uploads}) > 1:
                raise unrecognised(f"{node.name} is a whole {layout(inner.site)}, and other work lies beside it")
