"""Finds the functions and the comments in a student's file, even if it does not parse."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from parso.python.token import PythonTokenTypes
from parso.python.tokenize import tokenize
from parso.utils import PythonVersionInfo

# On some text parso's time grows with the square of its length, so it reads no more than any real file holds.
MAX_CHARACTERS, MAX_WIDTH = 40_000, 1_000
PYTHON = PythonVersionInfo(3, 12)
LONG_QUOTES = ('"""', "'''")


@dataclass
class Outline:
    """Lines are counted from 1."""

    functions: dict[int, str] = field(default_factory=dict)  # The function that each line is in, with its class.
    prose: dict[int, str] = field(default_factory=dict)  # The comment, or the text in triple quotes, on each line.
    names: dict[int, list[str]] = field(default_factory=dict)  # The names that the code on each line uses.


def outline(lines: Sequence[str]) -> Outline:
    """Use parso's tokens and not its tree, which leaves out a function whose header has a syntax error."""
    found = Outline()
    code = "\n".join(line[:MAX_WIDTH] for line in lines)[:MAX_CHARACTERS] + "\n"
    statements: list[tuple[int, int, list[str]]] = []  # The first line, the column and the tokens of each.
    is_new = True
    for kind, string, (line, column), prefix in tokenize(code, version_info=PYTHON):
        if "#" in prefix:
            for number, text in enumerate(prefix.split("\n"), line - prefix.count("\n")):
                if "#" in text:
                    found.prose[number] = text.strip().lstrip("#").strip()
        if kind is PythonTokenTypes.NEWLINE:
            is_new = True
        elif string:
            if is_new or (string in ("def", "class") and statements[-1][2] != ["async"]):
                statements.append((line, column, []))
            statements[-1][2].append(string)
            is_new = False
            if kind is PythonTokenTypes.NAME:
                found.names.setdefault(line, []).append(string)
            elif string.startswith(LONG_QUOTES):
                texts = string.strip(string[0]).split("\n")
                found.prose |= {number: text.strip() for number, text in enumerate(texts, line)}
    found.functions = _functions(lines[: code.count("\n")], statements)
    return found


def _functions(lines: Sequence[str], statements: Sequence[tuple[int, int, list[str]]]) -> dict[int, str]:
    """A function runs until a statement is indented no further than its header. It has the comments just above it."""
    changes: dict[int, str] = {}  # The function that begins on a line, or "" where one ends.
    owner, owner_column, function_column = "", -1, None
    for line, column, tokens in statements:
        if function_column is not None and column > function_column:
            continue
        keyword, name, *_ = [*(token for token in tokens[:3] if token != "async"), "", ""]
        if keyword == "class":
            owner, owner_column = f"{name}.", column
        elif column <= owner_column and keyword != "def":
            owner, owner_column = "", -1
        function_column = column if keyword == "def" else None
        above = tuple(lines[line - 1][:column] + start for start in "#@")
        while line > 1 and lines[line - 2].startswith(above):
            line -= 1
            changes.pop(line, None)
        changes[line] = f"{owner * (column > owner_column)}{name}" if keyword == "def" else ""
    current = ""
    return {number: (current := changes.get(number, current)) for number in range(1, len(lines) + 1)}
