"""The plain data that crosses between the judge and a worker, as one line of JSON.

The judge trusts nothing that comes back: `decode` and `fits` turn any line into harmless values or an error.
"""

import json
import numbers
import re
import reprlib
from collections.abc import Hashable
from typing import Any

from autograder.harness.spaces import Sealed

MAX_LINE = 4 * 1024 * 1024
MAX_ITEMS = 20_000
MAX_DEPTH = 8
MAX_NUMBER = 1e150  # Its square is still a float.

NUMBER = (int, float)
ADDRESS = re.compile(r" at 0x\w+")  # It differs from run to run.
_short = reprlib.Repr()
_short.maxother = 120


class Odd:
    """Stands for something that is no plain data, such as NaN or a student's own object. It equals nothing."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


def encode(message: dict[str, Any]) -> bytes:
    return json.dumps(message).encode() + b"\n"


def decode(line: bytes) -> Any:
    """Read a line, with tuples for lists. Raises ValueError if it is not one of ours."""
    try:
        return _frozen(json.loads(line), 2 * MAX_DEPTH)
    except RecursionError as error:
        raise ValueError("nested too deeply") from error


def _frozen(value: Any, depth: int) -> Any:
    kind = type(value)
    if kind is float or kind is int:
        return value if -MAX_NUMBER <= value <= MAX_NUMBER else Odd(reprlib.repr(value))
    if depth == 0:
        raise ValueError("nested too deeply")
    if kind is list:
        return tuple([_frozen(item, depth - 1) for item in value])
    if kind is dict:
        if "odd" in value:
            return Odd(str(value["odd"])[:200])
        return {key: _frozen(item, depth - 1) for key, item in value.items()}
    return value


def fits(value: Any, shape: Any) -> bool:
    """Whether a decoded value has this shape: a type or tuple of types, [shape], or {key: shape}."""
    if isinstance(shape, list):
        return type(value) is tuple and all(fits(item, shape[0]) for item in value)
    if isinstance(shape, dict):
        return type(value) is dict and all(key in value and fits(value[key], shape[key]) for key in shape)
    if shape is Hashable:
        try:
            hash(value)
        except TypeError:
            return False
    return isinstance(value, shape)


def plain(value: Any) -> Any:
    """In the worker: what student code returned, as bounded data for JSON."""
    room = MAX_ITEMS

    def convert(item: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        kind = type(item)
        if kind is float or item is None or kind is bool:
            return item
        if kind is Sealed:
            return item._inside
        if kind is int or isinstance(item, numbers.Integral):
            return int(item) if int(item).bit_length() < 1000 else {"odd": "a huge number"}
        if isinstance(item, (list, tuple)):
            if depth == MAX_DEPTH or len(item) > room:
                return {"odd": f"a huge or endless {kind.__name__}"}
            return [convert(part, depth + 1) for part in item]
        if isinstance(item, numbers.Real):
            return float(item)
        if kind.__module__ == "numpy" and getattr(item, "size", room) < room:
            return convert(item.tolist(), depth)
        return {"odd": ADDRESS.sub("", _short.repr(item))}

    return convert(value, 0)
