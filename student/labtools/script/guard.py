"""Report on long work, and keep the student's code from running for ever or filling the memory.

A second thread looks at the running calls ten times a second. The limits apply to each call that the given code
makes to the student's, and to each statement of a notebook cell. A debugger turns the guard off.
"""

from __future__ import annotations

import ctypes
import sys
import threading
import time
from types import FrameType

from labtools.script import frames, places
from labtools.script.errors import OutOfMemory, OutOfTime, Stopped, in_notebook, run_by_notebook
from labtools.script.output import Output

SECONDS = 30.0  # Of processor time, so that a busy computer does not use them up. The clock may run 4 times as long.
MEMORY = 1_000_000_000
FIRST_REPORT = 3.0  # Progress is reported after this many seconds, and again whenever the time has doubled.
INTERVAL = 0.1

_running: list[Guard] = []


def start() -> None:
    """Guard this thread until stop is called."""
    stop()
    monitoring = getattr(sys, "monitoring", None)  # From Python 3.12, a debugger may use this in place of a trace.
    if not (sys.gettrace() or (monitoring and monitoring.get_tool(monitoring.DEBUGGER_ID))):
        _running.append(Guard())


def stop() -> None:
    while _running:
        _running.pop().close()


class Guard:
    def __init__(self) -> None:
        self._thread = threading.get_ident()
        self._closed = threading.Event()
        self._outputs = sys.stdout, sys.stderr = Output(sys.stdout), Output(sys.stderr)
        self._start_afresh()
        sys.setswitchinterval(0.0001)  # Otherwise a busy loop makes the other thread wait 5 ms for each file it reads.
        threading.Thread(target=self._watch, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        sys.stdout, sys.stderr = (output.stream for output in self._outputs)
        for output in self._outputs:
            output.release()

    def _start_afresh(self) -> None:
        self._began, self._reports, self._reported_place = time.monotonic(), 0, ""
        self._first_seen: dict[FrameType, float] = {}
        self._processor_before, self._memory_before = 0.0, 0

    def _stack(self) -> list[FrameType]:
        return list(frames.stack(sys._current_frames().get(self._thread)))

    def _watch(self) -> None:
        while not self._closed.wait(INTERVAL):
            stack = self._stack()
            if any(map(frames.is_debugged, stack)):
                self.close()
            elif frames.waits_for_a_person(stack):
                self._outputs[0].release()
                self._start_afresh()
            else:
                slow_call = self._check_limits(list(frames.your_calls(stack)))
                if time.monotonic() - self._began > FIRST_REPORT * 2**self._reports:
                    self._report_progress(slow_call)

    def _check_limits(self, calls: list[FrameType]) -> FrameType | None:
        """Stop the calls if they have passed a limit. Return the one that is taking the time, if there is one."""
        now = time.monotonic()
        self._first_seen = {call: self._first_seen.get(call, now) for call in calls}
        seconds = now - self._first_seen[calls[-1]] if calls else 0
        if not seconds:
            self._processor_before, self._memory_before = time.process_time(), 0
            return None
        # A loop that never ends is in the innermost call that lasts, whatever short calls it makes.
        frames.slow_call = slow_call = next(call for call in calls if now - self._first_seen[call] >= seconds / 2)

        import psutil  # Only now, so that a quick program does without it.

        memory = psutil.Process().memory_info().rss
        self._memory_before = self._memory_before or memory
        if memory - self._memory_before > MEMORY:
            self._raise(OutOfMemory, slow_call)
        elif time.process_time() - self._processor_before > SECONDS or seconds > 4 * SECONDS:
            self._raise(OutOfTime, slow_call)
        return slow_call

    def _raise(self, error: type[Stopped], call: FrameType) -> None:
        """Have Python raise the error in the guarded thread. Unlike a signal, this works on Windows too."""
        for output in self._outputs:
            output.cut(call)
        if call in self._stack():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread), ctypes.py_object(error))

    def _report_progress(self, slow_call: FrameType | None) -> None:
        """Say how long it has been, and name the student's loop if that is news."""
        stream = self._outputs[0].stream
        if not run_by_notebook():  # The cell's own guard says this.
            print(f"Still running after {time.monotonic() - self._began:.0f} seconds.", file=stream, flush=True)
        place = places.loop(slow_call, slow_call.f_lineno) if slow_call else ""
        if place and place != self._reported_place:
            key = "the notebook's stop button" if in_notebook() else "Ctrl+C"
            advice = f"Your code is there now. If you think that it will never end, press {key}."
            print(place, advice, sep="\n", file=stream, flush=True)
        self._reports, self._reported_place = self._reports + 1, place
