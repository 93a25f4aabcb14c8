"""The judge's side of worker/forked.py: gets workers from it, and keeps them to their time."""

import contextlib
import os
import select
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from autograder.harness.line import (
    ENVIRONMENT,
    START_SECONDS,
    HostError,
    Line,
    Stopped,
    command,
    font_cache,
    start_failure,
)
from autograder.harness.wire import MAX_LINE

TICK = 0.02


class ForkHost:
    def __init__(self, helpers: Path, drawing: bool, guard: dict[str, Any] | None = None) -> None:
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.control.settimeout(START_SECONDS)
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        self.status_due = False
        arguments = {
            "drawing": drawing,
            "control": theirs.fileno(),
            "temp": tempfile.gettempdir(),
            "guard": guard,
        }
        libraries = {name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ}
        with theirs:
            self.server = subprocess.Popen(
                command("forked", helpers, **arguments),
                env={**ENVIRONMENT, **libraries, "PATH": os.defpath, "MPLCONFIGDIR": str(font_cache())},
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self.log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def open(self, deadline: float) -> Line:
        try:
            if self.status_due:
                self.status()
            pid, (descriptor,), *_ = socket.recv_fds(self.control, 16, 1)
            line = _ForkLine(self, int(pid), socket.socket(fileno=descriptor), deadline)
        except (OSError, ValueError) as error:
            raise start_failure(self.log) from error
        try:
            line.exchange(b"", START_SECONDS)  # It says that it is ready.
        except BaseException as error:
            line.close()
            raise start_failure(self.log) if isinstance(error, Stopped) else error from None
        return line

    def end_worker(self) -> None:
        self.control.send(b".")
        self.status_due = True

    def status(self) -> int:
        self.status_due = False
        return int(self.control.recv(16))

    def close(self) -> None:
        self.control.close()
        self.server.wait()
        self.log.close()


class _ForkLine:
    """A worker's time is the CPU that it uses and the time that it sleeps, but not its wait for a free core."""

    def __init__(self, host: ForkHost, pid: int, line: socket.socket, deadline: float) -> None:
        self.host, self.pid, self.line, self.deadline = host, pid, line, deadline
        self.stat = Path(f"/proc/{pid}/stat")
        self.cpu_before = self.slept = 0.0
        line.setblocking(False)

    def _sample(self) -> tuple[float, bool]:
        fields = self.stat.read_bytes().rpartition(b")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"), fields[0] not in b"RD"

    def reset_clock(self) -> None:
        self.cpu_before, self.slept = self._sample()[0], 0.0

    def exchange(self, request: bytes, seconds: float) -> bytes:
        unsent, reply = memoryview(request), bytearray()
        sampled, asleep = time.monotonic(), False
        while True:
            # After a sample that found it asleep, first see whether that is because it has answered.
            readable, writable, _ = select.select([self.line], [self.line] * bool(unsent), [], TICK * (not asleep))
            try:
                if writable:
                    unsent = unsent[self.line.send(unsent) :]
                chunk = self.line.recv(1 << 16) if readable else None
            except ConnectionError:
                chunk = b""
            if chunk == b"":
                self.close()
                raise Stopped("ended", self.host.status())
            reply += chunk or b""
            if len(reply) > MAX_LINE:
                raise Stopped("babbled")
            if reply.endswith(b"\n"):
                return bytes(reply)
            self.slept += TICK * asleep
            asleep = False
            if (now := time.monotonic()) - sampled >= TICK:
                if now > self.deadline:
                    raise HostError("the machine was too busy to finish in time")
                sampled, (cpu, asleep) = now, self._sample()
                if cpu - self.cpu_before + self.slept > seconds:
                    how = "asleep" if self.slept > cpu - self.cpu_before else "busy"
                    raise Stopped(how, last_words=self._last_words())

    def _last_words(self) -> bytes:
        os.kill(self.pid, signal.SIGUSR1)
        self.line.settimeout(2 * TICK)
        with contextlib.suppress(OSError):
            return self.line.recv(MAX_LINE)
        return b""

    def close(self) -> None:
        if self.line.fileno() >= 0:
            self.line.close()
            self.host.end_worker()
