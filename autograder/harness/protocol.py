"""What crosses between the grader and a worker.

The grader sends cases. A case is a few steps of Python code, and the worker answers each case with one line of JSON
that holds the value of each step. The grader trusts nothing in that line: it can only become plain, bounded data.
"""

import json
import marshal
import numbers
import re
import reprlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any

import msgspec

MAX_REPLY_BYTES = 8_000_000  # For all the cases of one request.
MAX_VALUE_BYTES = 2_000_000
MAX_DEPTH = 6
MAX_FRAMES, MAX_MESSAGE = 6, 300  # Of an error. The worker keeps to these, and the grader applies them again.
MAX_NUMBER = 1e150  # Its square is still a float.

Case = tuple[str, ...]


class Frame(msgspec.Struct, frozen=True):
    """A place in one of the student's files."""

    file: str
    line: int
    function: str


class Error(msgspec.Struct, frozen=True):
    kinds: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]  # The exception's class, and its bases.
    message: str = ""
    frames: tuple[Frame, ...] = ()  # The outermost first.


class Reply(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    values: tuple[str, ...] = ()  # As JSON, for each step that finished.
    error: Error | None = None
    printed: str = ""
    running_at: tuple[Frame, ...] | None = None  # If set, this is only a progress report on the present case.


@dataclass(frozen=True)
class NotPlainData:
    """Stands for something that is not plain data, such as NaN or a student's own object."""

    text: str

    def __repr__(self) -> str:
        return self.text


def encode_request(cases: Sequence[Case], variables: Mapping[str, Any]) -> bytes:
    return marshal.dumps(marshal.dumps((dict(variables), [_compiled(case) for case in cases])))


@lru_cache(maxsize=4096)
def _compiled(case: Case) -> bytes:
    return marshal.dumps([_compiled_step(step) for step in case])


@lru_cache(maxsize=256)
def _compiled_step(step: str) -> Any:
    """An expression gives its value, and anything else gives None."""
    with suppress(SyntaxError):
        return compile(step, "<check>", "eval")
    return compile(step, "<check>", "exec")


def encode_value(value: Any) -> str:
    """In the worker: a value as JSON. It is encoded at once, since later steps may change it."""
    if isinstance(value, dict) and not all(isinstance(key, str) for key in value):  # JSON would make text of the keys.
        return json.dumps(_described(value))
    try:
        text = _encoder.encode(value)
    except (ValueError, RecursionError, TypeError):  # It holds itself, or has too many digits or unusual keys.
        return json.dumps(_described(value))
    return text if len(text) <= MAX_VALUE_BYTES else json.dumps({"not_plain_data": f"a huge {type(value).__name__}"})


def _plain(value: Any) -> Any:
    if hasattr(type(value), "tolist"):  # NumPy's arrays and numbers, and any class that follows their example.
        return value.tolist()
    return float(value) if isinstance(value, numbers.Real) else _described(value)


def _described(value: Any) -> dict[str, str]:
    if isinstance(value, int):
        return {"not_plain_data": "a huge number"}
    return {"not_plain_data": re.sub(r" at 0x\w+", "", _short.repr(value))}  # An address differs from run to run.


def decode_value(text: str) -> Any:
    """In the grader: a number, text, bool or None, tuples and dictionaries of those, or else NotPlainData."""
    try:
        value = _decoder.decode(text)
    except (ValueError, RecursionError):
        return NotPlainData(text[:200])
    return (
        NotPlainData(str(value["not_plain_data"])[:200])
        if isinstance(value, dict) and "not_plain_data" in value
        else value
    )


def _value_type(depth: int) -> Any:
    whole: Any = Annotated[int, msgspec.Meta(ge=-(2**63), le=2**63 - 1)]
    scalar = whole | Annotated[float, msgspec.Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)] | str | bool | None
    if depth == 0:
        return scalar
    inner = _value_type(depth - 1)
    return scalar | tuple[inner, ...] | dict[str, inner]  # type: ignore[valid-type]


_short = reprlib.Repr()
_short.maxother = 120
_encoder = json.JSONEncoder(default=_plain)
_decoder = msgspec.json.Decoder(_value_type(MAX_DEPTH))
