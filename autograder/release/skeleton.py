"""Derives the students' files from the solution. As a program, it rewrites those in student/."""

import re

from autograder import paths
from autograder.errors import LabError
from autograder.files import write_whole
from autograder.harness.text import decode

BEGIN, END, PLACEHOLDER = "# BEGIN SOLUTION", "# END SOLUTION", "# PLACEHOLDER: "
# Anything that looks meant as a marker. If both of a pair were misspelt unnoticed, the answer would be handed out.
MARKER_LIKE = re.compile(
    r"#\W*(?:(?:beg\w*|start|end|stop)\W*_?s[ol]\w*|\w+[ _-]+s[ol]\w+n\W*$|solution\b|place\W?holder)", re.I
)
SHOUTING = re.compile(r"#\W*(?:BEGIN|END)\b|#.*\bSOLUTION")


def strip(name: str, source: str) -> str:
    """Replace each solution block by its placeholder lines or, without any, by raising NotImplementedError."""
    lines: list[str] = []
    opened = 0  # The number of the line that began this block.
    placeholders: list[str] = []
    for number, line in enumerate(source.split("\n"), 1):
        text, indent = line.strip(), line[: len(line) - len(line.lstrip())]
        if text == BEGIN and not opened:
            opened, placeholders = number, []
        elif text == END and opened:
            lines += placeholders or [f"{indent}raise NotImplementedError"]
            opened = 0
        elif text.startswith(PLACEHOLDER) and opened:
            placeholders.append(indent + text.removeprefix(PLACEHOLDER))
        elif MARKER_LIKE.search(text) or SHOUTING.search(text):
            raise LabError(f"solution/{name} line {number}: this marker is misspelt or out of place: {text}")
        elif not opened:
            lines.append(line)
    if opened:
        raise LabError(f"solution/{name} line {opened}: this block has no {END}")
    if BEGIN not in source:
        raise LabError(f"solution/{name} has no {BEGIN}, so students would get all of it")
    return "\n".join(lines)


def skeletons() -> dict[str, bytes]:
    files = sorted(paths.SOLUTION.glob("*.py"))
    return {path.name: strip(path.name, decode(path.read_bytes())).encode() for path in files}


if __name__ == "__main__":
    for name, content in skeletons().items():
        write_whole(paths.STUDENT / name, content)
