"""What student code finds in place of a terminal."""

import io
import sys
from contextlib import suppress
from typing import Any, NoReturn
from weakref import WeakSet

KEPT_BYTES = 8000


class WaitsForInput(BaseException):
    pass


class _Keyboard(io.TextIOBase):
    def read(self, *_: Any) -> NoReturn:
        raise WaitsForInput

    readline = read


class _Screen(io.RawIOBase):
    """Keeps the end of what is printed."""

    def __init__(self) -> None:
        self.kept = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept += data[-KEPT_BYTES:]
        del self.kept[:-KEPT_BYTES]
        return len(data)

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stay open, as student code may wrap this in a stream of its own that closes it."""


_screen, _keyboard = _Screen(), _Keyboard()
_terminals: WeakSet[Any] = WeakSet()  # Code may still hold an earlier one, as after `from sys import stdout`.


def reset() -> None:
    """Give the next case a blank terminal, whatever the last one did to it."""
    sys.stdin = sys.__stdin__ = _keyboard  # type: ignore[misc, assignment]
    terminal = io.TextIOWrapper(_screen, "utf-8", "replace")  # type: ignore[type-var]
    sys.stdout = sys.stderr = sys.__stdout__ = terminal  # type: ignore[misc, assignment]
    _terminals.add(terminal)
    sys.breakpointhook = lambda *_, **__: None
    _screen.kept.clear()


def printed() -> str:
    for stream in (*_terminals, sys.stdout):
        with suppress(Exception):
            stream.flush()
    return _screen.kept.decode(errors="replace")
