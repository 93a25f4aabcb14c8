"""changes.csv: whose total differs from the last run's, and why."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import msgspec

from autograder.classroom.folder.state import SavedRun, SavedTotal
from autograder.classroom.totals.grades import Grade, points, worth
from autograder.config import Config

ADJUSTMENT, LATE_PENALTY, FINAL = "adjustment", "late penalty", "final"


class Change(NamedTuple):
    student: str
    before: str
    after: str
    why: str


def _saved_total(grade: Grade) -> SavedTotal:
    figures = {**(grade.parts or {}), **grade.manual, ADJUSTMENT: grade.adjustment, LATE_PENALTY: grade.late_penalty}
    return SavedTotal(
        grade.label,
        grade.total,
        figures | ({} if grade.marks.final is None else {FINAL: grade.marks.final}),
        so_far=grade.so_far,
        uploaded=grade.scaled,
        from_checks=grade.from_checks,
        work=grade.marks.work,
        attempt=grade.attempt,
        attempts=grade.attempts,
        waived=grade.waived,
    )


def saved_run(grades: Sequence[Grade], checks: str, config: Config, *, own_settings: bool) -> SavedRun:
    policy = {name: getattr(config, name) for name in ("due", "timezone", "attempt", "out_of")}
    policy |= msgspec.structs.asdict(config.late)
    as_text = {name: str(value) for name, value in policy.items()}
    totals = {grade.student.key: _saved_total(grade) for grade in grades}
    return SavedRun(totals, checks, worth(config), as_text, config.title if own_settings else "")


def between(before: SavedRun, after: SavedRun) -> list[Change]:
    """Compare two runs. A first run changes nothing."""
    changes = []
    for key in {**after.totals, **before.totals} if before.totals else ():
        old, new = before.totals.get(key), after.totals.get(key)
        totals = [points(each.total if each else None) for each in (old, new)]
        if not (old and new):
            if (only := old or new) and any(totals):
                changes.append(
                    Change(only.label, totals[0], totals[1], "new in the class" if new else "left the class")
                )
            continue
        if not any(totals):  # They are not marked yet, but their score may still have changed.
            totals = [f"{points(each.so_far)} so far" if each.so_far is not None else "" for each in (old, new)]
        if totals[0] != totals[1] or old.uploaded != new.uploaded:
            changes.append(Change(new.label, totals[0], totals[1], "; ".join(_reasons(old, new, before, after))))
    return changes


def maybe_counted_twice(before: SavedRun, after: SavedRun) -> list[str]:
    """The students who were given points by hand, and whose checks have since given them more."""
    return [
        new.label
        for old, new in _with_higher_scores(before, after)
        if all((each.figures.get(ADJUSTMENT) or 0) > 0 for each in (old, new))
    ]


def held_down(before: SavedRun, after: SavedRun, parts: Collection[str]) -> list[str]:
    """The students whose checks now give them more than the points that staff had set for their tasks."""
    return [
        new.label
        for _, new in _with_higher_scores(before, after)
        if round(sum(new.figures.get(part) or 0 for part in parts), 2) < (new.from_checks or 0)
    ]


def _with_higher_scores(before: SavedRun, after: SavedRun) -> Iterator[tuple[SavedTotal, SavedTotal]]:
    for key, new in after.totals.items():
        if (old := before.totals.get(key)) and old.from_checks is not None and (new.from_checks or 0) > old.from_checks:
            yield old, new


def _reasons(old: SavedTotal, new: SavedTotal, before: SavedRun, after: SavedRun) -> Iterator[str]:
    missing = dict.fromkeys(old.figures | new.figures, 0) | {FINAL: None}  # A final of 0 differs from having none.
    names = [name for name, zero in missing.items() if old.figures.get(name, zero) != new.figures.get(name, zero)]
    if FINAL not in names and (failed := [each for each in (new, old) if each.attempt and each.from_checks is None]):
        yield "the grader failed" if failed[0] is new else "the grader had failed"
        return
    settings = [name for name, value in before.policy.items() if after.policy.get(name) != value]
    other_attempt = old.attempt != new.attempt and old.attempts == new.attempts
    for name in settings:
        if name == "out_of" or LATE_PENALTY in names or other_attempt:
            yield f"{name} in lab.toml changed"
    if other_attempt:
        yield f"attempt {new.attempt} counts in place of attempt {old.attempt}"
    elif bool(old.attempt) != bool(new.attempt):
        yield "work was handed in" if new.attempt else "their work was taken out of the class"
    elif old.work and old.work != new.work:
        yield "other files were handed in"
    if before.checks != after.checks and old.from_checks != new.from_checks:
        yield "the checks changed"
    if before.worth and any(before.worth.get(name) != after.worth.get(name) for name in names):
        yield "the points in lab.toml changed"
    yield from (f"{name} was waived" for name in new.waived if name not in old.waived and old.work == new.work)
    yield from (f"{name} is no longer waived" for name in old.waived if name not in new.waived and old.work == new.work)
    yield from (f"{name} went from {_figure(old, name)} to {_figure(new, name)}" for name in names)
    if old.uploaded != new.uploaded and (old.uploaded, new.uploaded) != (old.total, new.total):
        yield f"the grade to upload went from {points(old.uploaded) or 'none'} to {points(new.uploaded) or 'none'}"


def _figure(total: SavedTotal, name: str) -> str:
    return (points(total.figures[name]) or "not marked") if name in total.figures else "none"
