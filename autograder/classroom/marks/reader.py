"""Puts the marks files together, so that nothing in them counts twice and no disagreement goes unnoticed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.classroom import times
from autograder.classroom.marks import as_graded
from autograder.classroom.marks.cells import CellReader
from autograder.classroom.marks.directory import Directory, NoSuchStudent
from autograder.classroom.marks.marks_file import MarksFile, Row
from autograder.classroom.marks.records import ClassMarks, Kind, Mark, StudentMarks
from autograder.classroom.students import Student, first_few
from autograder.config import Config
from autograder.errors import LabError

COPIES = "These marks files only repeat rows of another, so those rows count once"
ADDED_UP = "These students have points in more than one marks file, which were added up"
HOW_TO_AGREE = "Change one in the marking page and save again, empty its cell, or take an old file out with --forget."

_ReadRow = tuple[Student, Row, list[Mark]]


@dataclass(frozen=True)
class _Given:
    """A mark, and the row that gives it."""

    mark: Mark
    file: MarksFile
    row: Row

    def error(self, problem: str) -> LabError:
        return self.file.table.error(self.row.number, problem)

    @property
    def origin(self) -> str:
        return f"row {self.row.number} of {self.file.table.path}"

    @property
    def only_shows_points(self) -> bool:
        """Whether this is a gradebook's unedited figure for the points that other files gave."""
        shown = as_graded.figures(self.row.cells[as_graded.HEADING]).get(as_graded.ADJUSTMENT)
        return self.mark.kind is Kind.POINTS and self.mark.points == shown != 0

    @property
    def order(self) -> tuple[bool, ...]:
        """Of two marks that agree, the first is kept. Rubric items come before a bare number, and a gradebook last."""
        return self.file.is_gradebook, self.file.has_adjustment, not self.mark.items, not self.mark.points


def read(paths: Sequence[Path], labels: Mapping[Student, str], config: Config) -> ClassMarks:
    """labels has every student in the class."""
    files = [MarksFile(path, config.manual, config.settings.points) for path in dict.fromkeys(paths)]
    saves: dict[str, int] = {}
    for row in (row for file in files for row in file.rows if row.browser):
        saves[row.browser] = max(row.save, saves.get(row.browser, 0))

    directory, cells = Directory(labels), CellReader(config)
    rows = {
        file: list(_read_rows(file, [r for r in file.rows if r.save == saves.get(r.browser, 0)], directory, cells))
        for file in files
    }
    warnings = {f"These columns of {file.table.path} were not read": file.unread for file in files if file.unread}
    if copies := _copies(rows):
        warnings[COPIES] = [str(file.table.path) for file in copies]
    given, replaced = defaultdict[Student, list[_Given]](list), defaultdict[Student, set[str]](set)
    for file in files:
        for student, row, marks in rows[file] if file not in copies else ():
            given[student] += (_Given(replace(mark, from_gradebook=file.is_gradebook), file, row) for mark in marks)
            replaced[student].update(row.replaces)

    students = {}
    for student, everything in given.items():
        counted = _counted([each for each in everything if each.mark.id not in replaced[student]], labels[student])
        if len({each.file for each in counted if each.mark.kind is Kind.POINTS and each.mark.points}) > 1:
            warnings.setdefault(ADDED_UP, []).append(labels[student])
        ids = frozenset(replaced[student] | {each.mark.id for each in everything})
        students[student] = StudentMarks(tuple(each.mark for each in counted), ids)
    return ClassMarks(students, saves, warnings)


def _read_rows(file: MarksFile, rows: Sequence[Row], directory: Directory, cells: CellReader) -> Iterator[_ReadRow]:
    # A column of several ids that are all unknown is in a numbering that the class does not have, so it says nothing.
    columns = {name: {row.cells[name] for row in rows} - {""} for name in ("id", "email")}
    id_columns = [name for name, ids in columns.items() if len(ids) < 2 or any(map(directory.matches, ids))]
    file.unread += [name for name in columns if name not in id_columns]
    unknown: dict[str, tuple[int, str]] = {}
    for row in rows:
        try:
            marks = cells.marks(row)
            if marks or row.replaces:
                yield directory.find(row.cells["student"], [row.cells[name] for name in id_columns]), row, marks
        except NoSuchStudent as error:
            if marks not in ([], [Mark(Kind.POINTS)]):  # A sheet may have 0 points for everyone who ever enrolled.
                unknown.setdefault(row.cells["student"] or row.cells["id"], (row.number, str(error)))
        except ValueError as error:
            raise file.table.error(row.number, str(error)) from error
    if unknown:
        (number, problem), others = next(iter(unknown.values())), list(unknown)[1:]
        problem += f" These are not in it either: {first_few(others)}." if others else ""
        raise file.table.error(number, f"{problem} If they belong in it, add their work or the class list.")


def _copies(rows: Mapping[MarksFile, list[_ReadRow]]) -> list[MarksFile]:
    """Return the files that say nothing but what one other file says. Of equal files, the first is not a copy.

    A copy of the gradebook shows what other files say, so it never takes the place of one of those.
    """
    said = {
        file: {(student, tuple(row.replaces), *sorted(mark.id for mark in marks)) for student, row, marks in its_rows}
        for file, its_rows in rows.items()
        if its_rows
    }
    longest_first = sorted(said, key=lambda file: (file.is_gradebook, -len(said[file])))
    return [
        file
        for place, file in enumerate(longest_first)
        if any(said[file] <= said[other] for other in longest_first[:place])
    ]


def _counted(given: Sequence[_Given], label: str) -> list[_Given]:
    """Return one student's marks without the repeats. Raise LabError if two of them disagree."""
    kept: list[_Given] = []
    for new in sorted(given, key=lambda each: each.order):
        rivals = [old for old in kept if old.mark.subject == new.mark.subject]
        if new.only_shows_points and not any(old.mark.points for old in rivals):
            raise new.error(
                f"this copy of the gradebook shows {new.mark.points:g} points for {label} from another marks file, "
                f"which no longer gives them. To take them back, empty the row's adjustment and comment. "
                f"To keep them, empty its cell under {as_graded.HEADING}."
            )
        if new.mark.kind is not Kind.COMMENT and not (rivals and _repeats(new, rivals, label)):
            kept.append(new)
        elif text := _new_lines(new.mark.text, [old.mark.text for old in kept]):
            kept.append(replace(new, mark=replace(new.mark, kind=Kind.COMMENT, name="", points=0, text=text)))
    return kept


def _repeats(new: _Given, rivals: Sequence[_Given], label: str) -> bool:
    """Whether a mark only repeats earlier ones on its subject. Raise LabError if it disagrees with them."""
    if new.mark.kind is Kind.FLAG:  # It may have been dealt with once for each piece of work.
        return False
    if new.mark.kind is Kind.POINTS:
        return not new.mark.points or _repeats_points(new, [old for old in rivals if old.mark.points], label)
    return _agree(new, rivals[0], label)


def _repeats_points(new: _Given, rivals: Sequence[_Given], label: str) -> bool:
    """Typed rows of points add up. The gradebook and the marking page each show one figure for all of them."""
    total = round(sum(old.mark.points for old in rivals), 2)
    if _may_be_another_award(new, rivals, total):
        raise new.error(
            f"this gives {label} an adjustment of {new.mark.points:g}, and {rivals[0].origin} gives points too. "
            "Empty this cell. If it is a further award, give it a row of its own in that file."
        )
    if rivals and new.file.is_gradebook:
        return _agree(new, replace(rivals[0], mark=replace(rivals[0].mark, points=total)), label)
    for old in rivals:
        if new.mark.browser and old.mark.browser:
            return _agree(new, old, label)
        if new.mark == old.mark:
            if new.mark.browser or old.mark.browser:
                return True
            raise new.error(
                f"this repeats {old.origin}. Delete one, give them different comments, "
                "or take an old file out with --forget."
            )
        if new.mark.text and new.mark.text == old.mark.text and new.file is not old.file:  # One is an edited copy.
            return _agree(new, old, label)
    return False


def _may_be_another_award(new: _Given, rivals: Sequence[_Given], total: float) -> bool:
    """Whether an adjustment could either be meant on top of other files' points, or only show them."""
    others = [old for old in rivals if old.file is not new.file and not old.file.is_gradebook]
    if not (others and new.file.has_adjustment) or [new.mark] == [old.mark for old in others]:
        return False
    if new.row.cells[as_graded.HEADING]:
        return not new.only_shows_points
    return not new.file.is_gradebook and new.mark.points == total  # It may be a gradebook with columns deleted.


def _agree(new: _Given, old: _Given, label: str) -> bool:
    if (new.mark.points, new.mark.time) != (old.mark.points, old.mark.time):
        ours, theirs = (times.shown(each.mark.time) or f"{each.mark.points:g}" for each in (new, old))
        subject = new.mark.name or new.mark.kind.value
        raise new.error(f"this gives {label} {ours} for {subject}, but {old.origin} gives {theirs}. {HOW_TO_AGREE}")
    return True


def _new_lines(text: str, said: Sequence[str]) -> str:
    """Return the lines of a comment that have not been said. The gradebook puts several comments on one line."""
    for old in filter(None, said):
        text = " | ".join(part for part in text.split(" | ") if part != " ".join(old.split()))
    old_lines = {line for old in said for line in old.split("\n") if line}
    return "\n".join(line for line in text.split("\n") if line not in old_lines).strip()
