"""Edits of one token: a name, an attribute, an operator, a keyword, a number or a string's prefix."""

import ast
import builtins
import keyword
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from autograder.harness.worker.edits import Change, Kind, Token, nearest, tokens
from autograder.harness.worker.layout import without_comment

# Any member of a group may be typed for another.
OPERATORS = (
    *("< <= > >= == !=", "= == += -=", "+ - * /", "/ // %", "* ** ^", "+= -= *= /=", "/= //=", "=+ +=", "=- -="),
    *("& and", "| or", "and or", "is ==", "in =="),
)
KEYWORDS = ("break continue pass", "if while", "if elif", "True False", "None 0")
NAMES = (
    *("min max", "any all", "sum len", "int float round", "append extend", "pop remove", "index count find"),
    *("keys values items", "upper lower", "floor ceil", "sort reverse", "sorted reversed", "list tuple set"),
    *("startswith endswith", "randint randrange", "strip split", "range enumerate"),
)
KEYWORD_ARGUMENTS = ("key", "reverse", "default", "start", "strict", "sep", "end")
INFINITY = 'float("inf")'
LONGEST_STRING = 60
GETS_A_VALUE = re.compile(r"[\w\s,()]*(=(?!=)|\bin\b)")  # What follows a variable where it is given a value.
LARGE = 99  # A number from here up may stand for infinity.


@dataclass
class Scope:
    """A function, and what a run of its failing case showed of it."""

    lines: list[str]
    node: ast.FunctionDef
    values: Mapping[str, Any]  # Of its variables and of the module's.
    error: BaseException | None

    def __post_init__(self) -> None:
        nodes = list(ast.walk(self.node))
        self.parameters = [node.arg for node in nodes if isinstance(node, ast.arg)]
        stored = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        self.variables = list(dict.fromkeys(self.parameters + stored))
        names = dict.fromkeys(node.id for node in nodes if isinstance(node, ast.Name))
        self.undefined = [name for name in names if not self.is_defined(name)]
        self.read_once = [name for name in self.variables if _is_read_once(nodes, name)]
        self.text = "\n".join(map(without_comment, self.lines[self.node.lineno : self.node.end_lineno]))
        self.own_attributes = _attributes(self.values["self"]) if "self" in self.values else []

    def is_defined(self, name: str) -> bool:
        return name in self.variables or name in self.values or hasattr(builtins, name)


def changes(scope: Scope, rows: Iterable[int]) -> Iterator[Change]:
    lines = scope.lines
    for row in rows:
        found = list(_with_fields(lines, row))
        for token in found:
            before, after = lines[row][: token.start].rstrip(), lines[row][token.end :].lstrip()
            for text, kind in _replacements(scope, token.text, before, after):
                yield token.replaced(lines, text, kind)
            if token.text in ("self", "not", "-"):
                rest = re.sub(r"^\._?| ", "", lines[row][token.end : token.end + 2], count=1)
                kind = Kind.NAME if token.text == "self" else Kind.OPERATOR
                yield token._replace(end=token.end + 2).replaced(lines, rest, kind)
        yield from _missing_attribute(scope, row)
    yield from _renamed_builtins(scope)


def neighbours(text: str, groups: Iterable[str]) -> list[str]:
    words = [word for group in groups if text in group.split() for word in group.split() if word != text]
    return [f" {word} " if word in ("and", "or") else word for word in words]


def _with_fields(lines: list[str], row: int) -> Iterator[Token]:
    """A line's tokens, with those between the braces of its f-strings."""
    for token in tokens(lines, row):
        yield token
        if re.match("[fF][\"']", token.text):
            for field in re.finditer(r"\{([^{}:!]+)", token.text):
                yield from tokens(lines, row, token.start + field.start(1), token.start + field.end(1))


def _replacements(scope: Scope, text: str, before: str, after: str) -> Iterator[tuple[str, Kind]]:
    for groups, kind in ((OPERATORS, Kind.OPERATOR), (KEYWORDS, Kind.KEYWORD), (NAMES, Kind.NAME)):
        # To multiply or divide by 1 only hides a mistaken "+ 1". Taking that out is another edit.
        is_by_one = text in "+-" and re.match(r"1\b(?!\.)", after)
        yield from ((word, kind) for word in neighbours(text, groups) if not (is_by_one and word in "*/"))
    if text == "=" and re.search(rf"(?m)^{re.escape(before.lstrip())} = 1$", scope.text):  # It starts a product.
        yield "*=", Kind.OPERATOR
    if re.match("[fF][\"']", text) and isinstance(scope.error, ValueError):  # Such formats take only whole numbers.
        yield re.sub(r"\{([^{}:]+)(:\d*[xXd]\})", r"{round(\1)\2", text), Kind.CALL
    if len(text) > 1 and text[-1] in "\"'":
        yield from ((other, Kind.SPACING) for other in _respaced(text))
    if text in ("if", "elif", "while", "and", "or"):
        yield f"{text} not", Kind.OPERATOR
    elif text in ("in", "!="):
        yield "not in", Kind.OPERATOR
    elif text == "None" and before.endswith("return"):
        yield from ((empty, Kind.VALUE) for empty in ("[]", '""', "False"))
    elif text[0] in "\"'" and "{" in text:
        yield f"f{text}", Kind.STRING
    elif text.strip("\"'") in ("inf", "-inf") and len(text) > 4:
        yield ('"inf"' if "-" in text else '"-inf"'), Kind.VALUE
    elif text[0].isdigit():
        yield from ((number, Kind.VALUE) for number in _numbers(text, before))
    elif text.isidentifier() and not keyword.iskeyword(text):
        yield from (_attribute if before.endswith(".") else _name)(scope, text, before, after)


def _respaced(string: str) -> Iterator[str]:
    """A short string with one space fewer, or with one more beside a mark or at an end."""
    start = string.index(string[-1]) + 1
    for place in range(start, len(string) if len(string) <= LONGEST_STRING else 0):
        if string[place] == " ":
            yield string[:place] + string[place + 1 :]
        elif not (string[place - 1 : place + 1].isalnum() or string[place - 1] in " {\\" or string[place] == "}"):
            yield f"{string[:place]} {string[place:]}"


def _numbers(text: str, before: str) -> Iterator[str]:
    """An answer that is typed out, alone or in a table, is no slip."""
    with suppress(ValueError):
        number = float(text)
        is_answer = (before.endswith("return") and number > 1) or before.count(",") > 3 or "{" in before
        if text.isdigit() and not is_answer:
            yield from (str(int(text) + step) for step in (1, -1))
        if before.endswith("=") and (number <= 1 or number >= LARGE):
            yield from [INFINITY, f"-{INFINITY}"]


def _name(scope: Scope, name: str, before: str, after: str) -> Iterator[tuple[str, Kind]]:
    is_unset = not scope.is_defined(name) or f"'{name}'" in str(scope.error) * isinstance(scope.error, NameError)
    if before.endswith(("(", ",")) and re.match("=(?!=)", after):  # It names an argument, and is no variable.
        yield from ((other, Kind.SPELLING) for other in nearest(name, [*KEYWORD_ARGUMENTS, *scope.variables], 1, 0.7))
        is_unset &= before.count("(") == before.count(")")
    kind = Kind.SPELLING if is_unset else Kind.NAME
    for attribute in nearest(name, scope.own_attributes, 2, 0.7 if is_unset else 1):
        yield f"self.{attribute}", kind
    if name in scope.own_attributes:
        yield f"self.{name}", Kind.SPELLING
    if is_unset:
        known = [*scope.variables, *scope.values, *dir(builtins)]
        yield from ((other, kind) for other in nearest(name, known, 3, 0.7))
        modules = [(key, value) for key, value in scope.values.items() if isinstance(value, type(ast))]
        yield from ((f"{key}.{name}", kind) for key, module in modules if hasattr(module, name))
        yield from [("None", kind)] * (name.lower() in ("null", "nil"))
    if name in scope.variables and GETS_A_VALUE.match(after):
        yield from ((other, Kind.SPELLING) for other in scope.undefined)
    if (name in scope.variables or is_unset) and name != "self" and not _is_only_use(scope, name, after):
        others = [
            other for other in nearest(name, scope.variables, 12) if other != "self" and _fits(scope, other, after)
        ]
        yield from ((other, Kind.NAME) for other in others)


def _is_only_use(scope: Scope, name: str, after: str) -> bool:
    """Whether this is the one place that reads a result. Another name there would bypass the work, and not mend it."""
    return name in scope.read_once and not GETS_A_VALUE.match(after) and not scope.error


def _is_read_once(nodes: list[ast.AST], name: str) -> bool:
    """Whether a variable is given a value several times, and is read in only one other place."""
    assignments = [node for node in nodes if isinstance(node, ast.Assign)]
    updates = [each for each in assignments if any(getattr(target, "id", "") == name for target in each.targets)]
    within_updates = {node for each in updates for node in ast.walk(each)}
    reads = [node for node in nodes if getattr(node, "id", "") == name and node not in within_updates]
    return len(updates) > 1 and len(reads) == 1


def _fits(scope: Scope, name: str, after: str) -> bool:
    """Whether the variable can be used as the code that follows it does, as far as its value was seen."""
    if name not in scope.values:
        return True
    use = re.match(r"\.(\w+)", after)
    return hasattr(
        scope.values[name], use[1] if use else {"(": "__call__", "[": "__getitem__"}.get(after[:1], "__eq__")
    )


def _attribute(scope: Scope, name: str, before: str, after: str) -> Iterator[tuple[str, Kind]]:
    owner, error = re.search(r"(?<![\w.])(\w+)\.$", before), scope.error
    if owner and owner[1] == "self" and "self" in scope.values:
        is_called = after.startswith("(")
        alike = [each for each in scope.own_attributes if _is_callable(scope.values["self"], each) == is_called]
        kind = Kind.NAME if name in scope.own_attributes else Kind.SPELLING
        yield from ((other, kind) for other in nearest(name, alike, 8))
    elif isinstance(error, AttributeError) and error.name == name:
        known = _attributes(error.obj)
        yield from ((other, Kind.SPELLING) for other in nearest(name, known, 12 if len(known) <= 12 else 4))
    elif owner and owner[1] in scope.values:
        yield from ((other, Kind.NAME) for other in nearest(name, _attributes(scope.values[owner[1]]), 2, 0.85))


def _missing_attribute(scope: Scope, row: int) -> Iterator[Change]:
    """An attribute that the case could not find may have been set here, misspelt or without its `self.`."""
    missing = scope.error.name if isinstance(scope.error, AttributeError) else None
    target = re.match(r"\s*((?:self\.)?(\w+))\s*[:=]", scope.lines[row])
    is_alike = missing and target and (target[2] == missing or nearest(missing, [target[2]], 1, 0.7))
    if target and is_alike and "self" in scope.parameters:
        yield Token(target[1], row, *target.span(1)).replaced(scope.lines, f"self.{missing}", Kind.SPELLING)


def _is_callable(owner: Any, attribute: str) -> bool:
    """A property is not read, since that would run the student's code."""
    is_property = isinstance(getattr(type(owner), attribute, None), property)
    return not is_property and callable(getattr(owner, attribute, None))


def _attributes(value: Any) -> list[str]:
    return [name for name in dir(value) if not name.startswith("__")]


def _renamed_builtins(scope: Scope) -> Iterator[Change]:
    """A variable with the name of a built-in function hides that function. Giving it another name is one edit."""
    start, end = scope.node.lineno - 1, scope.node.end_lineno or 0
    old = scope.lines[start:end]
    for name in (name for name in scope.variables if name not in scope.parameters and hasattr(builtins, name)):
        new = [re.sub(rf"(?<![\w.]){name}\b(?!\s*\()", f"my_{name}", line) for line in old]
        stores = [node.lineno for node in ast.walk(scope.node) if isinstance(node, ast.Name) and node.id == name]
        if re.search(rf"(?<![\w.]){name}\s*\(", "\n".join(old)):
            yield Change(Kind.RENAMING, min(stores), start, end, new)
