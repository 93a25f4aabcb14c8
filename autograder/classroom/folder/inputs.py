"""The inputs that the folder remembers. Each counts until it is replaced, or until --forget names it."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from autograder import config as settings
from autograder import paths
from autograder.classroom import table
from autograder.classroom.downloads.nodes import holds_work, upload_entries
from autograder.classroom.downloads.records import Download
from autograder.classroom.folder.output import EARLIER_MARKS, OutputFolder, write
from autograder.classroom.folder.state import Attempt, KeptDownload, KeptFile
from autograder.classroom.students import first_few, layout
from autograder.classroom.totals.grades import counted
from autograder.config import Config
from autograder.errors import LabError
from autograder.harness.assignment import Assignment

KITS_SETTINGS = paths.PACKAGE / "lab.toml"


class Inputs:
    """Changes the folder's state in memory. A run saves that only once it has found all the inputs sound."""

    def __init__(self, folder: OutputFolder) -> None:
        self._folder, self._state = folder, folder.state
        self.notes: list[str] = []
        self._edited: dict[Path, str] = {}  # For each edited marks file, the hash of its last version.

    def follow_move(self, given: Sequence[Path]) -> None:
        """If the folder has moved, take the inputs that have moved with it. given has the paths in this command."""
        state, here, named = self._state, self._folder.path.resolve(), set(map(_full, given))

        def beside(path: str) -> str:
            if not path or state.location == str(here) or Path(path).drive != Path(state.location).drive:
                return path
            found = (here / os.path.relpath(path, state.location)).resolve()
            return str(found) if found.exists() else path

        def moved(path: str, last_hash: str) -> str:
            if (other := beside(path)) == path or path in named:
                return path
            if other in named or _hash(other) == (_hash(path) if Path(path).exists() else last_hash):
                return other
            raise LabError(
                f"{self._folder.path} has moved. Its class uses {path}, and {other} differs from that. "
                "Give the one that should count to --adjust, --roster or --config, or move the other away."
            )

        for download in state.downloads:  # A download is never read again, so its path is only a name.
            download.path = download.path if Path(download.path).exists() else beside(download.path)
        for file in filter(None, [state.class_list, *state.marks_files]):
            file.path = moved(file.path, file.copy)
        state.settings, state.location = moved(state.settings, state.settings_hash), str(here)

    def _kept(self) -> list[KeptDownload | KeptFile]:
        return [*self._state.downloads, *filter(None, [self._state.class_list]), *self._state.marks_files]

    @property
    def paths(self) -> list[Path]:
        """The inputs that still exist, which student code must not read."""
        return [path for path in dict.fromkeys(Path(each.path) for each in self._kept()) if path.exists()]

    def forget(self, given: Path) -> None:
        """Take out the input at this path, or else the only one that has this name."""
        state = self._state
        known = list(dict.fromkeys(filter(None, [*(each.path for each in self._kept()), state.settings])))
        found = [path for path in known if path == _full(given)] or [p for p in known if Path(p).name == str(given)]
        if len(found) != 1:
            held = "; ".join(map(_short, known)) or "nothing"
            raise LabError(f"--forget {given} does not name exactly one input of this class, which has: {held}")
        [path] = found
        state.downloads = [each for each in state.downloads if each.path != path]
        state.marks_files = [each for each in state.marks_files if each.path != path]
        state.class_list = None if state.class_list and state.class_list.path == path else state.class_list
        state.settings = "" if state.settings == path else state.settings
        left = {attempt.key for download in state.downloads for attempt in download.attempts}
        # The times that staff gave are kept, so that Timing can tell that one belongs to a forgotten attempt.
        for history in state.histories.values():
            for key in history.worksheet_times.keys() - left:
                del history.worksheet_times[key]
        self.notes.append(f"{_short(path)} no longer counts.")

    def config(self, given: Path | None) -> Config:
        remembered = Path(_short(self._state.settings)) if self._state.settings else None
        if not given and remembered and not remembered.exists():
            raise LabError(
                f"The class's settings were in {remembered}, which has gone. Give its new place to --config."
            )
        config = settings.choose(given or remembered)
        self._state.settings = "" if config.path.resolve() == KITS_SETTINGS else _full(config.path)
        self._state.settings_hash = _hash(str(config.path))
        return config

    def class_list(self, given: Path | None) -> Path | None:
        kept = self._state.class_list
        if path := given or (Path(kept.path) if kept and Path(kept.path).exists() else None):
            self._state.class_list = self._remember(path)
        return self._readable(self._state.class_list) if self._state.class_list else None

    def marks_files(self, given: Sequence[Path]) -> list[Path]:
        known = {file.path: file for file in self._state.marks_files}
        new = {_full(path): self._remember(path) for path in given if _full(path) not in known}
        present = [self._remember(Path(path)) for path in known if Path(path).exists()] + list(new.values())
        # A file that has only been renamed is known by its content.
        gone = [file for path, file in known.items() if not Path(path).exists()]
        gone = [file for file in gone if file.copy not in {other.copy for other in present}]
        if gone and (
            others := [file for file in new.values() if file.copy not in {old.copy for old in known.values()}]
        ):
            old = _short(gone[0].path)
            raise LabError(
                f"The marks file {old} has gone, and {_short(others[0].path)} may be a later version of it. "
                f"If so, add --forget {old}. If not, put it back: {self._readable(gone[0])} is a copy."
            )
        self._edited = {
            Path(file.path): known[file.path].copy for file in present if known.get(file.path, file).copy != file.copy
        }
        files = {file.path: file for file in (*present, *gone)}
        self._state.marks_files = [files[path] for path in (*known, *new) if path in files]
        return list(map(self._readable, self._state.marks_files))

    def keep_earlier_marks(self) -> Iterator[str]:
        """Keep the last version of each marks file that has changed, since it may be another marker's. Say where."""
        for path, hash in self._edited.items():
            copy = self._folder.path / EARLIER_MARKS / f"{path.stem}-{hash[:8]}{path.suffix}"
            write(copy, self._folder.store.path(hash).read_bytes())
            yield (
                f"{_short(str(path))} has changed, and only what it says now counts. "
                f"If it was overwritten by mistake, get its earlier marks back with --adjust {copy}"
            )

    def _remember(self, path: Path) -> KeptFile:
        return KeptFile(_full(path), self._folder.store.add([table.read_bytes(path)]))

    def _readable(self, file: KeptFile) -> Path:
        """Return the file or, if it has been deleted, the folder's copy under the same name."""
        if Path(file.path).exists():
            return Path(_short(file.path))
        copy = self._folder.scratch / file.copy[:8] / Path(file.path).name
        write(copy, self._folder.store.path(file.copy).read_bytes())
        return copy

    def add_download(self, path: Path, download: Download, assignment: Assignment) -> None:
        downloads, store = self._state.downloads, self._folder.store
        arrival = 1 + max((attempt.arrival for each in downloads for attempt in each.attempts), default=0)
        attempts = []
        for upload in download.uploads:
            files = store.add_upload(upload_entries(upload), assignment)
            facts = (upload.time, upload.order, upload.feedback_name, tuple(flag.name for flag in upload.flags))
            has_work = holds_work(store.entries(files), assignment)
            attempts.append(Attempt(download.site, upload.students, files, has_work, arrival, *facts))

        # A download that is given again must not bring back work that has since been replaced. So its attempts keep
        # the arrival that they had then, and so does any attempt that is already its student's newest.
        same_name = [each for each in downloads if each.path == _full(path)][-1:]
        equal = [each for each in downloads if _arrivals(each.attempts).keys() == _arrivals(attempts).keys()]
        everything = sorted((attempt for each in downloads for attempt in each.attempts), key=lambda each: each.arrival)
        newest = list({attempt.students[0].key: attempt for attempt in everything}.values())
        kept = _arrivals(newest) | _arrivals([attempt for each in same_name or equal for attempt in each.attempts])
        replaced = _arrivals(everything).keys() - kept.keys()
        if back := [each.students[0].name for each in attempts if _key(each) in replaced and not each.order]:
            self.notes.append(f"{path} takes these students back to work that they had replaced: {first_few(back)}.")
        title = self._state.last_run.title
        if title and title != assignment.title and not equal:
            raise LabError(
                f'{self._folder.path} holds the class of "{title}", and this run is for "{assignment.title}". '
                "Give another lab its own --out. If the lab has only been renamed, run once without a download first."
            )
        attempts = [msgspec.structs.replace(each, arrival=kept.get(_key(each), arrival)) for each in attempts]
        record = KeptDownload(_full(path), attempts, download.strays)
        if same_name and same_name[0] in equal:
            downloads[max(place for place, each in enumerate(downloads) if each is same_name[0])] = record
        else:
            downloads.append(record)

    @property
    def sources(self) -> str:
        """Such as "2 Canvas downloads and a folder of submissions"."""
        kinds = Counter(layout(download.attempts[0].site) for download in self._state.downloads)
        return (
            " and ".join(f"a {kind}" if n == 1 else f"{n} {_plural(kind)}" for kind, n in kinds.items())
            or "no download"
        )

    def described(self) -> Iterator[str]:
        """Say what the run is using."""
        state = self._state
        yield f"The class in {self._folder.path} is made from:"
        for download in state.downloads:
            students = {student.key for attempt in download.attempts for student in attempt.students}
            kind = layout(download.attempts[0].site)
            yield f"  Download:    {_short(download.path)}, a {kind} with {counted(len(students), 'student')}"
        yield f"  Settings:    {_short(state.settings) if state.settings else 'the default ones'}"
        yield f"  Class list:  {_described(state.class_list) if state.class_list else 'none'}"
        yield from (f"  Marks:       {line}" for line in list(map(_described, state.marks_files)) or ["none"])


def _key(attempt: Attempt) -> tuple[str, str]:
    return attempt.students[0].key, attempt.id


def _arrivals(attempts: Sequence[Attempt]) -> dict[tuple[str, str], int]:
    return {_key(attempt): attempt.arrival for attempt in attempts}


def _plural(kind: str) -> str:
    return kind.replace("folder", "folders") if kind.startswith("folder") else f"{kind}s"


def _described(file: KeptFile) -> str:
    gone = ", which has gone. The folder's copy of it counts until --forget names it"
    return _short(file.path) + gone * (not Path(file.path).exists())


def _hash(path: str) -> str:
    return hashlib.sha256(table.read_bytes(Path(path))).hexdigest()


def _full(path: Path) -> str:
    return str(path.resolve())


def _short(path: str) -> str:
    """Shorten a full path if it is under the current folder."""
    return str(Path(path).relative_to(Path.cwd())) if Path(path).is_relative_to(Path.cwd()) else path
