"""The small edits that a repair may make. They come from the student's own code and from Python, never from a solution.

This module has what the others share: the record of a change, and the splitting of a line into tokens.
"""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from enum import Enum
from typing import NamedTuple

_TOKEN = re.compile(
    r"""#.*|[rRfFbB]{0,2}(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\d+\.?\d*(?:e[-+]?\d+)?|\w+"""
    r"|\*\*=?|//=?|[-+*/%^<>=!]=|=[-+<>]|<>|&&|\|\||\+\+|--|\S"
)


class Kind(Enum):
    """What a student is told about an edit. The likelier kinds come first, and are tried first."""

    SPELLING = "correcting one name"
    RENAMING = "giving a variable another name throughout"
    IMPORT = "adding or mending an import"
    FIRST_VALUE = "giving a variable a first value"
    SLOT = "adding a name to __slots__"
    HEADER = "mending a function's header"
    PUNCTUATION = "mending the punctuation"
    STRING = "changing how a string begins"
    PRINT = "changing between print and return"
    REMOVAL = "removing one statement"
    CONDITION = "removing one condition"
    RESULT = "changing where a result goes"
    ARGUMENT = "removing one argument"
    OPERATOR = "changing one operator"
    KEYWORD = "changing one keyword"
    INDENTATION = "changing the indentation"
    VALUE = "changing one value"
    SWAP = "swapping two values"
    BRACKETS = "adding, removing or changing a pair of brackets"
    NAME = "changing one name"
    RETURN = "adding a result at the end of the function"
    OFFSET = "counting one more or one less"
    SPACING = "changing one space in a string"
    CALL = "changing which functions are called"
    ORDER = "moving one statement"


# An edit of another kind sometimes only gets around a mistake that is on another line.
AT_THE_MISTAKE = {
    Kind.SPELLING,
    Kind.PUNCTUATION,
    Kind.PRINT,
    Kind.OPERATOR,
    Kind.KEYWORD,
    Kind.INDENTATION,
}


class Change(NamedTuple):
    kind: Kind
    line: int  # The number of the line that the student is pointed to.
    start: int  # The lines from this index up to `end` are replaced by `new`.
    end: int
    new: list[str]


class Token(NamedTuple):
    text: str
    row: int  # The index of its line.
    start: int
    end: int

    def replaced(self, lines: list[str], text: str, kind: Kind) -> Change:
        line = lines[self.row]
        return Change(kind, self.row + 1, self.row, self.row + 1, [line[: self.start] + text + line[self.end :]])


def tokens(lines: list[str], row: int, start: int = 0, end: int | None = None) -> Iterator[Token]:
    """The tokens of one line, without its comment. Unlike Python's tokenizer, this reads any text in any version."""
    for match in _TOKEN.finditer(lines[row], start, len(lines[row]) if end is None else end):
        if not match[0].startswith("#"):
            yield Token(match[0], row, *match.span())


def nearest(name: str, names: Iterable[str], count: int, cutoff: float = 0.0) -> list[str]:
    """The other names that are spelt most like this one, the nearest first."""
    matcher = SequenceMatcher(None, "", name.lower().strip("_"))
    ratios = []
    for other in set(names) - {name}:
        matcher.set_seq1(other.lower().strip("_"))
        if not other.startswith("__") and matcher.real_quick_ratio() >= cutoff and matcher.quick_ratio() >= cutoff:
            ratios.append((-matcher.ratio(), other))
    return [other for ratio, other in sorted(ratios)[:count] if -ratio >= cutoff]
