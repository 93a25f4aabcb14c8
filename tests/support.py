"""What several test files share."""

import os
import subprocess
import sys

from msgspec.structs import replace

FULL = {"init": 25, "map": 15, "relabel": 15, "recluster": 20, "variance": 10, "elbow": 10, "recolor": 5, "honor": 0}
QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def python(*arguments, cwd=None, **environment):
    command = [sys.executable, *map(str, arguments)]
    env = {**os.environ, **environment}
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, errors="replace")


def kmeans_lab(*arguments, cwd=None):
    return python("-m", "autograder", *arguments, cwd=cwd)


def part_scores(document):
    return {part: sum(test["score"] for test in document["tests"] if test["tags"][0] == part) for part in FULL}


def impatient(config, seconds=0.3):
    return replace(config, limits=replace(config.limits, seconds=seconds))
