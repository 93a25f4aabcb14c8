"""Edits of a whole statement: moving it, removing it, or adding one that is missing."""

import ast
import itertools
from collections.abc import Collection, Iterator
from typing import Any

from autograder.harness.worker.authorship import statements_in
from autograder.harness.worker.edits import Change, Kind
from autograder.harness.worker.edits.words import Scope
from autograder.harness.worker.layout import leading_space

COMPOUND = (ast.For, ast.While, ast.If, ast.With)


def changes(scope: Scope, own: Collection[int]) -> Iterator[Change]:
    """`own` holds the numbers of the lines at which the student's statements begin."""
    for parent in (scope.node, *statements_in(scope.node)):
        for block in filter(None, (getattr(parent, name, None) for name in ("body", "orelse"))):
            yield from _moves(scope.lines, parent, block, own, scope.node)
    yield from _additions(scope, own)


def _moves(lines: list[str], parent: Any, block: list[Any], own: Collection[int], function: Any) -> Iterator[Change]:
    def rows(statement: Any) -> list[str]:
        return lines[statement.lineno - 1 : statement.end_lineno]

    def moved(statement: Any, index: int, like: Any, kind: Kind) -> Change:
        """Put the statement before the line with this index, indented like another."""
        old, new = leading_space(lines[statement.lineno - 1]), leading_space(lines[like.lineno - 1])
        text = [new + row.removeprefix(old) for row in rows(statement)]
        start, end = statement.lineno - 1, statement.end_lineno
        if index <= start:
            return Change(kind, statement.lineno, index, end, text + lines[index:start])
        return Change(kind, statement.lineno, start, index, lines[end:index] + text)

    for place, statement in enumerate(block):
        if statement.lineno not in own:
            continue
        if not isinstance(statement, COMPOUND) or len(rows(statement)) <= 2:
            nothing = [f"{leading_space(rows(statement)[0])}pass"] * (len(block) == 1)
            yield Change(Kind.REMOVAL, statement.lineno, statement.lineno - 1, statement.end_lineno, nothing)
        is_repeated_header = isinstance(statement, ast.FunctionDef) and statement.name == function.name
        if is_repeated_header or (isinstance(statement, ast.If) and not statement.orelse):
            extra = statement.body[0].col_offset - statement.col_offset
            body = [row[extra:] for row in lines[statement.body[0].lineno - 1 : statement.end_lineno]]
            kind = Kind.REMOVAL if is_repeated_header else Kind.CONDITION
            yield Change(kind, statement.lineno, statement.lineno - 1, statement.end_lineno or 0, body)
        earlier, later = block[place - 1] if place else None, block[place + 1] if block[place + 1 :] else None
        if later:
            yield moved(statement, later.end_lineno, statement, Kind.ORDER)
            if isinstance(later, COMPOUND):
                yield moved(statement, later.body[0].lineno - 1, later.body[0], Kind.ORDER)
        while isinstance(earlier, COMPOUND):
            earlier = (getattr(earlier, "orelse", None) or earlier.body)[-1]
            yield moved(statement, statement.lineno - 1, earlier, Kind.INDENTATION)
        if parent is not function and len(block) > 1:
            yield moved(statement, parent.lineno - 1, parent, Kind.ORDER)
            yield moved(statement, parent.end_lineno, parent, Kind.ORDER if later else Kind.INDENTATION)
    if isinstance(parent, (ast.For, ast.While)) and isinstance(last := block[-1], ast.If) and last.lineno in own:
        for statement in last.orelse[:1]:  # An `else: return` that ends a loop in its first turn.
            if isinstance(statement, ast.Return) and lines[statement.lineno - 2].strip() == "else:":
                change = moved(statement, parent.end_lineno or 0, parent, Kind.ORDER)
                yield change._replace(start=change.start - 1)


def _additions(scope: Scope, own: Collection[int]) -> Iterator[Change]:
    """A variable that is never given its first value, or a result that is never returned."""
    lines, body = scope.lines, scope.node.body
    margin = leading_space(lines[body[-1].lineno - 1])
    unset = str(scope.error).split("'")[1:2] if isinstance(scope.error, NameError) else []
    if "NoneType" in str(scope.error):
        unset = [name for name in scope.variables if scope.values.get(name, "") is None]
    loops = [each.lineno for each in statements_in(scope.node) if isinstance(each, (ast.For, ast.While))]
    places = [min(own), *(line for line in loops if line in own)]
    for name, first, value in itertools.product(unset, places, ("0", "[]", '""', "True", "False")):
        yield Change(
            Kind.FIRST_VALUE, first, first - 1, first - 1, [f"{leading_space(lines[first - 1])}{name} = {value}"]
        )
    last = body[-1]
    gives_nothing = isinstance(last, ast.Return) and ast.unparse(last) in ("return", "return None")
    if (gives_nothing or not isinstance(last, ast.Return)) and not isinstance(scope.node.returns, ast.Constant):
        end, names = last.end_lineno or 0, [name for name in scope.variables if name != "self"]
        sizes = [f"len({name})" for name in scope.parameters if hasattr(scope.values.get(name), "__len__")]
        for result in (*names, *sizes, "False", "True"):
            yield Change(Kind.RETURN, end, end - gives_nothing, end, [f"{margin}return {result}"])
