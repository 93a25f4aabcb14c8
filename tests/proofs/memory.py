"""Runs a command and watches the memory of all its processes. It reads /proc, so it needs Linux."""

import contextlib
import re
import subprocess
import sys
import time
from pathlib import Path


def megabytes(pid):
    """The proportional set size of a process, which shares out the pages that forks have in common."""
    with contextlib.suppress(OSError):
        if found := re.search(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE):
            return int(found[1]) / 1024
    return 0


def family(pid):
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            parents[int(stat.parent.name)] = int(stat.read_text().rpartition(")")[2].split()[1])
    members = [pid]
    for member in members:
        members += [child for child, parent in parents.items() if parent == member]
    return members


def watched(command, every):
    """The seconds taken, and the peak megabytes of the main process and of all, sampled every so many seconds."""
    start, main, everything = time.monotonic(), 0, 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            sizes = [megabytes(pid) for pid in family(run.pid)]
            main, everything = max(main, sizes[0]), max(everything, sum(sizes))
            with contextlib.suppress(subprocess.TimeoutExpired):
                run.wait(every)
    if run.returncode:
        sys.exit(f"{command} ended with status {run.returncode}")
    return time.monotonic() - start, main, everything
