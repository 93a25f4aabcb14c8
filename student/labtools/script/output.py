"""Keep the student's code from flooding the screen. Printing never stops the code, since right code may print."""

import sys
from types import FrameType
from typing import Any

from labtools.script import frames, places

SHOWN_LINES = 50
HELD_LINES = 1000  # A list of 256 colours must come out whole, so further lines wait until it is clear that they end.
LINE_LENGTH = 200  # This many characters count as one more line.


class Output:
    """Stands in for sys.stdout or sys.stderr."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream
        self._lines = 0.0  # How many the student's code has printed since any other code did.
        self._held: list[str] = []

    def write(self, text: str) -> int:
        call = next(frames.your_calls(frames.stack(sys._getframe().f_back)), None)
        if call is None or sys.gettrace():
            self.release()
            return int(self.stream.write(text) or 0)
        before, self._lines = self._lines, self._lines + text.count("\n") + len(text) / LINE_LENGTH
        if self._lines <= SHOWN_LINES or (text == "\n" and before <= SHOWN_LINES):  # print ends its line separately.
            self.stream.write(text)
        elif before <= HELD_LINES:
            self._held.append(text)
            if self._lines > HELD_LINES:
                self.cut(call)
        return len(text)

    def release(self) -> None:
        """Show the lines that are waiting, and start counting again."""
        held, self._held, self._lines = self._held, [], 0
        if held:
            self.stream.write("".join(held))

    def cut(self, call: FrameType) -> None:
        """Drop the lines that are waiting, and say which call was printing."""
        held, self._held = self._held, []
        if held:
            self._lines += HELD_LINES
            start = held[0][:LINE_LENGTH].partition("\n")[0]
            where = places.line(call, call.f_lineno)
            self.stream.write(f"{start} ...\n{where}\nYour code prints a great deal, so the rest is not shown.\n")

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)
