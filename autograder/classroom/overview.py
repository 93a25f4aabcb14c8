"""index.html: how the class did, what to reteach, and who needs a person."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence

from autograder.classroom import pages
from autograder.classroom.grades import Grade
from autograder.classroom.roster import Roster
from autograder.classroom.tally import Tally
from autograder.config import Config
from autograder.harness.contract import PARTS

BANDS = 10

# What to do about each flag, the most pressing first. A flag that is not here is listed without advice.
ADVICE = {
    "grader fault": "The grader failed, so there is no score. Run the same command again to retry these.",
    "upload refused": "A file was damaged or past a limit, and earned nothing. Ask for another.",
    "ambiguous files": "Different versions of one file, so none was graded. Ask which is meant.",
    "no lab files": "Scored 0: none of the lab's files was found. Look at what was handed in.",
    "no cluster.py": "It may have been handed in under another name.",
    "several versions of a file": "The likeliest one was graded.",
    "several submissions": "The latest one was graded.",
    "elbow.pdf unreadable": "Open the file yourself, and give any points with --adjust.",
    "elbow.pdf is only a picture": "Look at the plot, and give any points with --adjust.",
    "honor code unsigned": "Ask for a signature.",
    "late": "Nothing was taken off. Apply your policy with --adjust.",
}


def render(tally: Tally, roster: Roster, config: Config) -> bytes:
    grades, totals = tally.grades, tally.totals
    scored = [grade.parts for grade in grades if grade.parts is not None]
    return pages.render(
        "index.html",
        course=config.settings.course,
        roster=roster,
        tally=tally,
        median=statistics.median(totals) if totals else None,
        mean=statistics.fmean(totals) if totals else None,
        bands=bands(totals, tally.max_score),
        worth={part: config.settings.points[part] for part in PARTS},
        means={part: statistics.fmean(parts[part] for parts in scored) for part in PARTS if scored},
        flagged=by_flag(grades),
        advice=ADVICE,
    )


def bands(totals: Sequence[float], max_score: float) -> list[tuple[float, int]]:
    """The lowest score and the number of students in each tenth of the points. The last has no upper end."""
    width = (max_score or 1) / BANDS
    counts = Counter(min(BANDS - 1, int(round(total / width, 9))) for total in totals)
    return [(band * width, counts[band]) for band in range(BANDS)]


def by_flag(grades: Sequence[Grade]) -> dict[str, list[Grade]]:
    flagged = defaultdict(list, {flag: list[Grade]() for flag in ADVICE})
    for grade in grades:
        for flag in grade.flags:
            flagged[flag].append(grade)
    return {flag: who for flag, who in flagged.items() if who}
