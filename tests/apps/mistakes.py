"""Students' files with mistakes in them, for the tests of the programs and of the notebook."""

import re
import textwrap

from autograder import paths

BLOCK = re.compile(r"^( *)# BEGIN SOLUTION\n.*?# END SOLUTION\n", re.MULTILINE | re.DOTALL)
# In each, the line to name is the first. The last ends at 2 GB even if nothing stops it.
RUNAWAYS = {
    "loops": ("while True:\n    for _ in range(999):\n        pass", "ran far too long"),
    "prints": ("while True: print('again')", "the rest is not shown"),
    "eats memory": ("heap = [b'x' * 10**6 for _ in range(2000) if sum(range(10**5))]; raise SystemExit", "memory"),
}


def with_tasks(code, task=""):
    """The solution's files, with this code in each block that mentions the task. By default that is every block."""

    def replace(block):
        return textwrap.indent(f"{code}\n", block[1]) if task in block[0] else block[0]

    return {path.name: BLOCK.sub(replace, path.read_text("utf-8")).encode() for path in paths.SOLUTION.glob("*.py")}


def limits(seconds=0.3, first_report=3, megabytes=1000):
    """A line that has the guard give up sooner, to keep the tests quick."""
    values = f"{seconds}, {first_report}, {megabytes} * 10**6, 0.02"
    return (
        f"from labtools.script import guard; guard.SECONDS, guard.FIRST_REPORT, guard.MEMORY, guard.INTERVAL = {values}"
    )


def with_limits(files, **lower):
    """The files, in which cluster.py sets those limits without moving any line."""
    line = b"from labtools import points"
    return files | {"cluster.py": files["cluster.py"].replace(line, line + f"; {limits(**lower)}".encode())}


def lines_named(files, message):
    """The text of each line that the message names, in order."""
    named = re.findall(r"(\w+\.py)\W+line (\d+)", message)
    return [files[name].decode().splitlines()[int(line) - 1].strip() for name, line in named if name in files]
