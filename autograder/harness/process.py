"""The grader's end of one worker process: sends it cases, and stops it when it passes its limits."""

import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO, Any, NamedTuple

import msgspec
import psutil

from autograder.harness.failure import MachineFault
from autograder.harness.protocol import MAX_REPLY_BYTES, Case, Error, Frame, Reply, encode_request
from autograder.harness.worker import quota

TICK = 0.02
MEGABYTE = 1024 * 1024
SHARED_MEGABYTES = 64  # A worker's resident memory also grows as it uses the libraries that are already loaded.
MAX_THREADS = 128
SEES_SLEEP = sys.platform == "linux"  # Other systems do not say whether a process sleeps.
# The exit statuses for SIGHUP, SIGINT, SIGQUIT, SIGKILL and SIGTERM. A confined worker cannot send itself these.
KILLED_FROM_OUTSIDE = (-1, -2, -3, -9, -15)

_decoder = msgspec.json.Decoder(Reply)


class Started(NamedTuple):
    """A worker process that is ready for its first request."""

    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    folder: str
    end: Callable[[], int]  # Kills the process, clears up after it, and returns its exit status.


class Worker:
    """Its time is the CPU that it uses and the time that it sleeps, but not its wait for a free core."""

    def __init__(self, started: Started, megabytes: int) -> None:
        self.alive = True
        self.deadline = float("inf")  # On the monotonic clock. Passing it is the machine's fault.
        self.seconds_used = 0.0  # In all, as far as it has been measured.
        self._fault: MachineFault | None = None  # The watching thread leaves it here for `run` to raise.
        self._started, self._megabytes = started, megabytes
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._seconds: float | None = None  # The allowance of the request that is running.
        self._cpu_before: float | None = None  # Read at the request's first tick, since most requests end sooner.
        self._began = self._slept = 0.0
        self._stopped_for = ""
        self._last_reply = Reply()
        try:
            self._process = psutil.Process(started.pid)
            self._most_memory = self._process.memory_info().rss + (megabytes + SHARED_MEGABYTES) * MEGABYTE
            self._cpu_seen = self._cpu()
            threading.Thread(target=self._watch, daemon=True).start()
        except (psutil.Error, OSError, RuntimeError) as error:
            self.close()
            raise MachineFault(f"a worker could not be watched: {error}") from error

    def run(self, cases: Sequence[Case], seconds: float, variables: Mapping[str, Any] | None = None) -> list[Reply]:
        """A reply for each case. If the worker is lost on the way, or was lost before, the last reply says why."""
        try:
            replies = self._request(cases, seconds, variables or {}) if self.alive else [self._last_reply]
        except (MachineFault, OSError, MemoryError) as error:
            self._fault = self._fault or MachineFault(str(error) or "the machine is out of memory")
            self.close()
        if self._fault:
            raise self._fault
        return replies

    def close(self) -> int:
        """End the worker, and return its exit status."""
        if not self.alive:
            return 0
        with self._lock:
            self.alive, self._seconds = False, None
        self._closed.set()
        try:
            return self._started.end()
        finally:
            for stream in (self._started.requests, self._started.replies):
                with suppress(OSError):
                    stream.close()

    def check_machine(self, replies: Sequence[Reply]) -> None:
        """A subclass raises MachineFault here if the machine is short of something. It is called at each tick too."""

    def _request(self, cases: Sequence[Case], seconds: float, variables: Mapping[str, Any]) -> list[Reply]:
        request = encode_request(cases, variables)
        with self._lock:
            self._began, self._cpu_before, self._slept = time.monotonic(), None, 0.0
            self._seconds = seconds
        with suppress(OSError):  # If it has died, that shows when its reply is read.
            self._started.requests.write(request)
            self._started.requests.flush()
        replies, frames, unreadable = self._read(len(cases))
        while len(replies) < len(cases) and not (unreadable or self._stopped_for or self._has_ended()):
            time.sleep(TICK / 10)  # Killing it now would hide its own exit status.
        with self._lock:
            self._seconds = None
        self.check_machine(replies)
        if len(replies) == len(cases) and not self._stopped_for:
            return replies
        status = self.close()
        if status in KILLED_FROM_OUTSIDE and not (self._stopped_for or unreadable):
            raise MachineFault(f"a worker was killed by signal {-status}, as happens when a machine runs out of memory")
        crashed = not 0 <= status < 256  # By a signal or, on Windows, an access violation.
        kind = self._stopped_for or ("BadReply" if unreadable else "HardCrash" if crashed else "SystemExit")
        self._last_reply = Reply(error=Error((kind,), frames=frames))
        return [*replies[: len(cases) - 1], self._last_reply]

    def _read(self, count: int) -> tuple[list[Reply], tuple[Frame, ...], bool]:
        """The replies that arrive, where the unfinished case was last seen, and whether a line was unreadable."""
        replies: list[Reply] = []
        frames: tuple[Frame, ...] = ()
        bytes_left = MAX_REPLY_BYTES
        while len(replies) < count:
            try:
                line = self._started.replies.readline(bytes_left + 1)
                if (bytes_left := bytes_left - len(line)) < 0:
                    return replies, (), True
                if not line.endswith(b"\n"):
                    break
                reply = _decoder.decode(line)
            except ConnectionError:
                break
            except (ValueError, RecursionError):
                return replies, (), True
            frames = reply.running_at or ()
            if reply.running_at is None:
                replies.append(reply)
        return replies, frames, False

    def _has_ended(self) -> bool:
        try:
            # Linux also calls a process a zombie when only its main thread has ended.
            return self._process.status() == psutil.STATUS_ZOMBIE and self._process.num_threads() <= 1
        except psutil.Error:
            return True

    def _cpu(self) -> float:
        times = self._process.cpu_times()
        return float(times.user + times.system)

    def _watch(self) -> None:
        while not self._closed.wait(TICK):
            with self._lock, suppress(psutil.Error):
                if self._seconds is None or self._stopped_for:
                    continue
                try:
                    self._stopped_for = self._overrun(self._seconds)
                except (MachineFault, OSError, MemoryError) as error:
                    self._stopped_for, self._fault = "MachineFault", MachineFault(str(error))
                if self._stopped_for:
                    self._process.kill()

    def _overrun(self, seconds: float) -> str:
        """Which limit the worker has passed, if any."""
        if self._has_ended():
            return ""
        # The total gains all that was used since the last tick, so that requests between two ticks count too.
        counted, now = self._cpu_seen + self._slept, time.monotonic()
        self._cpu_seen = self._cpu()
        self._cpu_before = self._cpu_seen if self._cpu_before is None else self._cpu_before
        cpu = self._cpu_seen - self._cpu_before
        if SEES_SLEEP:
            self._slept += TICK * (self._process.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE))
        else:
            self._slept = max(0.0, now - self._began - 3 - 4 * seconds)  # Only a long wait counts.
        self.seconds_used += self._cpu_seen + self._slept - counted
        size, files = quota.usage(self._started.folder)
        if size > 2 * quota.MAX_BYTES or files >= 2 * quota.MAX_FILES:
            return "FolderFull"
        if self._process.num_threads() > MAX_THREADS:
            return "NoThread"
        if self._process.memory_info().rss > self._most_memory:
            return "MemoryError"
        self.check_machine(())
        if cpu + self._slept > seconds:
            return "Asleep" if self._slept > cpu else "Overtime"
        if now > self.deadline:
            raise MachineFault("the machine was too busy to finish in time")
        return ""
