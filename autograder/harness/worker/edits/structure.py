"""Edits of a whole expression or statement: brackets, swaps, one more or less, results, and the place of a line."""

import ast
import inspect
import re
from collections.abc import Collection, Iterator
from typing import Any

from autograder.harness.worker.edits import Change, Kind
from autograder.harness.worker.edits.words import Scope
from autograder.harness.worker.layout import leading_space

Replacement = tuple[Any, str, Kind]  # A node, and the text to put in its place.
COMPOUND = (ast.For, ast.While, ast.If, ast.With)


def changes(scope: Scope, own: Collection[int], reached: Collection[int]) -> Iterator[Change]:
    """`own` holds the numbers of the student's lines, and `reached` those of them that the failing case ran."""
    lines = scope.lines
    for node in _nodes(scope.node):
        if (node.target if isinstance(node, ast.comprehension) else node).lineno in reached:
            for old, text, kind in (*_expressions(scope, node), *_results(scope, node)):
                first, last = lines[old.lineno - 1].encode(), lines[old.end_lineno - 1].encode()
                new = first[: old.col_offset].decode() + text + last[old.end_col_offset :].decode()
                yield Change(kind, old.lineno, old.lineno - 1, old.end_lineno, new.split("\n"))
        for block in (getattr(node, name, None) for name in ("body", "orelse") if isinstance(node, ast.stmt)):
            if block:
                yield from _moves(lines, node, block, own, scope.node)
    yield from _additions(scope, own)


def _nodes(node: Any) -> Iterator[Any]:
    """Python's versions disagree about positions inside an f-string, so that is left whole."""
    if isinstance(node, (ast.stmt, ast.expr, ast.comprehension)):
        yield node
    if not isinstance(node, ast.JoinedStr):
        for child in ast.iter_child_nodes(node):
            yield from _nodes(child)


def _text(lines: list[str], node: Any) -> str:
    rows = [line.encode() for line in lines[node.lineno - 1 : node.end_lineno]]
    rows[-1] = rows[-1][: node.end_col_offset]
    return b"\n".join(rows)[node.col_offset :].decode()


def _expressions(scope: Scope, node: Any) -> Iterator[Replacement]:
    def text(part: Any) -> str:
        return _text(scope.lines, part)

    def swapped(parts: list[Any]) -> Iterator[Replacement]:
        for first, second in zip(parts, parts[1:], strict=False):  # noqa: RUF007
            left, middle, right = text(node).partition(text(first))
            yield node, left + text(second) + right.replace(text(second), middle, 1), Kind.SWAP

    def offsets(*parts: Any) -> Iterator[Replacement]:
        for part in parts:
            if isinstance(part, (ast.Name, ast.Attribute, ast.Call, ast.BinOp)):
                yield from ((part, f"{text(part)} {sign} 1", Kind.OFFSET) for sign in "-+")

    def in_list(*parts: Any) -> Iterator[Replacement]:
        for part in parts:
            if isinstance(part, (ast.Name, ast.Subscript)):
                yield from ((part, form.format(text(part)), Kind.BRACKETS) for form in ("[{}]", "({},)"))
                yield part, f"str({text(part)})", Kind.CALL

    match node:
        case ast.Call(func=function, args=arguments, keywords=keywords):
            yield from swapped(arguments)
            if isinstance(scope.error, TypeError):
                for each in arguments:
                    yield (
                        node,
                        re.sub(rf"(?<=[(,]) ?{re.escape(text(each))}(, ?|(?=\)))", "", text(node), count=1),
                        Kind.ARGUMENT,
                    )
            is_statement = scope.lines[node.lineno - 1].lstrip().startswith(text(node))  # Removing it is another edit.
            if not arguments and not keywords and not is_statement:
                yield node, text(function), Kind.BRACKETS
            if len(arguments) == 1 and not keywords and not is_statement:
                yield node, f"{text(function)}[{text(arguments[0])}]", Kind.BRACKETS
                yield node, text(arguments[0]), Kind.CALL
                yield from [(node, f"[{text(arguments[0])}]", Kind.BRACKETS)] * (text(function) == "list")
            if text(function).endswith(("range", "randint")):
                yield from offsets(*arguments)
                yield from ((each, f"len({text(each)})", Kind.CALL) for each in arguments[-1:])
            if text(function) == "len":
                yield from ((node, f"({text(node)} {sign} 1)", Kind.OFFSET) for sign in "-+")
        case ast.Subscript(value=value, slice=ast.Slice(lower=lower, upper=upper)):
            yield from offsets(lower, upper)
        case ast.Subscript(value=value, slice=index):
            yield from offsets(index)
            yield node, f"{text(value)}({text(index)})", Kind.BRACKETS
            yield node, text(value), Kind.BRACKETS
        case ast.BinOp(left=left, op=operator, right=right):
            if isinstance(right, ast.Constant) and right.value == 1:
                yield node, text(left), Kind.OFFSET
            if not isinstance(operator, ast.Mult):
                yield from swapped([left, right])
            if isinstance(operator, ast.Add) and isinstance(scope.error, TypeError):
                yield from in_list(left, right)
            if isinstance(left, ast.BinOp):  # As in a / b + c, where a / (b + c) is meant.
                head, first, rest = text(node).partition(text(left))
                start = first.rindex(text(left.right))
                yield node, f"{head}{first[:start]}({first[start:]}{rest})", Kind.BRACKETS
            if isinstance(right, ast.BinOp):  # As in a + b / c, where (a + b) / c is meant.
                end = text(node).rindex(text(right)) + len(text(right.left))
                yield node, f"({text(node)[:end]}){text(node)[end:]}", Kind.BRACKETS
        case ast.AugAssign(op=ast.Add(), value=value):
            yield from in_list(value)
        case ast.Compare(left=left, ops=[operator], comparators=[ast.List(elts=[]) | ast.Tuple(elts=[])]):
            yield node, f"len({text(left)}) {'==' if isinstance(operator, ast.Eq) else '!='} 0", Kind.VALUE
        case ast.Compare(left=left, comparators=[*_, inner, ast.Constant(value=True | False)]):
            first, last, rest = text(node).partition(text(inner))  # In `a in b == True`, Python compares b with True.
            yield node, f"({first}{last}){rest}", Kind.BRACKETS
        case ast.Tuple(elts=[part]):
            yield node, text(part), Kind.PUNCTUATION
        case ast.Tuple(elts=parts) if len(parts) <= 3:
            yield from swapped(parts)
            yield node, f"[{', '.join(map(text, parts))}]", Kind.BRACKETS
        case ast.List(elts=parts) if len(parts) <= 3:
            yield from ((node, text(part), Kind.BRACKETS) for part in parts[:1] if not parts[1:])
            yield node, f"({''.join(f'{text(part)},' for part in parts)})", Kind.BRACKETS
        case ast.For(iter=source) | ast.comprehension(iter=source):
            for form in ("range({})", "range(len({}))", "enumerate({})", "list({})", "{}.items()"):
                yield source, form.format(text(source)), Kind.CALL
        case ast.Assign(value=ast.Name() | ast.Attribute() as value):
            yield value, f"list({text(value)})", Kind.CALL
        case ast.Return(value=ast.Name() as value):
            yield from offsets(value)
        case ast.IfExp(body=first, orelse=second):
            yield from swapped([first, second])
    if isinstance(node, ast.Attribute) and _is_uncalled_method(scope, node):
        yield node, f"{text(node)}()", Kind.BRACKETS


def _is_uncalled_method(scope: Scope, node: ast.Attribute) -> bool:
    """It may be one if the object that it belongs to was not seen."""
    is_called = scope.lines[(node.end_lineno or 0) - 1].encode()[node.end_col_offset :].startswith(b"(")
    owner = scope.values.get(getattr(node.value, "id", ""))
    may_be_method = owner is None or callable(inspect.getattr_static(owner, node.attr, None))
    return isinstance(node.ctx, ast.Load) and not is_called and may_be_method


def _results(scope: Scope, node: Any) -> Iterator[Replacement]:
    """A result that is printed, dropped, returned too soon, or stored although there is none."""
    lines = scope.lines
    match node:
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[value])):
            yield node, f"return {_text(lines, value)}", Kind.PRINT
        case ast.Expr(value=value) if not isinstance(value, ast.Constant):
            if not isinstance(scope.node.returns, ast.Constant):  # Its header does not say that it returns None.
                yield node, f"return {_text(lines, value)}", Kind.RESULT
            names = [each.id for each in _nodes(value) if isinstance(each, ast.Name)]
            # The result may be meant for a variable that it is made from, or for one that ends a loop.
            loops = [each.test for each in ast.walk(scope.node) if isinstance(each, ast.While)]
            names = names[:2] + [each.id for test in loops for each in _nodes(test) if isinstance(each, ast.Name)]
            for name in (name for name in names if name != "self" and name in scope.variables):
                yield node, f"{name} = {_text(lines, value)}", Kind.RESULT
        case ast.Return(value=value) if value:
            yield node, f"print({_text(lines, value)})", Kind.PRINT
        case ast.Assign(value=ast.Call(func=ast.Attribute()) as value):
            yield node, _text(lines, value), Kind.RESULT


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
        if isinstance(statement, ast.FunctionDef) and statement.name == function.name:  # The header is there twice.
            extra = statement.body[0].col_offset - statement.col_offset
            body = [row[extra:] for row in lines[statement.body[0].lineno - 1 : statement.end_lineno]]
            yield Change(Kind.REMOVAL, statement.lineno, statement.lineno - 1, statement.end_lineno or 0, body)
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
    if isinstance(scope.error, NameError) and (name := str(scope.error).split("'")[1:2]):
        for line in [statement.lineno for statement in body if statement.lineno in own][:1]:
            for value in ("0", "[]", '""', "True", "False"):
                yield Change(Kind.FIRST_VALUE, line, line - 1, line - 1, [f"{margin}{name[0]} = {value}"])
    last = body[-1]
    gives_nothing = isinstance(last, ast.Return) and ast.unparse(last) in ("return", "return None")
    if (gives_nothing or not isinstance(last, ast.Return)) and not isinstance(scope.node.returns, ast.Constant):
        end, names = last.end_lineno or 0, [name for name in scope.variables if name != "self"]
        sizes = [f"len({name})" for name in scope.parameters if hasattr(scope.values.get(name), "__len__")]
        for result in (*names, *sizes, "False", "True"):
            yield Change(Kind.RETURN, end, end - gives_nothing, end, [f"{margin}return {result}"])
