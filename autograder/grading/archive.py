"""Shows a folder, a zip or a tar file as one kind of tree, within limits and without following a link."""

import bz2
import errno
import gzip
import io
import lzma
import os
import re
import stat
import tarfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple, cast

from autograder.errors import LabError

MEGABYTE = 1024 * 1024
MAX_ENTRIES = 100_000
MAX_FOLDER_DEPTH = 32
MAX_CONTENTS_BYTES = 24 * MEGABYTE
MAX_ARCHIVE_BYTES = 512 * MEGABYTE
TOO_MANY = f"The upload holds more than {MAX_ENTRIES:,} files, or its list of files is larger than 24 MB."

# A browser renames a second lab.tar.gz to "lab.tar (1).gz".
ARCHIVE_SUFFIX = re.compile(r"\.(zip|tgz|tar|tar[^.]*\.(gz|bz2|xz))$", re.IGNORECASE)

# Tools make these folders, and they never hold a student's work. Names that begin with a dot are skipped too.
CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules"}

# zipfile expands bzip2 and LZMA without a bound, whatever size the entry claims.
ZIP_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
PASSWORD_FLAG, UTF8_FLAG = 0x1, 0x800
# A tar file's first bytes say how it is compressed. Its name often does not.
TAR_COMPRESSIONS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b\x08": gzip.open, b"BZh": bz2.open, b"\xfd7z": lzma.open}

MACHINE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EIO)
UNREADABLE = (
    *(OSError, EOFError, ValueError, RuntimeError, OverflowError),
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
)

ZipCheck = Callable[[zipfile.ZipFile], None]


class Refused(Exception):
    """An upload is damaged or past a limit. The message says which, for the student."""


@dataclass(frozen=True)
class Entry:
    """A regular file, on disk or in an archive. Its path is only a name: nothing is ever written there."""

    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]
    age: int = 0  # How many later attempts the student made.

    @classmethod
    def on_disk(cls, file: Path) -> "Entry":
        return cls(PurePosixPath(file.name), file.stat().st_size, lambda: file.open("rb"))

    def read(self, limit: int) -> bytes:
        if self.size > limit:
            raise Refused(f"{self.path} is larger than {limit / MEGABYTE:g} MB.")
        with _refusing(self.path), self.open() as file:
            return file.read(self.size)

    def blocks(self, allowance: "Allowance") -> Iterator[bytes]:
        """Read a file that may be too large to hold in memory."""
        allowance.spend(self.size)
        with _refusing(self.path), self.open() as file:
            while block := file.read(MEGABYTE):
                yield block


@dataclass(frozen=True)
class Node:
    """A file or a folder. With neither a file nor children, it is something that is not followed, such as a link."""

    name: str
    file: Entry | None = None
    children: Callable[[], list["Node"]] | None = None


@dataclass
class Allowance:
    """The bytes that the archives of one upload may take together. A tar file counts at its unpacked size."""

    used: int = 0

    def spend(self, size: int) -> None:
        self.used += size
        if self.used > MAX_ARCHIVE_BYTES:
            raise Refused(f"The archives come to more than {MAX_ARCHIVE_BYTES // MEGABYTE} MB.")


def is_archive(name: str) -> bool:
    return ARCHIVE_SUFFIX.search(name) is not None


def walk(nodes: Iterable[Node], parents: tuple[str, ...] = ()) -> Iterator[Entry]:
    """Yield every file among these nodes and below them, named by its path from here."""
    if len(parents) > MAX_FOLDER_DEPTH:
        raise Refused(f"Folders are nested more than {MAX_FOLDER_DEPTH} deep.")
    for node in nodes:
        # Some Windows tools write lab\main.py in a zip, and other tools unpack that as one long name.
        names = list(filter(None, node.name.split("\\")))
        if node.file and not any(map(_is_clutter, names)):
            yield replace(node.file, path=PurePosixPath(*parents, *names))
        elif node.children:
            try:
                with _refusing(node.name):
                    children = node.children()
            except Refused:  # It is listed among the files, and must not cost the others their credit.
                yield Entry(PurePosixPath(*parents, *names, "(this folder cannot be read)"), 0, io.BytesIO)
            else:
                yield from walk(children, (*parents, *names))


def folder_nodes(folder: Path, without: Path | None = None) -> list[Node]:
    nodes = []
    for item in sorted(os.scandir(folder), key=lambda item: item.name):
        path = Path(item)
        if _is_clutter(item.name) or path == without:
            continue
        if item.is_dir(follow_symlinks=False):
            nodes.append(Node(item.name, children=partial(folder_nodes, path, without)))
        else:
            nodes.append(Node(item.name, Entry.on_disk(path) if item.is_file(follow_symlinks=False) else None))
    return nodes


def zip_nodes(opened: zipfile.ZipFile) -> list[Node]:
    members = []
    for info in opened.infolist():
        name = info.filename
        if not info.flag_bits & UTF8_FLAG:  # macOS writes UTF-8 without saying so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        is_folder = name.endswith(("/", "\\"))
        is_file = not is_folder and not stat.S_ISLNK(info.external_attr >> 16)
        members.append(_Member(_parts(name), is_folder, is_file, info.file_size, partial(_open_in_zip, opened, info)))
    return _member_nodes(members)


@contextmanager
def opened(entry: Entry, allowance: Allowance, check_zip: ZipCheck | None = None) -> Iterator[list[Node]]:
    """Open a student's zip or tar file and give its top level, or raise Refused."""
    with ExitStack() as stack:
        with _refusing(entry.path):
            file = stack.enter_context(entry.open())
            if entry.path.suffix.lower() == ".zip":
                allowance.spend(entry.size)
                nodes = _open_zip(file, check_zip, stack)
            else:
                nodes = _open_tar(file, allowance, stack)
        yield nodes


def _open_zip(file: IO[bytes], check_zip: ZipCheck | None, stack: ExitStack) -> list[Node]:
    if isinstance(file, (zipfile.ZipExtFile, tarfile.ExFileObject)):  # Seeking inside another archive is slow.
        file = _temporary_copy(file, Allowance(), stack)
    with _contents_limit(file) as limited:
        opened = stack.enter_context(zipfile.ZipFile(limited))
    if len(opened.infolist()) > MAX_ENTRIES:
        raise Refused(TOO_MANY)
    if check_zip:
        check_zip(opened)
    return zip_nodes(opened)


def _open_tar(file: IO[bytes], allowance: Allowance, stack: ExitStack) -> list[Node]:
    decompress = TAR_COMPRESSIONS.get(file.read(3))
    file.seek(0)
    plain = _temporary_copy(stack.enter_context(decompress(file)) if decompress else file, allowance, stack)
    with _contents_limit(plain) as limited:
        tar = stack.enter_context(tarfile.TarFile(fileobj=limited, encoding="utf-8", errors="replace"))
        infos = tar.getmembers()
    extract = cast(Callable[[tarfile.TarInfo], IO[bytes]], tar.extractfile)
    return _member_nodes(
        _Member(_parts(info.name), info.isdir(), info.isreg(), info.size, partial(extract, info)) for info in infos
    )


def _temporary_copy(file: IO[bytes], allowance: Allowance, stack: ExitStack) -> IO[bytes]:
    copy = stack.enter_context(TemporaryFile())  # noqa: SIM115 (the stack closes it)
    while block := file.read(MEGABYTE):
        allowance.spend(len(block))
        copy.write(block)
    copy.seek(0)
    return copy


class _LimitedReader(io.BufferedReader):
    bytes_left: float = MAX_CONTENTS_BYTES

    def read(self, size: int | None = -1) -> bytes:
        self.bytes_left -= max(size or 0, 0)
        if self.bytes_left < 0:
            raise Refused(TOO_MANY)
        return super().read(size)


@contextmanager
def _contents_limit(file: IO[bytes]) -> Iterator[_LimitedReader]:
    """Limit what is read inside the block, because zipfile and tarfile keep a whole list of files in memory."""
    reader = _LimitedReader(io.FileIO(file.fileno(), closefd=False))
    yield reader
    reader.bytes_left = float("inf")


class _Member(NamedTuple):
    parts: list[str]
    is_folder: bool
    is_file: bool
    size: int
    open: Callable[[], IO[bytes]]


def _parts(name: str) -> list[str]:
    """Split a member's path. An absolute path gets an empty first part."""
    first, *rest = name.replace("\\", "/").split("/", 4 * MAX_FOLDER_DEPTH)
    return [first] * (first != ".") + [part for part in rest if part not in ("", ".")]


def _member_nodes(members: Iterable[_Member], depth: int = 0) -> list[Node]:
    nodes, folders = [], defaultdict(list)
    for member in members:
        if len(member.parts) == depth:
            continue
        name = member.parts[depth]
        if name in ("", ".."):
            nodes.append(Node("/".join(member.parts)))
        elif _is_clutter(name):
            continue
        elif member.is_folder or len(member.parts) > depth + 1:
            folders[name].append(member)
        else:
            nodes.append(Node(name, Entry(PurePosixPath(name), member.size, member.open) if member.is_file else None))
    nodes += [Node(name, children=partial(_member_nodes, inside, depth + 1)) for name, inside in folders.items()]
    return sorted(nodes, key=lambda node: node.name)


def _is_clutter(name: str) -> bool:
    # Moodle requires two names, so a student who has only one is often enrolled as ". Name".
    return name in CLUTTER or (name.startswith(".") and not name.startswith(". "))


def _open_in_zip(opened: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.compress_type not in ZIP_COMPRESSIONS:
        raise Refused(f"{info.filename} is compressed in an unusual way. Make an ordinary zip.")
    return opened.open(info)


@contextmanager
def _refusing(name: object) -> Iterator[None]:
    try:
        yield
    except UNREADABLE as error:
        if isinstance(error, OSError) and error.errno in MACHINE_ERRORS:
            raise LabError(f"{name} cannot be read, through no fault of the student: {error.strerror}") from error
        raise Refused(f"{name} cannot be read: it is damaged, locked or has a password.") from error
