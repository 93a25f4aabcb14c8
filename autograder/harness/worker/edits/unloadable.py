"""Edits for code that cannot be run as it is: a syntax error, a changed header, or a missing import or slot."""

import ast
import builtins
import itertools
import keyword
import re
import sys
from collections.abc import Iterator
from importlib import import_module

from autograder.harness.worker import authorship, layout
from autograder.harness.worker.edits import Change, Kind, nearest, tokens
from autograder.harness.worker.edits.words import OPERATORS, neighbours
from autograder.harness.worker.layout import Function, leading_space
from autograder.harness.worker.loader import compiled

MAX_LINES = 12  # Of those around a syntax error, so many are edited.
MISTYPED = {
    **{"=": ["==", "in"], "==": ["=", "in"], "=<": ["<="], "=>": [">="], "<>": ["!="], "!": ["not "], "&&": [" and "]},
    **{
        "||": [" or "],
        "++": [" += 1"],
        "--": [" -= 1"],
        ";": [":"],
        ".": [","],
        ",": ["."],
    },
    **{")": ["]", "}"], "]": [")", "}"], "}": [")", "]"], "(": ["["], "[": ["("]},
}
MISUSED = {
    **{"else": ["elif"], "elif": ["else", "if"], "elseif": ["elif"]},
    **{"while": ["if"], "if": ["while"], "of": ["in"], "break": ["return"]},
}
REWRITES = (
    (r"\belse\s+if\b", "elif"),
    (r">>> ?", ""),
    (r"\bprint\s+([^#]*\S)", r"print(\1)"),
    ("[\u201c\u201d\u2018\u2019]", '"'),
    (r"(?<=\w)\(([^()]*)\)(?=\s*[-+*]?=[^=])", r"[\1]"),
)
COMMON_MODULES = ("math", "random", "statistics", "copy", "collections", "itertools", "functools", "string")


def syntax_changes(lines: list[str], function: Function, line: int) -> list[Change]:
    """The changes with which the function compiles. If there are none, those that leave only a later error."""
    margin = function.margin

    def first_error(change: Change) -> int | None:
        text = [*lines[function.start : change.start], *change.new, *lines[change.end : function.end]]
        try:
            compiled(tree := ast.parse("\n".join(["class _:" * bool(margin), *text, f"{margin}pass"])))
        except (SyntaxError, ValueError) as error:
            return function.start + (getattr(error, "lineno", None) or 0) - 1
        return line if len(tree.body) > 2 and authorship.is_empty(tree.body[0]) else None  # Its code is outside it.

    rows = [row for row in range(function.start, function.end) if lines[row].strip()[:1] not in "#"]
    # Python's versions notice an error at different lines, so a short function is edited all through.
    rows = sorted(sorted(_outside_docstrings(lines, rows), key=lambda row: abs(row + 1 - line))[:MAX_LINES])
    errors = [(change, first_error(change)) for change in _candidates(lines, function, rows)]
    mended = [change for change, error in errors if error is None]
    return mended or [change for change, error in errors if error and change.line <= line < error]


def _outside_docstrings(lines: list[str], rows: list[int]) -> Iterator[int]:
    inside = False
    for row in rows:
        quotes = lines[row].count('"""')
        if not inside and not quotes:
            yield row
        inside ^= quotes % 2 == 1


def _candidates(lines: list[str], function: Function, rows: list[int]) -> Iterator[Change]:
    body = lines[function.start : function.end]
    step = function.margin or "    "
    if function.misplaced:
        header = next(row for row in rows if layout.DEFINITION.match(lines[row]))
        old = leading_space(lines[header])
        for end in (function.end, header + 1):
            new = [line and function.margin + line.removeprefix(old) for line in lines[function.start : end]]
            yield Change(Kind.INDENTATION, header + 1, function.start, end, new)
        return
    for row in [row for row in rows if ("\t" in leading_space(lines[row])) != ("\t" in step)][:1]:
        yield Change(Kind.INDENTATION, row + 1, function.start, function.end, [line.expandtabs(4) for line in body])
    margins = sorted(
        {leading_space(lines[row]) + more for row in rows for more in ("", step)}, key=lambda m: (len(m), m)
    )
    code = _outside_docstrings(lines, list(range(function.start, function.end)))
    opened = {row: sum((token.text in "([{") - (token.text in ")]}") for token in tokens(lines, row)) for row in code}
    for row in rows:
        changes = _in_line(lines, row, sum(opened.values()))
        # A line that is a whole statement can be wrong only by its keyword, as `break` outside a loop is.
        is_whole = not sum(opened[above] for above in opened if above < row) and _is_statement(lines[row])
        yield from (change for change in changes if change.kind is Kind.KEYWORD or not is_whole)
    for row in rows:
        old = leading_space(lines[row])
        ends = {row + 1, *(layout.block_end(lines, row, function.end, ends) for ends in (int.__le__, int.__lt__))}
        for end in sorted(ends):
            for margin in (margin for margin in margins if margin != old):
                new = [line and margin + line.removeprefix(old) for line in lines[row:end]]
                yield Change(Kind.INDENTATION, row + 1, row, end, new)
        yield Change(Kind.REMOVAL, row + 1, row, row + 1, [])


def _is_statement(line: str) -> bool:
    code = line.strip()
    try:
        return bool(ast.parse(code + " pass" * code.endswith(":")).body)
    except (SyntaxError, ValueError):
        return False


def _in_line(lines: list[str], row: int, unbalanced: int) -> Iterator[Change]:
    """`unbalanced` is how many more brackets the function opens than it closes."""
    found = list(tokens(lines, row))
    unpaired = [token.text for token in found if token.text in "\"'"]
    missing = [*":,", *(")]}" if unbalanced > 0 else "([" if unbalanced else ""), *unpaired[:1]]
    for pattern, new in REWRITES:
        if re.search(pattern, lines[row]):
            yield Change(Kind.PUNCTUATION, row + 1, row, row + 1, [re.sub(pattern, new, lines[row])])
    known = {*re.findall(r"\w+", "\n".join(lines)), *dir(builtins), *"0123456789"} if unbalanced < 0 else set()
    # Without its opening bracket, a call or an index is one long word that occurs nowhere else.
    for token in (token for token in found if known and "\n".join(lines).count(token.text) == 1):
        splits = [(token.text[:place], token.text[place:]) for place in range(1, len(token.text))]
        likely = sorted((pair for pair in splits if pair[1] in known), key=lambda pair: pair[0] not in known)
        for left, right in likely[:2]:
            yield from (token.replaced(lines, left + mark + right, Kind.PUNCTUATION) for mark in "([")
    for token in reversed(found):
        yield from (token.replaced(lines, token.text + mark, Kind.PUNCTUATION) for mark in missing)
        operators = [*MISTYPED.get(token.text, ()), *neighbours(token.text, OPERATORS)]
        yield from (token.replaced(lines, text, Kind.OPERATOR) for text in operators)
        words = MISUSED.get(token.text) or nearest(token.text, keyword.kwlist, 1, 0.7) * token.text.isalpha()
        yield from (token.replaced(lines, word, Kind.KEYWORD) for word in words)
        yield token.replaced(lines, "", Kind.PUNCTUATION)


def header_changes(lines: list[str], name: str, skeleton: str) -> Iterator[Change]:
    """Put the skeleton's header, with its decorators, on the function of this name or on one that is spelt like it."""
    given_lines = skeleton.split("\n")
    given = {function.name: function for function in layout.functions(given_lines)}
    found = {function.name: function for function in layout.functions(lines)}
    for own in [name] if name in found else nearest(name, found.keys() - given, 1, 0.7):
        start, end = _header(lines, found[own])
        new = given_lines[slice(*_header(given_lines, given[name]))]
        new = [found[own].margin + line.removeprefix(given[name].margin) for line in new]
        yield Change(Kind.HEADER, start + 1, start, end, new)


def _header(lines: list[str], function: Function) -> tuple[int, int]:
    ends = (row for row in range(function.start, function.end) if layout.without_comment(lines[row]).endswith(":"))
    return function.start, next(ends, function.start) + 1


def declarations(lines: list[str], error: BaseException | None, line: int) -> Iterator[Change]:
    """What an error shows to be missing outside the function's body: an import, a slot, or a method's self."""
    if isinstance(error, NameError) and (name := error.name):
        imports = [f"import {name}"] * (name in sys.stdlib_module_names) + ["import numpy as np"] * (name == "np")
        imports += [f"from {each} import {name}" for each in COMMON_MODULES if hasattr(import_module(each), name)]
        yield from (Change(Kind.IMPORT, line or 1, 0, 0, [statement]) for statement in imports)
    rewrites = []
    if isinstance(error, AttributeError) and (missing := re.search(r"no attribute '(\w+)'", str(error))):
        rewrites.append((r"(__slots__\s*=\s*[(\[])", rf'\1"{missing[1]}", ', Kind.SLOT))
        rewrites.append((r"^from (\w+) import \1\b.*", r"import \1", Kind.IMPORT))
    if isinstance(error, TypeError) and (called := re.search(r"\w\.(\w+)\(\) takes", str(error))):
        rewrites.append((rf"(def {called[1]}\()(?!self\b)", r"\1self, ", Kind.HEADER))
    for (pattern, replacement, kind), row in itertools.product(rewrites, range(len(lines))):
        if (new := re.sub(pattern, replacement, lines[row])) != lines[row]:
            yield Change(kind, row + 1, row, row + 1, [new])
