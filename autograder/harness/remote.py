"""The judge's handle on one worker."""

from collections.abc import Mapping
from typing import Any

from autograder.harness import wire
from autograder.harness.crashes import ERROR, OVERTIME, Crash
from autograder.harness.line import Line, Stopped

EXTRAS = {"printed": str, "events": [str], "calls": {"dist": bool, "mean": bool}}


class Remote:
    def __init__(self, line: Line, sources: Mapping[str, str]) -> None:
        self.line, self.sources = line, sources
        self.printed = ""
        self.events: tuple[str, ...] = ()
        self.calls = {"dist": False, "mean": False}  # During the last request.
        self.alive = True
        self.used = False  # Whether it has served an earlier purpose.
        self.overtime = False

    def ask(self, what: str, seconds: float, shape: Any, op: str, **arguments: Any) -> Any:
        """Run an operation of worker/serve.py and return its value, which has this shape; or raise Crash.

        what is the call in a student's words.
        """
        try:
            reply = self._read(self.line.exchange(wire.encode({"op": op, **arguments}), seconds))
            if "value" in reply and wire.fits(reply["value"], shape):
                return reply["value"]
            if "error" not in reply:
                raise Stopped("babbled")
            crash = Crash(what, reply["error"], self.sources)
        except Stopped as stop:
            self.alive = False
            crash = Crash.stopped(what, stop, self._read(stop.last_words).get("error"), self.sources)
        if crash.diagnosis in OVERTIME:
            self.alive, self.overtime = False, True
        raise crash

    def _read(self, line: bytes) -> dict[str, Any]:
        """A reply, or an empty one if it is malformed."""
        try:
            reply: dict[str, Any] = wire.decode(line)
        except ValueError:
            return {}
        if not wire.fits(reply, EXTRAS) or ("error" in reply and not wire.fits(reply["error"], ERROR)):
            return {}
        self.printed, self.events, self.calls = reply["printed"][:400], reply["events"], reply["calls"]
        return reply
