"""Starts workers and keeps them to their time: by forking on Linux, by spawning elsewhere."""

import contextlib
import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import IO, Any, Protocol

from autograder.harness.wire import MAX_LINE

CAN_FORK = sys.platform == "linux" and hasattr(os, "fork")
TICK = 0.02
START_SECONDS = 120  # The first start on a machine builds matplotlib's font list.

ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MPLBACKEND": "agg",
}


class HostError(Exception):
    """The grader failed, not the student."""


class Stopped(Exception):
    """A worker gave no answer: it was "busy" or "asleep" past its time, "ended", or "babbled"."""

    def __init__(self, how: str, status: int = 0, last_words: bytes = b"") -> None:
        self.how, self.status, self.last_words = how, status, last_words


class Line(Protocol):
    """The judge's end of the line to one worker."""

    def exchange(self, request: bytes, seconds: float) -> bytes:
        """Send a line and return the answer, unless the worker's time since reset_clock passes seconds."""

    def reset_clock(self) -> None: ...

    def close(self) -> object: ...


class Host(Protocol):
    def open(self, deadline: float) -> Line:
        """A fresh worker, in an empty folder. Past the deadline, on the monotonic clock, it is a HostError."""

    def close(self) -> None: ...


def font_cache() -> Path:
    """A matplotlib folder of the lab's own, so that no matplotlibrc can change a grade."""
    return Path.home() / ".cache" / "kmeans-lab"


def _command(module: str, helpers: Path, **arguments: Any) -> list[str]:
    """Python with the standard library first on its path, so that no stray file can take a module's place."""
    program = (
        "import sys; sys.path[0] = sys.argv[1]; import autograder; sys.path[:] = sys.path[1:] + sys.argv[3:];"
        f"import json; from autograder.harness.worker.{module} import main; main(**json.loads(sys.argv[2]))"
    )
    folders = [*filter(None, sys.path), str(helpers)]
    return [
        sys.executable,
        "-S",
        "-c",
        program,
        str(Path(__file__).parents[2]),
        json.dumps(arguments),
        *folders,
    ]


def _failure(log: IO[bytes]) -> HostError:
    log.seek(0)
    lines = log.read().decode(errors="replace").strip().splitlines() or ["no reason given"]
    return HostError(f"a worker could not start: {lines[-1]}")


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
                _command("forked", helpers, **arguments),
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
            raise _failure(self.log) from error
        try:
            line.exchange(b"", START_SECONDS)  # It says that it is ready.
        except BaseException as error:
            line.close()
            raise _failure(self.log) if isinstance(error, Stopped) else error from None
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
        self.cpu_before = self.slept = 0.0
        line.setblocking(False)

    def _sample(self) -> tuple[float, bool]:
        fields = Path(f"/proc/{self.pid}/stat").read_bytes().rpartition(b")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"), fields[0] not in b"RD"

    def reset_clock(self) -> None:
        self.cpu_before, self.slept = self._sample()[0], 0.0

    def exchange(self, request: bytes, seconds: float) -> bytes:
        unsent, reply = memoryview(request), bytearray()
        sampled, asleep = time.monotonic(), False
        while True:
            # After a sample that found it asleep, first see whether that is because it has answered.
            readable, writable, _ = select.select(
                [self.line], [self.line] * bool(unsent), [], TICK * (not asleep)
            )
            try:
                if writable:
                    unsent = unsent[self.line.send(unsent) :]
                chunk = self.line.recv(1 << 20) if readable else None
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


class SpawnHost:
    def __init__(self, helpers: Path, drawing: bool) -> None:
        self.command = _command("spawned", helpers, drawing=drawing)

    def open(self, deadline: float) -> Line:
        return _SpawnLine(self.command)

    def close(self) -> None:
        pass


class _SpawnLine:
    """The worker watches its own CPU time, call by call. The wall clock is the backstop."""

    def __init__(self, command: list[str]) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="kmeans-lab-", ignore_cleanup_errors=True)
        environment = {**os.environ, **ENVIRONMENT, "MPLCONFIGDIR": str(font_cache())}
        pipe = subprocess.PIPE
        with tempfile.TemporaryFile() as log:
            self.process: Any = subprocess.Popen(
                command, env=environment, cwd=self.scratch.name, stdin=pipe, stdout=pipe, stderr=log
            )
            try:
                self._talk(b"", START_SECONDS)
            except Stopped as error:
                self.close()
                raise _failure(log) from error

    def exchange(self, request: bytes, seconds: float) -> bytes:
        return self._talk(b"%f\n" % seconds + request, 3 + 4 * seconds)

    def _talk(self, request: bytes, seconds: float) -> bytes:
        backstop = threading.Timer(seconds, self.process.kill)
        backstop.start()
        started, reply = time.monotonic(), b""
        try:
            with contextlib.suppress(OSError):
                self.process.stdin.write(request)
                self.process.stdin.flush()
                reply = self.process.stdout.readline(MAX_LINE)
            if reply.endswith(b"\n"):
                return reply
            if reply:
                raise Stopped("babbled")
            status = self.process.wait()
            raise Stopped("asleep" if time.monotonic() - started >= seconds else "ended", status)
        finally:
            backstop.cancel()

    def reset_clock(self) -> None:
        pass

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()
        self.scratch.cleanup()


class Hosts:
    """Two hosts: forking is far cheaper from a server that has not imported NumPy and matplotlib."""

    def __init__(self, helpers: Path, guard: dict[str, Any] | None = None) -> None:
        self.helpers, self.guard = helpers, guard
        self.started: dict[bool, Host] = {}

    def get(self, drawing: bool) -> Host:
        """The host to use now."""
        return self.start(drawing)

    def start(self, drawing: bool) -> Host:
        if drawing not in self.started:
            self.started[drawing] = (
                ForkHost(self.helpers, drawing, self.guard) if CAN_FORK else SpawnHost(self.helpers, drawing)
            )
        return self.started[drawing]

    def close(self) -> None:
        while self.started:
            self.started.popitem()[1].close()
