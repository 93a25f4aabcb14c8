"""index.html: how the class did, what to reteach, and who needs a person."""

import itertools
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from autograder.classroom import flags
from autograder.classroom.marks.records import Kind
from autograder.classroom.pages import rendering
from autograder.classroom.pages.remarks import done_about
from autograder.classroom.pages.tally import Tally
from autograder.classroom.totals.grades import Grade, full_marks, worth
from autograder.config import Config
from autograder.harness.result import Flag

MOST_BANDS = 14


def write(path: Path, grades: Sequence[Grade], tally: Tally, config: Config, **about_the_run: object) -> None:
    totals = [grade.so_far for grade in grades if grade.so_far is not None]
    scores = [{**(grade.parts or {}), **grade.manual} for grade in grades]
    by_part = {part: [score for own in scores if (score := own.get(part)) is not None] for part in worth(config)}
    rendering.write(
        path,
        "index.html",
        config=config,
        grades=grades,
        tally=tally,
        most=full_marks(config),
        median=statistics.median(totals) if totals else None,
        mean=statistics.fmean(totals) if totals else None,
        bands=bands(totals, full_marks(config)),
        worth=worth(config),
        rows=zip(grades, scores, strict=True),
        means={part: statistics.fmean(given) for part, given in by_part.items() if given},
        markers=_by_marker(grades),
        flagged=by_flag(grades),
        waiting=sum(map(_needs_a_person, grades)),
        **about_the_run,
    )


def bands(totals: Sequence[float], max_score: float) -> list[tuple[int, int, int]]:
    """Return each band's lowest and highest score, and its number of students. The last band includes its top."""
    top = max(1, max_score, *totals)
    widths = (step * 10**power for power in itertools.count() for step in (1, 2, 5))
    width = next(width for width in widths if top <= MOST_BANDS * width)
    number = math.ceil(top / width)
    counts = Counter(min(number - 1, int(total // width)) for total in totals)
    return [(band * width, (band + 1) * width, counts[band]) for band in range(number)]


def by_flag(grades: Sequence[Grade]) -> dict[Flag, list[Grade]]:
    flagged = defaultdict(list)
    for grade in grades:
        for flag in grade.flags:
            flagged[flag].append(grade)
    return {flag: flagged[flag] for flag in sorted(flagged, key=flags.urgency)}


def _needs_a_person(grade: Grade) -> bool:
    return any(flag not in flags.ROUTINE and not done_about(grade, flag) for flag in grade.flags)


def _by_marker(grades: Sequence[Grade]) -> dict[str, dict[str, list[float]]]:
    """Return the marks that each marker gave for each manual part."""
    given: dict[str, dict[str, list[float]]] = {}
    for mark in (mark for grade in grades for mark in grade.marks.of_kind(Kind.PART)):
        given.setdefault(mark.name, {}).setdefault(mark.marker, []).append(mark.points)
    return given
