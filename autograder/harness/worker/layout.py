"""Finds a file's functions and blocks by indentation alone, so that it works on a file that does not parse."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

DEFINITION = re.compile(r"\s*(?:async\s+)?(def|Def(?=\s+\w+\()|class)\s+(\w+)")  # A repair can then mend "Def".
MERGE_MARKER = re.compile(r"[<=>|]{7}")
OPENS_MORE = re.compile(r"[:(\[{,\\]\s*(#.*)?$|\"{3}|'{3}")  # The lines below such a line may be indented.


@dataclass
class Function:
    name: str  # With its class, if it has one.
    start: int  # These are indices into the file's lines. Its decorators are part of it.
    end: int
    misplaced: bool = False  # Whether it is a given method that is indented differently from the first of its class.
    margin: str = ""  # The indentation that it should have.


def functions(lines: list[str], given: Collection[str] = ()) -> list[Function]:
    """`given` names the skeleton's functions. One of those counts as a method of its class however it is indented."""
    found: list[Function] = []
    defined = [match[2] if (match := DEFINITION.match(line)) else "" for line in lines]
    owner, margin, depth = "", None, None  # The open class, its methods' indentation, and the open function's.
    for index, line in enumerate(lines):
        definition, indent = DEFINITION.match(line), indentation(line)
        is_given_method = f"{owner}.{defined[index]}" in given and defined.count(defined[index]) == 1
        if not definition and not (re.match(r"\w", line) and _is_top_level(lines, index)):
            continue
        if definition and not is_given_method and depth is not None and indent > depth + 1:
            continue
        start = index
        while definition and start and lines[start - 1].lstrip().startswith("@"):
            start -= 1
        if depth is not None:
            found[-1].end, depth = start, None
        if indent == 0 and not is_given_method:
            owner, margin = definition[2] if definition and definition[1] == "class" else "", None
        if definition and definition[1] != "class" and (owner or indent == 0):
            margin = margin or (leading_space(line) or "    " if owner else "")
            misplaced = is_given_method and indent != indentation(margin)
            found.append(Function(f"{owner}.{definition[2]}".lstrip("."), start, len(lines), misplaced, margin))
            depth = indent
    return found


def _is_top_level(lines: list[str], index: int) -> bool:
    """Whether a line at the margin really ends the function above it. One that has lost its indentation does not."""
    if "__name__" in lines[index]:
        return True
    below = next((line for line in lines[index + 1 :] if is_code(line)), "")
    strayed = indentation(below) > 0 and not OPENS_MORE.search(lines[index])
    return not strayed and not lines[index - 1].strip()


def block_end(lines: list[str], opening: int, limit: int, ends: Callable[[int, int], bool]) -> int:
    """The index of the first line of code after the block. `ends` compares its indentation with the opening line's."""
    for index in range(opening + 1, limit):
        if is_code(lines[index]) and ends(indentation(lines[index]), indentation(lines[opening])):
            return index
    return limit


def is_code(line: str) -> bool:
    """Whether a statement may begin on this line."""
    return line.strip()[:1] not in "#)]}" and not MERGE_MARKER.match(line)


def leading_space(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def indentation(line: str) -> int:
    return len(leading_space(line).expandtabs(4))


def without_comment(line: str) -> str:
    return line.partition("#")[0].strip()
