"""Starts workers: on Linux as forks of a server that has the libraries loaded, and elsewhere as new programs."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from autograder.harness.assignment import Assignment, Task
from autograder.harness.failure import GraderFault, MachineFault
from autograder.harness.process import KILLED_FROM_OUTSIDE, Started, Worker

CAN_FORK = sys.platform == "linux" and hasattr(os, "fork")
START_SECONDS = 120  # The first start on a machine may build a library's caches.

ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",  # Otherwise each thread reserves 64 MB of the memory limit.
}
INHERITED = ("LD_LIBRARY_PATH", "SYSTEMROOT", "WINDIR", "USERPROFILE", "LOCALAPPDATA", "AUTOGRADER_CHROOT")

# The name of a module and the arguments for its prepare(), which returns the function that confines a worker.
Confinement = dict[str, Any]


class Launcher:
    """A second server has the plotting libraries loaded, so that other tasks need not wait for them or fork them."""

    worker_class = Worker

    def __init__(self, assignment: Assignment, confinement: Confinement | None) -> None:
        self.assignment, self.confinement = assignment, confinement
        self.temp: str | None = None  # Where the workers' folders go, if not in the system's temporary folder.
        self._servers: dict[bool, _Server] = {}

    def warm_up_for(self, tasks: Sequence[Task]) -> None:
        """Start the servers that these tasks need, so that they load while the caller does something else."""
        skeletons, libraries = self.assignment.skeletons, self.assignment.libraries
        if any(library in skeletons.get(task.file, "") for task in tasks for library in libraries.plotting):
            self.warm_up(True)
        self.warm_up(False)

    def warm_up(self, plotting: bool) -> None:
        if CAN_FORK and plotting not in self._servers:
            self._servers[plotting] = _Server(self, plotting)

    def require_sandbox(self) -> None:
        """It is called before a submission's first worker starts. A student's own checker needs no sandbox."""

    def start(self, plotting: bool) -> Worker:
        """A new worker, in an empty folder."""
        plotting &= bool(self.assignment.libraries.plotting_preload)
        self.warm_up(plotting)
        started = self._servers[plotting].fork() if CAN_FORK else self._spawn(plotting)
        return self.worker_class(started, self.assignment.settings.megabytes)

    def close(self) -> None:
        while self._servers:
            self._servers.popitem()[1].close()

    def popen(self, plotting: bool, entry: str, arguments: dict[str, Any], **options: Any) -> "subprocess.Popen[bytes]":
        """Run a function of worker/start.py, with the standard library first on the path."""
        libraries = self.assignment.libraries
        own = libraries.plotting_preload if plotting else ("autograder.harness.worker.source",)
        preload = ["autograder.harness.values", *libraries.preload, *own]
        arguments = {**arguments, "preload": preload, "confinement": self.confinement}
        program = (
            "import sys; sys.path[0] = sys.argv[1]; import autograder; sys.path[:] = sys.path[1:] + sys.argv[3:];"
            f"import json; from autograder.harness.worker import start; start.{entry}(**json.loads(sys.argv[2]))"
        )
        package_parent = str(Path(__file__).parents[2])
        # What stands beside this package is a student's own files, unless the package has been installed.
        installed = package_parent.endswith(("site-packages", "dist-packages"))
        folders = [folder for folder in sys.path if folder and (installed or folder != package_parent)]
        # The helpers come last. At home they are in the student's folder, where a numpy.py must hide nothing.
        helpers = str(self.assignment.helpers)
        folders = [*(folder for folder in folders if folder != helpers), helpers]
        words = [sys.executable, "-S", "-c", program, package_parent, json.dumps(arguments)]
        inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
        variables = {name: os.path.expanduser(value) for name, value in libraries.environment.items()}  # noqa: PTH111
        environment = {**ENVIRONMENT, **variables, **inherited, "PATH": os.defpath}
        return subprocess.Popen([*words, *folders], env=environment, **options)

    def _spawn(self, plotting: bool) -> Started:
        home = tempfile.TemporaryDirectory(prefix="autograder-", dir=self.temp, ignore_cleanup_errors=True)
        scratch, pipe = str(Path(home.name, "scratch")), subprocess.PIPE
        with tempfile.TemporaryFile() as log:
            process = self.popen(plotting, "spawned", {"scratch": scratch}, stdin=pipe, stdout=pipe, stderr=log)
            assert process.stdin and process.stdout

            def end() -> int:
                process.kill()
                status = process.wait()
                home.cleanup()
                return status

            timer = threading.Timer(START_SECONDS, process.kill)
            timer.start()
            ready = process.stdout.readline()
            if not ready:
                process.wait()
            timer.cancel()
            if not ready:
                raise _start_failure(log, end())
        # The worker says its own id, since on Windows the process that was started is only a launcher.
        return Started(int(ready), process.stdin, process.stdout, scratch, end)


class _Server:
    def __init__(self, launcher: Launcher, plotting: bool) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(START_SECONDS)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._scratch = Path(tempfile.mkdtemp(prefix="autograder-", dir=launcher.temp), "scratch")
        try:
            self._process = launcher.popen(
                plotting,
                "server",
                {"control": theirs.fileno(), "scratch": str(self._scratch)},
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        except OSError:
            self._scratch.parent.rmdir()
            raise
        finally:
            theirs.close()

    def fork(self) -> Started:
        try:
            self._control.send(b"start")
            message, descriptors, *_ = socket.recv_fds(self._control, 16, 1)
        except TimeoutError as error:
            self._process.kill()
            raise MachineFault("the machine was too busy to start a worker in time") from error
        except ConnectionError:
            message = b""
        if not message:
            raise _start_failure(self._log, self._process.wait())
        if not descriptors:
            raise MachineFault("the grader has no free file descriptors")
        with socket.socket(fileno=descriptors[0]) as connection:
            requests, replies = connection.makefile("wb"), connection.makefile("rb")
        if ready := replies.readline():
            return Started(int(ready), requests, replies, str(self._scratch), self._end_worker)
        raise _start_failure(self._log, self._end_worker())

    def _end_worker(self) -> int:
        try:
            self._control.send(b"end")
            return int(self._control.recv(16))
        except (OSError, ValueError) as error:
            raise MachineFault("the server that starts the workers has ended") from error

    def close(self) -> None:
        self._control.close()
        self._process.wait()
        self._log.close()
        shutil.rmtree(self._scratch.parent, ignore_errors=True)  # A server that was killed has left it behind.


def _start_failure(log: IO[bytes], status: int) -> BaseException:
    if status in KILLED_FROM_OUTSIDE:
        return MachineFault(f"a worker was killed by signal {-status} as it started")
    log.seek(0)
    lines = log.read().decode(errors="replace").strip().splitlines() or ["no reason given"]
    return GraderFault(f"a worker could not start: {lines[-1]}")
