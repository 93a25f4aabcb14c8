"""Turns the cells of one row of a marks file into marks. A cell that makes no sense raises ValueError."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

from autograder.classroom import table, times
from autograder.classroom.marks.marks_file import Row, heading
from autograder.classroom.marks.records import Kind, Mark
from autograder.classroom.totals.grades import max_total, task_worth
from autograder.config import Config


class CellReader:
    def __init__(self, config: Config) -> None:
        self._config, self._manual, self._rubrics = config, config.manual, config.rubrics
        self._tasks, self._most = task_worth(config), max_total(config)

    def marks(self, row: Row) -> list[Mark]:
        marker, work = row.cells["marker"], row.cells["marked work"].rpartition(" ")[2] or None
        return [
            replace(mark, id=_id(mark, row), marker=marker, browser=row.browser, work=work) for mark in self._read(row)
        ]

    def _read(self, row: Row) -> Iterator[Mark]:
        cells, text = row.cells, row.cells["comment"]
        yield from (self._part(part, cell) for part, cell in row.manual.items())
        # The comment is the reason for the first of these that the row has.
        if cell := cells["task points"]:
            task = self._task(cells["task"])
            yield Mark(Kind.TASK, task, _number(cell, f"the points for {task}", 0, self._tasks[task]), text)
            text = ""
        if cell := cells["final"]:
            yield Mark(Kind.FINAL, "", _number(cell, "final", 0, self._most), text)
            text = ""
        if cell := cells["points"]:
            yield Mark(Kind.POINTS, "", _number(cell, "the points", -self._most, self._most), text)
        elif text:
            yield Mark(Kind.COMMENT, text=text)
        yield from (Mark(Kind.FLAG, flag.strip()) for flag in cells["dealt with"].split(";") if flag.strip())
        for kind, parse in ((Kind.DUE, times.parse), (Kind.SUBMITTED, times.parse_submitted)):
            if cell := cells[kind.value]:
                yield Mark(kind, time=parse(cell, self._config))

    def _part(self, part: str, cell: str) -> Mark:
        worth, rubric = self._manual[part], self._rubrics[part]
        named = {name.strip().casefold() for name in cell.split("+")}
        items = tuple(item for item in rubric if item.casefold() in named)
        if len(items) == len(named):
            points = max(0, worth + sum(rubric[item].points for item in items))
            return Mark(Kind.PART, part, round(points, 2), items=items)
        advice = f" Or name its rubric items, joined with +: {', '.join(rubric)}." if rubric else ""
        if heading(part) != part and table.number(cell) is None:
            advice += f' Marks go under "{heading(part)}", and text under "comment".'
        return Mark(Kind.PART, part, _number(cell, f"the mark for {part}", 0, worth, advice))

    def _task(self, cell: str) -> str:
        for name in self._tasks:
            if name.casefold() == cell.casefold():
                return name
        raise ValueError(f"task points need one of {', '.join(self._tasks)} under task, not {cell!r}")


def _number(cell: str, what: str, least: float, most: float, advice: str = "") -> float:
    number = table.number(cell)
    if number is None or not least <= round(number, 2) <= round(most, 2):
        raise ValueError(f"{what} must be a number from {least:g} to {most:g}, not {cell!r}.{advice}")
    return round(number, 2) + 0.0


def _id(mark: Mark, row: Row) -> str:
    """Hash what the mark says, where it was given and what it replaces.

    So the id lasts when a file is renamed or saved again, or when a rubric item's points change. A mark that is edited
    gets a new id, and so does one that is given again after it was replaced.
    """
    replaced = sorted(id for id in row.replaces if id.startswith(f"{mark.subject}:"))
    content = (mark.items or mark.points, mark.text.split(), str(mark.time), row.browser, replaced)
    return f"{mark.subject}:{hashlib.sha256(repr(content).encode()).hexdigest()[:10]}"
