"""Finds the five handed-in files among whatever a student really sent."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from autograder import paths
from autograder.errors import LabError
from autograder.grading import archive
from autograder.grading.archive import MEGABYTE, Entry, Refused
from autograder.harness.contract import HANDED_IN
from autograder.harness.result import Finding
from autograder.harness.submission import Submission

MAX_BYTES = {".py": MEGABYTE // 4, ".txt": MEGABYTE // 4, ".pdf": 16 * MEGABYTE}
MAX_ZIP_BYTES = 512 * MEGABYTE
MAX_ZIP_DEPTH = 3
MAX_ZIPS = 20
MAX_VERSIONS = 20

# What browsers, editors and file managers make of a name: "Cluster (1).py", "cluster - Copy.py.txt".
NAME = re.compile(
    r"(?:copy of )?(?P<stem>cluster|recolou?r|elbow|honou?r[ _-]?code)"
    r"(?:[ _-]*(?:\(\d+\)|\d|copy))*(?P<suffix>\.py|\.pdf|\.txt)(?:\.py|\.pdf|\.txt)?"
)


def read_submission(path: Path) -> Submission:
    """Read a folder, a zip, or a lone cluster.py."""
    if path.is_dir():
        return gather(archive.folder_entries(path))
    if not path.is_file():
        raise LabError(f"{path}: there is no such file or folder")
    entry = Entry.on_disk(path)
    if path.suffix.lower() == ".zip" or proper_name(path.name):
        return gather([entry])
    if path.suffix.lower() == ".py":
        return gather([replace(entry, path=PurePosixPath("cluster.py"))])
    raise LabError(f"{path}: a submission is a folder, a .zip or a .py file")


def proper_name(name: str) -> str | None:
    """The handed-in file that a name stands for, if any."""
    match = NAME.fullmatch(name.lower())
    if not match:
        return None
    proper = re.sub(r"[ _-]", "", match["stem"]).replace("our", "or") + match["suffix"]
    return proper if proper in HANDED_IN else None


def gather(entries: Iterable[Entry]) -> Submission:
    """Pick one student's files from these entries and the zips among them. Never raises for bad input."""
    search = _Search()
    try:
        search.add(entries)
    except Refused as error:
        return refused(str(error))
    if search.bad_zips and not search.versions:
        return refused(search.bad_zips[0])

    files, problems, notes = {}, {}, [_refusal(reason) for reason in search.bad_zips[:1]]
    for name, versions in search.versions.items():
        best = min(version.rank for version in versions)
        chosen = {version.content: version for version in versions if version.rank == best}
        version = next(iter(chosen.values()))
        if len(chosen) > 1:
            places = " and ".join(str(version.path) for version in chosen.values())
            detail = f"There are different versions of {name}: {places}."
            problems[name] = Finding("ambiguous-files", detail, "Hand in only the one that should be graded.")
        elif version.refusal:
            problems[name] = _refusal(version.refusal)
        else:
            files[name] = version.data
            if others := [v.path for v in versions if v.content != version.content and not v.untouched]:
                notes.append(Finding("chosen-file", f"{version.path} was graded, and {others[0]} was not."))
    return Submission(files, problems, tuple(notes))


def refused(reason: str) -> Submission:
    """A submission of which nothing can be used."""
    return Submission({}, dict.fromkeys(HANDED_IN, _refusal(reason)))


def _refusal(reason: str) -> Finding:
    return Finding("refused-upload", reason, "Hand in the zip that `python check.py --zip` writes.")


@dataclass(frozen=True)
class _Version:
    name: str
    path: PurePosixPath
    data: bytes
    refusal: str = ""

    @property
    def content(self) -> bytes:
        return _plain(self.data)

    @property
    def untouched(self) -> bool:
        skeleton = paths.STUDENT / self.name
        return skeleton.exists() and self.content == _plain(skeleton.read_bytes())

    @property
    def rank(self) -> tuple[bool, bool, int]:
        """Lower is better: worked on, then properly named, then nearer the top."""
        return self.untouched, self.path.name != self.name, len(self.path.parts)


def _plain(data: bytes) -> bytes:
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").strip()


@dataclass
class _Search:
    """The limits count over the whole upload, so that nesting cannot multiply them."""

    versions: dict[str, list[_Version]] = field(default_factory=lambda: defaultdict(list))
    bad_zips: list[str] = field(default_factory=list)
    entries: int = 0
    zips: int = 0
    zip_bytes: int = 0

    def add(self, entries: Iterable[Entry], inside: tuple[PurePosixPath, ...] = ()) -> None:
        for entry in self._counted(entries):
            path = PurePosixPath(*inside, entry.path)
            if name := proper_name(entry.path.name):
                self._add_version(name, replace(entry, path=path))
            elif entry.path.suffix.lower() == ".zip":
                self._add_zip(entry, inside)

    def _counted(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            self.entries += 1
            if self.entries > archive.MAX_ENTRIES:
                raise Refused(archive.TOO_MANY)
            yield entry

    def _add_version(self, name: str, entry: Entry) -> None:
        if len(self.versions[name]) == MAX_VERSIONS:
            raise Refused(f"The upload holds more than {MAX_VERSIONS} versions of {name}.")
        try:
            version = _Version(name, entry.path, entry.read(MAX_BYTES[Path(name).suffix]))
        except Refused as error:
            version = _Version(name, entry.path, b"", str(error))
        self.versions[name].append(version)

    def _add_zip(self, entry: Entry, inside: tuple[PurePosixPath, ...]) -> None:
        self.zips += 1
        if self.zips > MAX_ZIPS:
            raise Refused(f"The upload holds more than {MAX_ZIPS} zips.")
        try:
            self.zip_bytes += entry.size
            if len(inside) == MAX_ZIP_DEPTH:
                raise Refused(f"Zips are nested more than {MAX_ZIP_DEPTH} deep.")
            if self.zip_bytes > MAX_ZIP_BYTES:
                raise Refused(f"The zips come to more than {MAX_ZIP_BYTES // MEGABYTE} MB.")
            with archive.opened_zip(entry) as opened:
                self.add(archive.zip_entries(opened), (*inside, entry.path))
        except Refused as error:
            # A bad zip beside good files must not cost those their credit.
            self.bad_zips.append(str(error))
