"""For every entry of the audit: home and grader agree, hidden checks hold no surprise, and printed cases repeat.

It also breaks the syntax of every solution block in every way. Give the names of some parts to run only those.
"""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec.structs import replace

import promises
from autograder import config as configuration
from autograder.audit.catalogue import BLOCKS, RIGHT, WRONG
from autograder.grading.pool import cores, grade_all
from autograder.release import contents
from uploads import as_folder

SEEDS = (1, 2, 3)
ENTRIES = WRONG + RIGHT


def graded(config, submissions):
    results = dict(grade_all(enumerate(submissions), config, trust=True))
    return [config.scored(results[number]) for number in range(len(results))]


def in_folders(config, work, items):
    """Call work(folder, item) for each item, with a student folder for each core."""
    files = contents.student(config)

    def share(part):
        with tempfile.TemporaryDirectory() as temporary:
            folder = as_folder(Path(temporary), files)
            return {number: work(folder, items[number]) for number in range(part, len(items), cores())}

    with ThreadPoolExecutor() as pool:
        answers = {number: answer for found in pool.map(share, range(cores())) for number, answer in found.items()}
    return [answers[number] for number in range(len(items))]


def count(title, outcomes):
    misses = [name for name, holds in outcomes if not holds]
    print(f"{title}: {len(outcomes) - len(misses)} of {len(outcomes)}", *misses, sep="\n    ", flush=True)
    return not misses


def agreement(config):
    submissions = [entry.submission() for entry in ENTRIES]
    home = in_folders(config, promises.at_home, submissions)
    agree, no_surprise, twins = [], [], []
    for seed in SEEDS:
        for entry, mine, theirs in zip(ENTRIES, home, graded(replace(config, seed=seed), submissions), strict=True):
            name = f"{entry.name} (seed {seed})"
            agree.append((name, promises.public_part(mine) == promises.public_part(theirs)))
            alone = promises.failing_only_hidden(theirs)
            twins.append((f"{name}: {alone}", not alone))
            failed_tasks = {verdict.task for verdict in theirs.verdicts if not (verdict.passed or verdict.hidden)}
            no_surprise.append((name, all(id.partition(".")[0] in failed_tasks for id in alone)))
    cases = {
        (entry.name, found.case): (submission, found)
        for entry, submission, result in zip(ENTRIES, submissions, home, strict=True)
        for found in result.findings
        if found.case and found.diagnosis != "import-not-allowed"  # Only the checks refuse an installed package.
    }
    repeated = in_folders(
        config, lambda folder, pair: promises.repeats_its_failure(folder, *pair), list(cases.values())
    )
    names = [f"{name}: {found.diagnosis}" for (name, _), (_, found) in cases.items()]
    return all(
        [
            count("check.py and the grader agree", agree),
            count("no task fails only hidden checks", no_surprise),
            count("no hidden check fails unless its public twin does", twins),
            count("printed cases that repeat their failure", list(zip(names, repeated, strict=True))),
        ]
    )


def syntax(config):
    breaks = [(block, how) for block in BLOCKS for how in promises.SYNTAX_BREAKS]
    broken = [promises.with_broken_syntax(*each) for each in breaks]
    outcomes = []
    for name, (_, task), result in zip(breaks, broken, graded(config, [each for each, _ in broken]), strict=True):
        lost = {(verdict.task, verdict.finding.diagnosis) for verdict in result.verdicts if not verdict.passed}
        outcomes.append((f"{name}: {lost}", lost == {(task, "syntax-error")} and bool(result.flags or result.repairs)))
    return count("syntax errors that cost only their task, and are repaired or flagged", outcomes)


if __name__ == "__main__":
    chosen = [part for part in (syntax, agreement) if part.__name__ in sys.argv[1:] or not sys.argv[1:]]
    outcomes = [part(configuration.load()) for part in chosen]
    sys.exit(not all(outcomes))
