"""The server that forks a fresh worker for each check. It never sees a check or a submission itself."""

import gc
import importlib
import os
import signal
import socket
import subprocess
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn

from autograder.harness.worker.serve import Worker, warm_up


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
        judge = socket.socket(fileno=control)
        while _one_worker(judge, confine):
            _empty(scratch)
    finally:
        _empty(home)
        home.rmdir()
    os._exit(0)


def _one_worker(judge: socket.socket, confine: Callable[[], None]) -> bool:
    find_spec("_")  # Refreshes the import system's lists of folders, which a confined worker may not read.
    ours, theirs = socket.socketpair()
    pid = os.fork()
    if pid == 0:
        try:
            judge.close()
            ours.close()
            _work(theirs, confine)
        except BaseException as error:
            os.write(2, f"{error!r}\n".encode())
        os._exit(1)
    theirs.close()
    try:
        try:
            with ours:
                socket.send_fds(judge, [b"%d" % pid], [ours.fileno()])
            more = judge.recv(1)
        finally:
            os.kill(pid, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        judge.send(b"%d" % status)
    except OSError:  # The judge has gone.
        return False
    return bool(more)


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
        else:  # Unlike shutil.rmtree, this copes with any depth.
            subprocess.run(["rm", "-rf", path], check=True)
