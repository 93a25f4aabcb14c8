"""Carries Python values between a check and a worker, as JSON, for the modules' fixtures.

Ordinary values are copied, with their types. A mutable one has a number that both sides know, so that a change on one
side can be made to the same object on the other. Any other object stays in the worker, and only its number crosses.
"""

import json
import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Any

SCALARS = frozenset({type(None), bool, int, float, str})
MUTABLE: dict[str, Any] = {"list": list, "set": set, "dict": dict, "deque": deque}
IMMUTABLE: dict[str, Any] = {"tuple": tuple, "frozenset": frozenset}
# For each of these types: how to take a value apart into scalars, and how to make it from them.
SIMPLE: dict[type, tuple[Callable[[Any], Sequence[Any]], Callable[..., Any]]] = {
    bytes: (lambda value: [value.hex()], bytes.fromhex),
    complex: (lambda value: [value.real, value.imag], complex),
    date: (lambda value: [value.isoformat()], date.fromisoformat),
    Decimal: (lambda value: [str(value)], Decimal),
    Fraction: (lambda value: [value.numerator, value.denominator], lambda top, bottom: Fraction(top, bottom + 0)),
}
MAKERS = {kind.__name__: make for kind, (_, make) in SIMPLE.items()}
NUMERIC_DTYPE = re.compile(r"bool|u?int\d+|float\d+")
MAX_EQUAL_HASHES = 1000  # More would make a set or a dictionary take the grader minutes to build.


def kind_of(value: Any) -> str:
    """The name of the container that a value is copied as, or "" if it is none."""
    kind = type(value)
    if isinstance(value, tuple) and (kind is tuple or hasattr(kind, "_fields")):
        return "tuple"
    if kind.__module__ == "collections" and isinstance(value, dict):
        return "dict"
    if kind.__module__ == "numpy" and kind.__name__ == "ndarray" and NUMERIC_DTYPE.fullmatch(value.dtype.name):
        return "array"
    return kind.__name__ if kind in (list, set, dict, deque, frozenset) else ""


class Table:
    """One side's numbered objects, for the length of one check. The worker's numbers are odd, and the grader's even."""

    def __init__(self, first_number: int) -> None:
        self._next = first_number
        self.objects: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}  # By id().

    def number(self, value: Any) -> int:
        if id(value) not in self._numbers:
            self._next += 2
            self.add(self._next, value)
        return self._numbers[id(value)]

    def add(self, number: int, value: Any) -> None:
        self.objects[number], self._numbers[id(value)] = value, number

    def encode(self, value: Any) -> Any:
        """A scalar stands for itself, and all else is a list that begins with the name of its kind."""
        if type(value) in SCALARS:
            return value
        if type(value) in SIMPLE:
            return [type(value).__name__, *SIMPLE[type(value)][0](value)]
        if type(value).__module__ == "numpy" and isinstance(value, sys.modules["numpy"].generic):
            return self.encode(value.item())
        kind = kind_of(value)
        if kind == "array":
            return [kind, self.number(value), value.tolist(), value.dtype.name]
        if not kind:
            return self.encode_object(value)
        items = self._encode_all([part for pair in value.items() for part in pair] if kind == "dict" else value)
        if kind.endswith("set"):
            items.sort(key=repr)  # Otherwise the order would depend on the grader's hash seed.
        return [kind, self.number(value) if kind in MUTABLE else 0, items]

    def _encode_all(self, values: Iterable[Any]) -> list[Any]:
        return list(values) if SCALARS.issuperset(map(type, values)) else [self.encode(value) for value in values]

    def encode_object(self, value: Any) -> Any:
        """An object that stays here: its number, its class's name and its methods' names."""
        kind = type(value)
        methods = [name for name in dir(kind) if name[0] != "_" and callable(getattr(kind, name, None))]
        return ["object", self.number(value), kind.__name__, methods]

    def decode(self, node: Any) -> Any:
        """The value that `encode` was given. A container that this side already has is brought up to date."""
        if type(node) in SCALARS:
            return node
        kind, *parts = node
        if kind in MAKERS:
            return MAKERS[kind](*parts)
        if kind == "object":
            return self.decode_object(*parts)
        number, items, *dtype = parts
        if kind == "array":
            return self._array(number, items, *dtype)
        values = [item if type(item) in SCALARS else self.decode(item) for item in items]
        keys = values[::2] if kind == "dict" else values if kind.endswith("set") else []
        if len(keys) - len(set(map(hash, keys))) > MAX_EQUAL_HASHES:
            raise ValueError("too many keys have one hash")
        if kind in IMMUTABLE:
            return IMMUTABLE[kind](values)
        if number not in self.objects:
            self.add(number, MUTABLE[kind]())
        container = self.objects[number]
        container.clear()
        content = dict(zip(keys, values[1::2], strict=True)) if kind == "dict" else values
        (container.update if kind in ("dict", "set") else container.extend)(content)
        return container

    def decode_object(self, number: int, *_: Any) -> Any:
        return self.objects[number]

    def _array(self, number: int, items: Any, dtype: str) -> Any:
        import numpy

        if not NUMERIC_DTYPE.fullmatch(dtype):
            raise ValueError(dtype)
        array = numpy.array(items, dtype)
        if number in self.objects:
            self.objects[number][...] = array
        else:
            self.add(number, array)
        return self.objects[number]


def receive(namespace: dict[str, Any], message: str) -> None:
    """In the worker, before a call: make its operands, as the list `operands`."""
    table = namespace.setdefault("__table", Table(1))
    namespace["operands"], namespace["result"] = [table.decode(node) for node in json.loads(message)], None


def reply(namespace: dict[str, Any], watched: list[int]) -> list[Any] | str:
    """In the worker, after a call: its result, and the containers that it may have changed, or else why not."""
    table = namespace["__table"]
    try:
        return [table.encode(value) for value in (namespace["result"], *map(table.objects.get, watched))]
    except RecursionError:
        return "it holds itself, or is nested too deeply"
