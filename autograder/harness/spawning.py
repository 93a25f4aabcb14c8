"""The judge's side of worker/spawned.py, for Windows and macOS."""

import contextlib
import os
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

from autograder.harness.line import (
    ENVIRONMENT,
    START_SECONDS,
    Line,
    Stopped,
    command,
    font_cache,
    start_failure,
)
from autograder.harness.wire import MAX_LINE


class SpawnHost:
    def __init__(self, helpers: Path, drawing: bool) -> None:
        self.words = command("spawned", helpers, drawing=drawing)

    def open(self, deadline: float) -> Line:
        return _SpawnLine(self.words)

    def close(self) -> None:
        pass


class _SpawnLine:
    """The worker watches its own CPU time, call by call. The wall clock is the backstop."""

    def __init__(self, words: list[str]) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="kmeans-lab-", ignore_cleanup_errors=True)
        environment = {**os.environ, **ENVIRONMENT, "MPLCONFIGDIR": str(font_cache())}
        pipe = subprocess.PIPE
        with tempfile.TemporaryFile() as log:
            self.process: Any = subprocess.Popen(
                words, env=environment, cwd=self.scratch.name, stdin=pipe, stdout=pipe, stderr=log
            )
            try:
                self._talk(b"", START_SECONDS)
            except Stopped as error:
                self.close()
                raise start_failure(log) from error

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
