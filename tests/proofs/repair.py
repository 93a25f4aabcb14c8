"""Makes each slip that a repair can undo in several right solutions, and sees that it costs only `slip_percent`."""

import argparse
import multiprocessing
import random
import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache

from autograder import config
from autograder.audit.catalogue import changed
from autograder.grading.grader import Grader
from autograder.grading.pool import cores
from autograder.harness.worker.edits import Kind
from slips import STYLES, slips


@cache
def grader():
    return Grader(config.load(), trust=False).__enter__()


def all_slips():
    files = {task.name: task.file for task in grader().config.assignment.tasks}
    seen = set()
    for style, edits in STYLES.items():
        right = grader().grade(changed(**edits))
        if not all(verdict.passed for verdict in right.verdicts) or right.repairs:
            sys.exit(f"The {style} solution is not right.")
        for slip in slips(style, {task: (files[task], lines) for task, lines in right.written.items() if lines}):
            if slip[:3] not in seen:  # The styles share some blocks.
                seen.add(slip[:3])
                yield slip


def outcome(slip):
    task, _, _, submission = slip
    result = grader().config.scored(grader().grade(submission, [task]))
    worth = sum(verdict.points for verdict in result.verdicts)
    if result.faulty:
        return "FAULT"
    if all(verdict.passed for verdict in result.verdicts if not verdict.hidden):
        return "harmless" if result.score == round(worth, 2) else "fails only a hidden check"
    if not any({verdict.id for verdict in result.verdicts} == set(repair.passes) for repair in result.repairs):
        return "NOT REPAIRED"
    return "repaired" if worth - result.score <= worth * grader().config.slip_percent / 100 + 0.02 else "COSTS MORE"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, help="try only this many, chosen by --seed")
    parser.add_argument("--like", default="", help="try only those whose task, kind and lines match this pattern")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--processes", type=int, default=cores())
    arguments = parser.parse_args()
    jobs = list(all_slips())
    if unused := set(Kind) - {kind for _, kind, _, _ in jobs}:
        sys.exit(f"No slip is made for {unused}.")
    jobs = [job for job in jobs if re.search(arguments.like, f"{job[0]}, {job[1].name.lower()}\n{job[2]}")]
    if arguments.sample:
        jobs = random.Random(arguments.seed).sample(jobs, arguments.sample)
    counts = Counter()
    with ProcessPoolExecutor(arguments.processes, multiprocessing.get_context("spawn")) as pool:
        for (task, kind, difference, _), found in zip(jobs, pool.map(outcome, jobs), strict=True):
            counts[found] += 1
            if found not in ("repaired", "harmless"):
                print(f"{found}: {task}, {kind.name.lower()}\n{difference}", flush=True)
    print(f"{len(jobs)} slips:", ", ".join(f"{count} {found.lower()}" for found, count in counts.most_common()))
    sys.exit(any(found.isupper() for found in counts))


if __name__ == "__main__":
    main()
