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
MAX_VALUE = 200_000
MAX_DEPTH = 16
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
        return _frozen(json.loads(line), MAX_DEPTH)
    except RecursionError as error:
        raise ValueError("nested too deeply") from error


def _frozen(value: Any, depth: int) -> Any:
    kind = type(value)
    if kind is float or kind is int:
        return value if -MAX_NUMBER <= value <= MAX_NUMBER else Odd(reprlib.repr(value))
    if depth == 0:
        raise ValueError("nested too deeply")
    if kind is list:
        # Most items are ordinary numbers, for which a call would be the greater part of the work.
        return tuple([x if type(x) in NUMBER and -1e99 < x < 1e99 else _frozen(x, depth - 1) for x in value])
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
    try:
        text = _encoder.encode(value)
    except (ValueError, RecursionError, TypeError):  # It holds itself, or has too many digits or odd keys.
        return _odd(value)
    if len(text) > MAX_VALUE:
        return {"odd": f"a huge {type(value).__name__}"}
    return _decoder.decode(text)


def _substitute(value: Any) -> Any:
    if type(value) is Sealed:
        return value._inside
    if type(value).__module__ == "numpy":
        return value.tolist()
    return float(value) if isinstance(value, numbers.Real) else _odd(value)


def _odd(value: Any) -> dict[str, str]:
    if isinstance(value, int):
        return {"odd": "a huge number"}
    return {"odd": ADDRESS.sub("", _short.repr(value))}


_encoder = json.JSONEncoder(default=_substitute)
_decoder = json.JSONDecoder(object_hook=lambda found: found if "odd" in found else _odd(found))
