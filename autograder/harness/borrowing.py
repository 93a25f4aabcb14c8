"""Finds where a submission uses the checker's own code, by its name or as a copy."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

LONG_LINE = 45  # Characters, without spaces. Two people may well write the same shorter line.
FEWEST_LINES = 4  # It takes so many long lines to show that a file was copied.
USES_THE_CHECKER = re.compile(r"\bautograder\.\w|\bimport\s+autograder\b")


def copied_lines(source: str, skeleton: str, checks: Path) -> set[int]:
    """The numbers of the lines that come from the modules that the checks use."""
    known = _lines_of_checks(checks)
    found = {number: line for number, line in enumerate(_squashed(source.split("\n")), 1) if line in known}
    distinct = set(found.values()).difference(_squashed(skeleton.split("\n"))) if found else set()
    return {number for number, line in found.items() if line in distinct} if len(distinct) >= FEWEST_LINES else set()


def names_the_checker(line: str) -> bool:
    return bool(USES_THE_CHECKER.search(line.partition("#")[0]))


@cache
def _lines_of_checks(checks: Path) -> frozenset[str]:
    """A check may hold a right answer that a student could write too, so only the modules beside public/ count."""
    lines = (line for path in checks.glob("*.py") for line in path.read_text("utf-8").split("\n"))
    return frozenset(line for line in _squashed(lines) if len(line) >= LONG_LINE and not line.startswith("from"))


def _squashed(lines: Iterable[str]) -> Iterable[str]:
    return ("".join(line.split()) for line in lines)
