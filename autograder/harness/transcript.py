"""Writes the calls that a check made as a program that a student can run."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from autograder.harness.values import MUTABLE, kind_of

IMPORTS = {
    "Decimal(": "from decimal import Decimal",
    "Fraction(": "from fractions import Fraction",
    "datetime.date(": "import datetime",
    "deque(": "from collections import deque",
    "numpy.array(": "import numpy",
}


@dataclass(frozen=True)
class Operand:
    value: Any
    literal: str  # As it was just before the call.


@dataclass
class Call:
    template: str  # Its code, with {} for each operand.
    operands: Sequence[Operand]
    changed_by_check: Sequence[Operand]  # Containers that the check has changed since the last call.
    is_statement: bool = False
    output_is_checked: bool = False
    result: Any = None
    variable: str = ""  # The result's, if it holds objects that stay in the worker.
    shown_after: Sequence[Any] = ()  # Containers whose state after the call may be what is wrong.


def is_mutable(value: Any) -> bool:
    return kind_of(value) in (*MUTABLE, "array")


def literal(value: Any) -> str:
    """Code for a value. An object that stays in the worker has its own, as `_code`."""
    kind = kind_of(value)
    if type(value) in (list, tuple) and {int, str}.issuperset(map(type, value)):
        return repr(value)
    if kind == "array":
        return f"numpy.array({literal(value.tolist())})"
    if kind == "dict":
        return "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in value.items()) + "}"
    if kind:
        items = sorted(map(literal, value)) if kind.endswith("set") else list(map(literal, value))
        text = ", ".join(items)
        forms = {"list": f"[{text}]", "tuple": f"({text}{',' * (len(items) == 1)})", "set": f"{{{text}}}"}
        return forms[kind] if kind in forms and (items or kind != "set") else f"{kind}([{text}])".replace("([])", "()")
    if isinstance(value, float):
        return float.__repr__(value) if math.isfinite(value) else f"float('{value}')"
    return str(getattr(value, "_code", None) or repr(value))


def program(calls: Sequence[Call]) -> list[str]:
    """Lines that make the calls and print what they give. A container gets a variable only if it is used twice."""
    uses: Counter[int] = Counter()
    for call in calls:
        operands = [operand.value for operand in (*call.operands, *call.changed_by_check)]
        uses.update(id(value) for value in (*operands, call.result, *call.shown_after) if is_mutable(value))
    names: dict[int, str] = {}
    lines = []

    def name(value: Any) -> str:
        return names.setdefault(id(value), f"{kind_of(value)}{len(names) + 1}")

    for call in calls:
        for operand in (*call.changed_by_check, *call.operands):
            if uses[id(operand.value)] > 1 and id(operand.value) not in names:
                lines.append(f"{name(operand.value)} = {operand.literal}")
            elif any(operand is changed for changed in call.changed_by_check):
                lines += _refill(name(operand.value), operand)
        code = call.template.format(*(names.get(id(operand.value), operand.literal) for operand in call.operands))
        variable = call.variable
        if uses[id(call.result)] > 1 and id(call.result) not in names:
            variable = names[id(call.result)] = variable or name(call.result)
        if variable:
            lines.append(f"{variable} = {code}")
            lines += [f"print({variable})"] * bool(kind_of(call.result) or call is calls[-1])
        elif is_mutable(call.result) and any(call.result is operand.value for operand in call.operands):
            lines += [f"result = {code}", f"print(result, result is {name(call.result)})"]
        elif call.output_is_checked and call.result is None:
            lines.append(f"{code}  # The check reads what this prints.")
        elif call.is_statement or (call.result is None and call is not calls[-1]):
            lines.append(code)
        else:
            lines.append(f"print(repr({code}))" if isinstance(call.result, str) else f"print({code})")
        lines += [f"print({names[id(value)]})" for value in call.shown_after if id(value) in names]
    return [*imports(lines), *lines]


def imports(lines: Sequence[str]) -> list[str]:
    """The imports that the literals in these lines need."""
    return [statement for call, statement in IMPORTS.items() if any(call in line for line in lines)]


def _refill(name: str, operand: Operand) -> list[str]:
    if kind_of(operand.value) in ("list", "array"):
        return [f"{name}[:] = {operand.literal}"]
    return [
        f"{name}.clear()",
        f"{name}.{'extend' if kind_of(operand.value) == 'deque' else 'update'}({operand.literal})",
    ]
