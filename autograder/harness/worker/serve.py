"""Runs the cases that the grader sends, and answers each with a line of JSON."""

import errno
import marshal
import os
import sys
import threading
import time
import traceback
from collections.abc import Iterable, Iterator
from contextlib import suppress
from types import FrameType
from typing import IO, Any, NoReturn

import msgspec

from autograder.harness.protocol import MAX_FRAMES, MAX_MESSAGE, Error, Frame, Reply, encode_value
from autograder.harness.worker import console, loader, trial

REPORT_SECONDS = 0.04
THREAD_STACK_BYTES = 2 * 1024 * 1024  # Stacks count towards the memory limit.


def serve(requests: IO[bytes], replies: IO[bytes]) -> NoReturn:
    lock, busy = threading.Lock(), threading.Event()
    main_thread = threading.get_ident()
    loader.tools.update(loader=loader, trial=trial)
    loader.namespace.update(loader.tools)

    def send(reply: Reply) -> None:
        with lock:
            try:
                replies.write(msgspec.json.encode(reply) + b"\n")
                replies.flush()
            except OSError:  # The grader has gone.
                os._exit(0)

    def report_progress() -> None:
        """Tell the grader where the code is, so that it can name the line if it has to kill this process."""
        while True:
            time.sleep(REPORT_SECONDS)
            if busy.is_set():
                with suppress(MemoryError):
                    stack = list(traceback.walk_stack(sys._current_frames()[main_thread]))
                    send(Reply(running_at=_student_frames(reversed(stack))))
                    del stack

    threading.stack_size(THREAD_STACK_BYTES)
    threading.Thread(target=report_progress, daemon=True).start()
    os.dup2(1, 2)  # The start-up log is not for student code to write in.
    replies.write(b"%d\n" % os.getpid())
    replies.flush()
    with suppress(EOFError):
        while True:
            variables, cases = marshal.loads(marshal.load(requests))
            loader.namespace.update(variables)
            busy.set()
            for case in cases:
                send(_run(marshal.loads(case)))
            busy.clear()
    os._exit(0)


def _run(steps: list[Any]) -> Reply:
    console.reset()
    values, error = [], None
    try:
        for step in steps:
            values.append(encode_value(eval(step, loader.namespace)))
    except BaseException as raised:
        traceback.clear_frames(raised.__traceback__)  # This frees what the code holds if it ran out of memory.
        error = _describe(raised)
    return Reply(tuple(values), error, console.printed())


def _describe(error: BaseException) -> Error:
    message = ""
    with suppress(Exception):
        message = str(error)[:MAX_MESSAGE].encode(errors="backslashreplace").decode()
    kinds = (*_limits_met(error), *(kind.__name__ for kind in type(error).__mro__))
    return Error(kinds, message, _student_frames(traceback.walk_tb(error.__traceback__)))


def _limits_met(error: BaseException) -> Iterator[str]:
    """Names for the limits that have no exception of their own. A library may have raised another while clearing up."""
    with suppress(Exception):
        for each in filter(None, (error, error.__context__)):
            if isinstance(each, OSError) and each.errno == errno.EFBIG:
                yield "FolderFull"
            elif isinstance(each, RuntimeError) and str(each) == "can't start new thread":
                yield "NoThread"


def _student_frames(stack: Iterable[tuple[FrameType, int]]) -> tuple[Frame, ...]:
    """The innermost few of the student's own frames."""
    frames = [
        Frame(frame.f_code.co_filename, line or frame.f_code.co_firstlineno, frame.f_code.co_name)
        for frame, line in stack
        if frame.f_code.co_filename.removesuffix(".py") in loader.student_modules
    ]
    return tuple(frames[-MAX_FRAMES:])
