"""changes.csv: whose total differs from the last run's, and why."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec

from autograder.checks.tasks import PARTS
from autograder.classroom import table
from autograder.classroom.totals.grades import points

ADJUSTMENT, LATE_PENALTY = "adjustment", "late penalty"


class Standing(msgspec.Struct, frozen=True):
    """A student's total after a run, and all that it depended on."""

    label: str
    total: float | None
    figures: dict[str, float | None]  # Each part's score, the adjustment and the late penalty.
    work: str = ""  # A hash of what was handed in.
    checks: str = ""  # A hash of the checks.
    worth: dict[str, float] = {}  # What each part was worth.
    waived: tuple[str, ...] = ()  # The waived checks that this student had failed.
    faulty: bool = False


class Change(NamedTuple):
    student: str
    before: str
    after: str
    why: str


def between(before: Mapping[str, Standing], after: Mapping[str, Standing]) -> list[Change]:
    """Compare two runs' standings, which are by student's key. A first run changes nothing."""
    changes = []
    for key in {**after, **before} if before else ():
        old, new = before.get(key), after.get(key)
        totals = [points(standing.total if standing else None) for standing in (old, new)]
        if totals[0] == totals[1]:
            continue
        if old and new:
            changes.append(Change(new.label, totals[0], totals[1], "; ".join(_reasons(old, new))))
        elif only := old or new:
            changes.append(Change(only.label, totals[0], totals[1], "not in this run" if old else "new in this run"))
    return changes


def maybe_counted_twice(before: Mapping[str, Standing], after: Mapping[str, Standing]) -> list[str]:
    """The students who were given points by hand, and whose checks have since given them more."""

    def from_checks(standing: Standing) -> float:
        return sum(standing.figures.get(part) or 0 for part in PARTS)

    pairs = [(before[key], new) for key, new in after.items() if key in before and not before[key].faulty]
    given = [(old, new) for old, new in pairs if all((each.figures.get(ADJUSTMENT) or 0) > 0 for each in (old, new))]
    return [new.label for old, new in given if from_checks(new) > from_checks(old)]


def _reasons(old: Standing, new: Standing) -> Iterator[str]:
    if old.faulty or new.faulty:
        yield "the grader failed" if new.faulty else "the grader had failed"
        return
    names = [name for name in old.figures | new.figures if old.figures.get(name, 0) != new.figures.get(name, 0)]
    if old.work and old.work != new.work:
        yield "other files were handed in"
    if old.checks != new.checks and set(names) & set(PARTS):
        yield "the checks changed"
    if old.worth and any(old.worth.get(name) != new.worth.get(name) for name in names):
        yield "the points in lab.toml changed"
    yield from (f"{name} was waived" for name in new.waived if name not in old.waived)
    yield from (f"{name} is no longer waived" for name in old.waived if name not in new.waived)
    for name in names:
        yield f"{name} went from {_figure(old, name)} to {_figure(new, name)}"
    if not names:  # Only a student who handed in nothing can go between no total and 0 like this.
        yield "the marks files changed"


def _figure(standing: Standing, name: str) -> str:
    return (points(standing.figures[name]) or "not marked") if name in standing.figures else "none"


def from_gradebook(path: Path, keys: Mapping[str, str]) -> dict[str, Standing]:
    """Version 0.1 kept its totals only in gradebook.csv. keys has the student's key for each folder."""
    gradebook = table.from_headings(table.readings(path), lambda cells: {"student", "total", "folder"} <= set(cells))
    (_, headings), *rows = gradebook.rows if gradebook else [(0, [])]
    standings = {}
    for _, cells in rows:
        row = dict.fromkeys(headings, "") | dict(zip(headings, cells, strict=False))
        if row["folder"] in keys:
            total, label = table.number(row["total"]), table.unescape_formulas(row["student"])
            figures: dict[str, float | None] = {n: table.number(row.get(n, "")) or 0 for n in (*PARTS, ADJUSTMENT)}
            standings[keys[row["folder"]]] = Standing(label, total, figures, faulty=total is None)
    return standings
