"""Lists the files in a folder or a zip, within limits, without unpacking anything or following a link."""

import io
import os
import shutil
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO

MEGABYTE = 1024 * 1024
MAX_ENTRIES = 100_000
MAX_FOLDER_DEPTH = 32
TOO_MANY = f"The upload holds more than {MAX_ENTRIES:,} files."

# Folders that tools make, which never hold a student's work. So are those whose names begin with a dot.
CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules"}

# zipfile expands bzip2 and LZMA without a bound, whatever size the entry claims.
COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
PASSWORD_FLAG, UTF8_FLAG = 0x1, 0x800

UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


class Refused(Exception):
    """An upload is damaged or past a limit. The message says which, for the student."""


@dataclass(frozen=True)
class Entry:
    """A regular file, on disk or in a zip. Its path is only a name: nothing is ever written there."""

    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]

    @classmethod
    def on_disk(cls, file: Path, name: PurePosixPath | None = None) -> "Entry":
        return cls(name or PurePosixPath(file.name), file.stat().st_size, lambda: file.open("rb"))

    @classmethod
    def in_zip(cls, archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: PurePosixPath) -> "Entry":
        return cls(name, info.file_size, partial(_open_member, archive, info))

    def read(self, limit: int) -> bytes:
        if self.size > limit:
            raise Refused(f"{self.path} is larger than {limit / MEGABYTE:g} MB.")
        with _refusing(self.path), self.open() as file:
            return file.read(self.size)


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER  # So is "..".


def folder_entries(folder: Path, below: tuple[str, ...] = ()) -> Iterator[Entry]:
    """The files under a folder, named relative to it."""
    if len(below) > MAX_FOLDER_DEPTH:
        raise Refused(f"Folders are nested more than {MAX_FOLDER_DEPTH} deep.")
    with _refusing(folder.name):
        for item in sorted(os.scandir(folder), key=lambda item: item.name):
            if is_clutter(item.name):
                continue
            if item.is_dir(follow_symlinks=False):
                yield from folder_entries(Path(item), (*below, item.name))
            elif item.is_file(follow_symlinks=False):
                # Some Windows tools write lab\cluster.py in a zip, and others unpack that as one long name.
                names = list(filter(None, item.name.split("\\")))
                if not any(map(is_clutter, names)):
                    yield Entry.on_disk(Path(item), PurePosixPath(*below, *names))


def zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    """The files in an open zip. Links, and paths that lead out of it, are left out."""
    return member_entries(archive, archive.infolist())


def member_entries(archive: zipfile.ZipFile, members: Iterable[zipfile.ZipInfo], depth: int = 0) -> Iterator[Entry]:
    """The files among these members, named without their first few folders."""
    for info in members:
        parts = member_parts(info)[depth:]
        if parts and is_regular(info) and not any(map(is_clutter, parts)):
            yield Entry.in_zip(archive, info, PurePosixPath(*parts))


def member_parts(info: zipfile.ZipInfo) -> tuple[str, ...]:
    """The names along a member's path. An absolute path begins with "..", as it leads outside too."""
    name = info.filename.replace("\\", "/")
    if not info.flag_bits & UTF8_FLAG:  # macOS writes UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(f"..{name}" if name.startswith("/") else name).parts


def is_folder(info: zipfile.ZipInfo) -> bool:
    return info.filename.endswith(("/", "\\"))


def is_regular(info: zipfile.ZipInfo) -> bool:
    return not is_folder(info) and not stat.S_ISLNK(info.external_attr >> 16)


@contextmanager
def opened_zip(entry: Entry) -> Iterator[zipfile.ZipFile]:
    """Open one submission's zip, or raise Refused."""
    with _refusing(entry.path), entry.open() as file, TemporaryFile() as copy:
        source = file
        if isinstance(file, zipfile.ZipExtFile):  # Each seek in a zip's member would expand it again.
            shutil.copyfileobj(file, source := copy)
            copy.flush()
        with zipfile.ZipFile(_ShortReads(io.FileIO(source.fileno(), closefd=False))) as archive:
            if len(archive.infolist()) > MAX_ENTRIES:
                raise Refused(TOO_MANY)
            yield archive


class _ShortReads(io.BufferedReader):
    """Refuses a zip by the size of its table of contents, which zipfile reads at one go and then expands."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > 24 * MEGABYTE:
            raise Refused(TOO_MANY)
        return super().read(size)


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.compress_type not in COMPRESSIONS:
        raise Refused(f"{info.filename} is compressed in an unusual way. Make an ordinary zip.")
    return archive.open(info)


@contextmanager
def _refusing(name: object) -> Iterator[None]:
    try:
        yield
    except UNREADABLE as error:
        raise Refused(f"{name} cannot be read: it is damaged, locked or has a password.") from error
