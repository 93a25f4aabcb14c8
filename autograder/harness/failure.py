"""How a check says that something is wrong."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn

from autograder.harness.hints import HINTS
from autograder.harness.wire import Odd

Signs = Mapping[str, bool]


class Failure(Exception):
    """The student's code did not do what the check asks."""

    def __init__(
        self, detail: str, diagnosis: str = "", hint: str = "", *, unwritten: bool = False, final: bool = False
    ) -> None:
        self.detail, self.diagnosis, self.unwritten = detail, diagnosis, unwritten
        self._hint = hint
        self.final = final  # No other part can be the cause, so a retry is pointless.
        self.in_setup = False  # It happened while __init__ built the check's starting state.

    @property
    def hint(self) -> str:
        return HINTS.get(self.diagnosis, self._hint)


def recognised(signs: Signs | None) -> str:
    """The first diagnosis whose sign is there."""
    return next((name for name, seen in (signs or {}).items() if seen), "")


def fail(detail: str, signs: Signs | None = None, *, hint: str = "") -> NoReturn:
    """Fail the check. signs maps diagnoses in hints.py to whether the answer has that mistake's shape.

    The hint is shown when no sign is there.
    """
    raise Failure(detail, recognised(signs), hint)


def expect(got: Any, want: Any, signs: Signs | None = None, *, hint: str = "", what: str = "") -> None:
    """Fail unless got is want, give or take rounding."""
    if not same(got, want):
        about = f"{what}: " if what else ""
        signs = {"odd-result": isinstance(got, Odd), **(signs or {})}
        fail(f"{about}expected {show(want)}, got {show(got)}", signs, hint=hint)


@contextmanager
def suspecting(diagnosis: str) -> Iterator[None]:
    """For a case made to catch one mistake, after plainer ones have passed: any failure is put down to it."""
    try:
        yield
    except Failure as failure:
        failure.diagnosis = diagnosis
        raise


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def same(got: Any, want: Any) -> bool:
    """Equal but for rounding, and for lists against tuples. A lone True is not 1."""
    if type(want) is tuple and got == want:
        return True
    if is_number(want):
        return is_number(got) and math.isclose(got, want, rel_tol=1e-9, abs_tol=1e-12)
    if isinstance(want, (list, tuple)):
        return isinstance(got, (list, tuple)) and len(got) == len(want) and all(map(same, got, want))
    return type(got) is type(want) and bool(got == want)


def show(value: Any) -> str:
    """A value as a student would write it, with the middle of a long list left out."""
    if type(value) is int:
        return str(value)
    if isinstance(value, float):
        return repr(float(f"{value:.11g}"))
    if not isinstance(value, (list, tuple)):
        return repr(value)[:200]
    if len(value) > 12:
        inside = ", ".join([*map(show, value[:4]), f"... {len(value) - 6} more ...", *map(show, value[-2:])])
    else:
        inside = ", ".join(map(show, value))
    if len(inside) > 600:
        inside = inside[:600] + "..."
    return f"[{inside}]" if isinstance(value, list) else f"({inside}{',' * (len(value) == 1)})"
