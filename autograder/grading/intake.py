"""Finds the handed-in files among whatever a student really sent."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path, PurePosixPath

from autograder.errors import LabError
from autograder.grading import archive
from autograder.grading.archive import MEGABYTE, Entry, Refused
from autograder.harness.assignment import Assignment
from autograder.harness.diagnoses import MISSING_FILE
from autograder.harness.failure import Diagnosis
from autograder.harness.result import Finding, Flag
from autograder.harness.submission import Submission

MAX_BYTES = {".py": MEGABYTE // 4, ".txt": MEGABYTE // 4}
MAX_OTHER_BYTES = 16 * MEGABYTE
MAX_ARCHIVE_DEPTH = 3
MAX_ARCHIVES = 20
MAX_VERSIONS = 20
MAX_LISTED = 10  # In a message to the student.
MAX_LISTED_FOR_STAFF = 1_000

REFUSED = Diagnosis(
    "refused-upload",
    "The upload was refused",
    MISSING_FILE.hint,
    Flag("upload refused", "A file was damaged or past a limit, and earned nothing. Ask for another."),
)
AMBIGUOUS = Diagnosis(
    "ambiguous-files",
    "Different versions of one file",
    "Hand in only the one that should be graded.",
    Flag("ambiguous files", "There are different versions of one file, so none was graded. Ask which is meant."),
)
CHOSEN = Diagnosis(
    "chosen-file",
    "Several versions of a file",
    flag=Flag("several versions of a file", "The likeliest one was graded."),
)
NO_LAB_FILES = Diagnosis(
    "no-lab-files",
    "None of the lab's files",
    MISSING_FILE.hint,
    Flag("no lab files", "The score is 0 because none of the lab's files was found."),
)

# Browsers, editors and file managers make names such as "Work (1).py" and "work - Copy.py".
COPY = r"(?:copy of )?{}(?:[ _-]*(?:\(\d+\)|\d|copy))*"
TEST_FILE = re.compile(r"^tests?_|_tests?$")
NOT_THEIR_OWN = ("autograder", "tests")  # These folders hold files that are named after the handed-in ones.

WHY_NOT_GRADED = {
    (".rar", ".7z"): "only zip and tar archives are opened",
    (".ipynb",): "notebooks are not run",
    (".doc", ".docx", ".odt", ".pages", ".pdf", ".rtf", ".html"): "code inside a document cannot be run",
}


def read_submission(path: Path, assignment: Assignment) -> Submission:
    """Read a folder, an archive, or a lone file."""
    if path.is_dir():
        return gather(archive.walk(archive.folder_nodes(path)), assignment)
    if not path.is_file():
        raise LabError(f"{path}: there is no such file or folder")
    entry = Entry.on_disk(path)
    if archive.is_archive(path.name) or proper_name(path.name, assignment):
        return gather([entry], assignment)
    if path.suffix.lower() == ".py":
        return gather([replace(entry, path=PurePosixPath(assignment.main_file))], assignment)
    raise LabError(f"{path}: a submission is a folder, a zip, a tar file or a .py file")


def proper_name(name: str, assignment: Assignment) -> str | None:
    """Return the handed-in file that a name certainly stands for, if any."""
    return _proper_name(name, tuple(assignment.all_files))


@lru_cache(maxsize=1024)  # Most of a class uses the same few names.
def _proper_name(name: str, files: tuple[str, ...]) -> str | None:
    stem, suffix = _split(name, files)
    for file in sorted(files, key=len, reverse=True):  # part2.py is not a second copy of part.py.
        if Path(file).suffix.lower() == suffix and re.fullmatch(COPY.format(_spellings(file)), stem):
            return file
    return None


def likely_name(path: PurePosixPath, assignment: Assignment) -> str | None:
    """Return the handed-in file that a path stands for, even if the student added words, as in "Lab 6 plot.pdf"."""
    if name := proper_name(path.name, assignment):
        return name
    stem, suffix = _split(path.name, assignment.all_files)
    if TEST_FILE.search(stem) or {*NOT_THEIR_OWN, *assignment.given}.intersection(path.parts):
        return None
    same_kind = [file for file in assignment.all_files if Path(file).suffix.lower() == suffix]
    longest_first = "|".join(map(_spellings, sorted(same_kind, key=len, reverse=True)))
    names = {proper_name(found + suffix, assignment) for found in re.findall(longest_first, stem)} - {None}
    return names.pop() if len(names) == 1 else None


def _split(name: str, files: Iterable[str]) -> tuple[str, str]:
    """A name's stem and suffix, in lower case. An editor may have added a second suffix, as in "work.py.txt"."""
    suffixes = {".py", ".pdf", ".txt", *(Path(file).suffix.lower() for file in files)}
    path = PurePosixPath(name.lower())
    if path.suffix in suffixes and (inner := PurePosixPath(path.stem)).suffix in suffixes:
        path = inner
    return path.stem, path.suffix


@cache
def _spellings(file: str) -> str:
    """A pattern for a file's stem, however its words are separated, and in British or American spelling."""
    letters = re.sub(r"[ _-]", "", Path(file).stem.lower()).replace("our", "or")
    return "[ _-]?".join(re.escape(each) if each != "or" else "ou?r" for each in re.findall("or|.", letters))


@dataclass(frozen=True)
class Listed:
    """The names in an upload."""

    paths: list[str]
    more: int  # How many are not listed.
    graded: dict[str, str]  # The proper name of each path that was graded.


def gather(entries: Iterable[Entry], assignment: Assignment) -> Submission:
    return gather_and_list(entries, assignment)[0]


def gather_and_list(
    entries: Iterable[Entry], assignment: Assignment, *, resubmitted: bool = False
) -> tuple[Submission, Listed]:
    """Pick one student's files from these entries and the archives among them. Never raises for bad input.

    The entries of a later attempt must come before those of an earlier one. resubmitted says that they were
    handed in at different times, so that a file which replaces an earlier one needs no note.
    """
    search = _Search(assignment)
    try:
        search.add(entries)
        submission = _choose(search, resubmitted)
    except Refused as error:
        submission = refused(str(error), search.assignment)
    names = [*map(str, search.first_files), *search.bad_archives]
    return submission, Listed(names, search.files - len(search.first_files), search.graded)


def _choose(search: "_Search", resubmitted: bool) -> Submission:
    reasons = list(search.bad_archives.values())[:1]
    if reasons and not search.versions:
        return refused(reasons[0], search.assignment)

    files, problems, notes = {}, {}, [REFUSED.finding(reason) for reason in reasons]
    renamed = {}  # The proper name of each module that the student renamed, by their name for it.
    for name, versions in search.versions.items():
        best = min(version.rank for version in versions)
        chosen = {version.content: version for version in versions if version.rank == best}
        version = next(iter(chosen.values()))
        if len(chosen) > 1:
            places = " and ".join(str(version.path) for version in chosen.values())
            detail = f"There are different versions of {name}: {places}."
            problems[name] = AMBIGUOUS.finding(detail)
        elif version.refusal:
            problems[name] = REFUSED.finding(version.refusal)
        else:
            files[name], search.graded[str(version.path)] = version.data, name
            rivals = [each for each in versions if each.age <= version.age or not resubmitted]
            if others := [v.path for v in rivals if v.content != version.content and not v.untouched]:
                notes.append(CHOSEN.finding(f"{version.path} was graded, and {others[0]} was not."))
            if name.endswith(".py") and version.path.name != name and version.path.stem.isidentifier():
                renamed[version.path.stem] = Path(name).stem
    for old, new in renamed.items():
        files |= {name: _import_as(data, old, new) for name, data in files.items() if name.endswith(".py")}
    if search.assignment.main_file not in search.versions:
        notes.append(_what_was_there(search))
    return Submission(files, problems, tuple(notes))


def refused(reason: str, assignment: Assignment) -> Submission:
    """Return a submission of which nothing can be used."""
    return Submission({}, dict.fromkeys(assignment.all_files, REFUSED.finding(reason)))


def _import_as(code: bytes, old_module: str, new_module: str) -> bytes:
    """Point a student's imports of a module that they renamed at the name under which it is graded."""
    old, new = old_module.encode(), new_module.encode()
    code = re.sub(rb"(?m)^([ \t]*(?:from|import) +)%b(?= +(?:import|as)\b)" % old, rb"\g<1>%b" % new, code)
    return re.sub(rb"(?m)^([ \t]*import +)(%b)\b" % old, rb"\g<1>%b as \2" % new, code)


def _what_was_there(search: "_Search") -> Finding:
    """Name the files of an upload that lacks the main file, and say why each was not graded."""

    def described(path: PurePosixPath) -> str:
        if likely_name(path, search.assignment):
            return str(path)
        reasons = (why for suffixes, why in WHY_NOT_GRADED.items() if path.suffix.lower() in suffixes)
        return f"{path} (not graded: {next(reasons, 'no file of the lab has this name')})"

    more = search.files - MAX_LISTED
    listed = ", ".join(map(described, search.first_files[:MAX_LISTED])) + f", and {more} more" * (more > 0)
    main = search.assignment.main_file
    flag = Flag(f"no {main}", "It may have been handed in under another name.")
    no_main_file = Diagnosis(f"no-{Path(main).stem}-file", f"No {main}", MISSING_FILE.hint, flag)
    detail = f"No {main} was found. The upload holds {listed or 'no files'}."
    return (no_main_file if search.versions else NO_LAB_FILES).finding(detail)


@dataclass(frozen=True)
class _Version:
    name: str
    path: PurePosixPath
    age: int
    renamed: bool  # Whether the student added words to its name.
    untouched: bool = False
    data: bytes = b""
    refusal: str = ""

    @property
    def content(self) -> bytes:
        return _plain(self.data)

    @property
    def rank(self) -> tuple[bool, int, bool, bool, int]:
        """Lower is better: worked on, then from a later attempt, then better named, then nearer the top."""
        return self.untouched, self.age, self.renamed, self.path.name != self.name, len(self.path.parts)


def _plain(data: bytes) -> bytes:
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").strip()


@dataclass
class _Search:
    """The limits count over the whole upload, so that nesting cannot multiply them."""

    assignment: Assignment
    versions: dict[str, list[_Version]] = field(default_factory=lambda: defaultdict(list))
    bad_archives: dict[str, str] = field(default_factory=dict)  # By path: why it was refused.
    graded: dict[str, str] = field(default_factory=dict)
    first_files: list[PurePosixPath] = field(default_factory=list)
    files: int = 0
    archives: int = 0
    allowance: archive.Allowance = field(default_factory=archive.Allowance)

    def add(self, entries: Iterable[Entry], inside: tuple[Entry, ...] = ()) -> None:
        for entry in entries:
            if archive.is_archive(entry.path.name):
                self._add_archive(entry, inside)
                continue
            self.files += 1
            if self.files > archive.MAX_ENTRIES:
                raise Refused(archive.TOO_MANY)
            path = PurePosixPath(*(outer.path for outer in inside), entry.path)
            if self.files <= MAX_LISTED_FOR_STAFF:
                self.first_files.append(path)
            if name := likely_name(path, self.assignment):
                renamed = not proper_name(path.name, self.assignment)
                self._add_version(_Version(name, path, (*inside, entry)[0].age, renamed), replace(entry, path=path))

    def _add_version(self, version: _Version, entry: Entry) -> None:
        versions = self.versions[version.name]
        if sum(other.renamed == version.renamed for other in versions) == MAX_VERSIONS:
            if version.renamed or version.age:  # Many plots or many attempts must not cost the proper file its credit.
                return
            raise Refused(f"The upload holds more than {MAX_VERSIONS} versions of {version.name}.")
        try:
            data = entry.read(MAX_BYTES.get(Path(version.name).suffix, MAX_OTHER_BYTES))
            versions.append(replace(version, data=data, untouched=_plain(data) == self._as_given(version.name)))
        except Refused as error:
            versions.append(replace(version, refusal=str(error)))

    def _as_given(self, name: str) -> bytes | None:
        """The file as students got it, if they got one."""
        if name in self.assignment.skeletons:
            return _plain(self.assignment.skeletons[name].encode())
        path = self.assignment.student / name
        return _plain(path.read_bytes()) if path.is_file() else None

    def _add_archive(self, entry: Entry, inside: tuple[Entry, ...]) -> None:
        self.archives += 1
        if self.archives > MAX_ARCHIVES:
            if (*inside, entry)[0].age:
                return
            raise Refused(f"The upload holds more than {MAX_ARCHIVES} archives.")
        try:
            if len(inside) == MAX_ARCHIVE_DEPTH:
                raise Refused(f"Archives are nested more than {MAX_ARCHIVE_DEPTH} deep.")
            with archive.opened(entry, self.allowance) as nodes:
                self.add(archive.walk(nodes), (*inside, entry))
        except Refused as error:
            # A bad archive beside good files must not cost those their credit.
            self.bad_archives[str(PurePosixPath(*(each.path for each in (*inside, entry))))] = str(error)
