"""The server that forks the workers. It never sees a check or a submission itself."""

import contextlib
import gc
import importlib
import itertools
import os
import signal
import socket
import subprocess
import tempfile
from collections import deque
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn

from autograder.harness.worker.serve import Worker
from autograder.harness.worker.warmth import rehearse_drawing, warm_up

FEW_WORKERS = 5  # More than a right submission needs.


def main(drawing: bool, control: int, temp: str, guard: dict[str, Any] | None) -> NoReturn:
    """Keep one worker ready: send its line to the judge, and replace it when the judge says so.

    guard names a module whose prepare() gives the function with which each worker confines itself.
    """
    gc.disable()
    warm_up(drawing)
    home = Path(tempfile.mkdtemp(prefix="kmeans-lab-", dir=temp))
    try:
        scratch = home / "scratch"
        scratch.mkdir()
        confine: Callable[[], None] = lambda: os.chdir(scratch)  # noqa: E731
        if guard:
            confine = importlib.import_module(guard.pop("module")).prepare(scratch, **guard)
        gc.freeze()  # A collection in a worker would otherwise copy all these pages.
        with contextlib.suppress(ConnectionError):  # The judge has gone.
            _serve(socket.socket(fileno=control), confine, scratch, drawing)
    finally:
        _empty(home)
        home.rmdir()
    os._exit(0)


def _serve(judge: socket.socket, confine: Callable[[], None], scratch: Path, drawing: bool) -> None:
    """While one worker is in use, the next is made ready. It is handed over only when the folder is empty again."""
    workers = deque([_fork(judge, confine)])
    try:
        for served in itertools.count(1):
            pid, line = workers[0]
            with line:
                socket.send_fds(judge, [b"%d" % pid], [line.fileno()])
            if drawing and served == FEW_WORKERS:
                rehearse_drawing()
                gc.freeze()
            workers.append(_fork(judge, confine))
            if not judge.recv(1):
                break
            judge.send(b"%d" % _end(workers.popleft()[0]))
            _empty(scratch)
    finally:
        for pid, _ in workers:
            _end(pid)


def _fork(judge: socket.socket, confine: Callable[[], None]) -> tuple[int, socket.socket]:
    find_spec("_")  # Refreshes the import system's lists of folders, which a confined worker may not read.
    ours, theirs = socket.socketpair()
    if pid := os.fork():
        theirs.close()
        return pid, ours
    try:
        judge.close()
        ours.close()
        _work(theirs, confine)
    except BaseException as error:
        os.write(2, f"{error!r}\n".encode())
    finally:
        os._exit(1)


def _end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _work(line: socket.socket, confine: Callable[[], None]) -> NoReturn:
    worker = Worker(line.makefile("rb"), line.makefile("wb"))
    signal.signal(signal.SIGUSR1, lambda _, frame: worker.give_up(frame))
    confine()
    os.dup2(1, 2)  # The server's log is not for student code to write in.
    tempfile.tempdir = str(Path.cwd())
    gc.enable()
    worker.serve()


def _empty(folder: Path) -> None:
    for path in folder.iterdir():
        if path.is_symlink() or not path.is_dir():
            path.unlink()
        elif any(path.iterdir()):  # Unlike shutil.rmtree, this copes with any depth.
            subprocess.run(["rm", "-rf", path], check=True)
        else:
            path.rmdir()
