"""Keeps the files of every attempt, each under the hash of its content, so that the download may be deleted."""

import hashlib
import io
import itertools
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

import msgspec

from autograder.errors import LabError
from autograder.grading import archive, intake
from autograder.grading.archive import Entry, Refused
from autograder.harness.assignment import Assignment


class _File(msgspec.Struct, frozen=True, array_like=True):
    path: bytes  # A name on disk need not be valid text.
    size: int
    age: int
    content: str = ""  # Its hash. Of a file that cannot be the lab's, only the name is kept.
    refusal: str = ""  # Why it could not be read.


class _Listing(msgspec.Struct, frozen=True):
    files: list[_File]
    refusal: str = ""  # Why the list ends early.


class FileStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def add(self, blocks: Iterable[bytes]) -> str:
        """Store some bytes, and return their hash."""
        self._folder.mkdir(parents=True, exist_ok=True)
        digest, draft = hashlib.sha256(), self._folder / "draft"
        with draft.open("wb") as file:
            for block in blocks:
                digest.update(block)
                file.write(block)
        draft.replace(self._folder / digest.hexdigest())
        return digest.hexdigest()

    def path(self, hash: str) -> Path:
        if not (path := self._folder / hash).is_file():
            raise LabError(f"{path} has gone. Give the download that it came from again, or --forget that download.")
        return path

    def add_upload(self, entries: Iterable[Entry], assignment: Assignment) -> str:
        """Store an upload so that it reads the same later, with whatever is wrong with it. Return its hash."""
        files, refusal = [], ""
        for_archives, for_others = archive.Allowance(), archive.Allowance()
        try:
            for entry in itertools.islice(entries, archive.MAX_ENTRIES + 1):
                file = _File(str(entry.path).encode(errors="surrogatepass"), entry.size, entry.age)
                if archive.is_archive(entry.path.name):
                    file = self._with_content(file, entry.blocks(for_archives))
                elif intake.likely_name(entry.path, assignment) and entry.size <= intake.MAX_OTHER_BYTES:
                    file = self._with_content(file, entry.blocks(for_others))
                files.append(file)
        except Refused as error:
            refusal = str(error)
        return self.add([msgspec.msgpack.encode(_Listing(files, refusal))])

    def _with_content(self, file: _File, blocks: Iterable[bytes]) -> _File:
        try:
            return msgspec.structs.replace(file, content=self.add(blocks))
        except Refused as error:
            return msgspec.structs.replace(file, refusal=str(error))

    def entries(self, upload: str) -> Iterator[Entry]:
        listing = self._listing(upload)
        for file in listing.files:
            name = PurePosixPath(file.path.decode(errors="surrogatepass"))
            yield Entry(name, file.size, partial(self._open, file), file.age)
        if listing.refusal:
            raise Refused(listing.refusal)

    def _open(self, file: _File) -> IO[bytes]:
        if file.refusal:
            raise Refused(file.refusal)
        if not file.content and file.size:
            name = file.path.decode(errors="replace")
            raise LabError(f"{name} was not one of the lab's files when its download was given. Give that again.")
        return self.path(file.content).open("rb") if file.content else io.BytesIO()

    def _listing(self, upload: str) -> _Listing:
        return msgspec.msgpack.decode(self.path(upload).read_bytes(), type=_Listing)

    def keep_only(self, uploads: set[str], others: set[str]) -> None:
        """Delete all but these uploads and these other files."""
        needed = uploads | others | {file.content for upload in uploads for file in self._listing(upload).files}
        for path in self._folder.glob("*"):
            if path.name not in needed:
                path.unlink()
