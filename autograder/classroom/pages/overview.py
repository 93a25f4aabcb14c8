"""index.html: how the class did, what to reteach, and who needs a person."""

import itertools
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.classroom import flags
from autograder.classroom.pages import rendering
from autograder.classroom.pages.tally import Tally
from autograder.classroom.students import Download
from autograder.classroom.totals.grades import Grade, worth
from autograder.config import Config
from autograder.harness.result import Flag

MOST_BANDS = 14


def write(
    path: Path,
    tally: Tally,
    download: Download,
    warnings: Mapping[str, Sequence[str]],
    has_changes: bool,
    config: Config,
) -> None:
    grades, totals = tally.grades, tally.totals
    scores = [{**(grade.parts or {}), **grade.manual} for grade in grades]
    by_part = {part: [score for own in scores if (score := own.get(part)) is not None] for part in worth(config)}
    rendering.write(
        path,
        "index.html",
        course=config.settings.course,
        download=download,
        warnings=warnings,
        tally=tally,
        median=statistics.median(totals) if totals else None,
        mean=statistics.fmean(totals) if totals else None,
        bands=bands(totals, tally.max_score),
        worth=worth(config),
        rows=zip(grades, scores, strict=True),
        means={part: statistics.fmean(given) for part, given in by_part.items() if given},
        has_changes=has_changes,
        flagged=by_flag(grades),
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
