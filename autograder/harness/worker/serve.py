"""Answers the judge's requests, one line each, until the line goes dead."""

import contextlib
import os
import sys
import traceback
from collections.abc import Callable, Iterable
from types import FrameType
from typing import IO, Any, NoReturn

from autograder.harness import wire
from autograder.harness.contract import HANDED_IN
from autograder.harness.worker import clustering, console, documents, elbow_calls, modules


def load(module: str, codes: list[str], seed: int) -> None:
    """Forget the student's code and what it printed, start chance afresh, and run this module."""
    modules.forget()
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    clustering.forget()
    console.screen.kept.clear()
    console.events.clear()
    modules.seed(seed)
    if module == "elbow":
        elbow_calls.stand_in()
    modules.run(module, codes)


OPERATIONS: dict[str, Callable[..., Any]] = {
    operation.__name__: operation
    for operation in (
        *(modules.statements, modules.run, modules.script, modules.headers, modules.transplant, load),
        *(clustering.build, clustering.draws, clustering.call),
        *(elbow_calls.table, elbow_calls.plot),
        *(documents.recolouring, documents.pdf),
    )
}


class Worker:
    def __init__(self, requests: Iterable[bytes], replies: IO[bytes]) -> None:
        self.requests = requests
        self.replies = replies

    def serve(self) -> NoReturn:
        console.install()
        self.reply({})
        for line in self.requests:
            request = wire.decode(line)
            clustering.calls.update(dist=False, mean=False)
            try:
                self.reply({"value": OPERATIONS[request.pop("op")](**request)})
            except BaseException as error:
                traceback.clear_frames(error.__traceback__)  # Frees what a memory hog holds.
                self.reply({"error": _describe(error)})
        os._exit(0)

    def give_up(self, frame: FrameType | None) -> NoReturn:
        """Say where the student's code is, and end. No `except` of theirs can prevent that."""
        frames = _theirs(reversed(list(traceback.walk_stack(frame))))
        self.reply({"error": {"kind": "Overtime", "message": "", "frames": frames}})
        os._exit(0)

    def reply(self, message: dict[str, Any]) -> None:
        extras = {
            "printed": console.screen.text(400),
            "events": list(console.events),
            "calls": clustering.calls,
        }
        self.replies.write(wire.encode(message | extras))
        self.replies.flush()


def _describe(error: BaseException) -> dict[str, Any]:
    frames = _theirs(traceback.walk_tb(error.__traceback__))
    message = ""
    with contextlib.suppress(Exception):
        message = str(error)[:300]
    if isinstance(error, SyntaxError) and error.filename in HANDED_IN:
        message = error.msg
        frames.append({"file": error.filename, "line": error.lineno or 1, "function": "<module>"})
    return {"kind": type(error).__name__[:60], "message": message, "frames": frames}


def _theirs(frames: Iterable[tuple[FrameType, int]]) -> list[dict[str, Any]]:
    """The innermost few of the student's own frames, outermost first."""
    return [
        {
            "file": frame.f_code.co_filename,
            "line": line or frame.f_code.co_firstlineno,
            "function": frame.f_code.co_name,
        }
        for frame, line in frames
        if frame.f_code.co_filename in HANDED_IN
    ][-4:]
