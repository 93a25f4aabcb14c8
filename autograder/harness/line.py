"""What the two ways of starting a worker have in common."""

import json
import sys
from pathlib import Path
from typing import IO, Any, Protocol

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


def command(module: str, helpers: Path, **arguments: Any) -> list[str]:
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


def start_failure(log: IO[bytes]) -> HostError:
    log.seek(0)
    lines = log.read().decode(errors="replace").strip().splitlines() or ["no reason given"]
    return HostError(f"a worker could not start: {lines[-1]}")
