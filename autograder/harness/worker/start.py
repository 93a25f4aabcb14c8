"""The two ways in which a worker begins: forked from a server, or spawned as a program of its own."""

import gc
import importlib
import os
import signal
import site
import socket
import subprocess
import tempfile
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any, NoReturn

from autograder.harness.worker import quota
from autograder.harness.worker.serve import serve

Confine = Callable[[], None]


def spawned(scratch: str, preload: list[str], confinement: dict[str, Any] | None) -> NoReturn:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1):
        os.dup2(nothing, stream)
    os.close(nothing)
    confine = _prepare(Path(scratch), preload, confinement)
    _list_import_folders()
    _work(requests, replies, confine)


def server(control: int, scratch: str, preload: list[str], confinement: dict[str, Any] | None) -> NoReturn:
    """Fork one worker at a time, until the grader hangs up. The server never sees a check or a submission."""
    home = Path(scratch).parent
    grader = socket.socket(fileno=control)
    try:
        confine = _prepare(Path(scratch), preload, confinement)
        with suppress(ConnectionError):
            while grader.recv(16):
                pid = _fork(grader, confine)
                try:
                    grader.recv(16)  # The grader has finished with this worker.
                finally:
                    os.kill(pid, signal.SIGKILL)
                    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
                _empty(Path(scratch))
                grader.send(b"%d" % status)
    finally:
        _empty(home)
        home.rmdir()
    os._exit(0)


def _prepare(scratch: Path, preload: list[str], confinement: dict[str, Any] | None) -> Confine:
    gc.disable()  # Importing makes many objects and little garbage.
    warnings.simplefilter("ignore")
    site.setquit()
    for name in preload:
        importlib.import_module(name)
    scratch.mkdir()
    confine: Confine = lambda: os.chdir(scratch)  # noqa: E731
    if confinement:
        confine = importlib.import_module(confinement.pop("module")).prepare(scratch, **confinement)
    gc.freeze()  # A collection in a forked worker would otherwise copy all these pages.
    return confine


def _list_import_folders() -> None:
    """Refresh the import system's lists of folders, which a confined worker may not read."""
    find_spec("_")


def _fork(grader: socket.socket, confine: Confine) -> int:
    _list_import_folders()
    ours, theirs = socket.socketpair()
    if pid := os.fork():
        with ours, theirs:
            socket.send_fds(grader, [b"worker"], [ours.fileno()])
        return pid
    try:
        grader.close()
        ours.close()
        _work(theirs.makefile("rb"), theirs.makefile("wb"), confine)
    except BaseException as error:
        os.write(2, f"{error!r}\n".encode())
    finally:
        os._exit(1)


def _work(requests: IO[bytes], replies: IO[bytes], confine: Confine) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # A KeyboardInterrupt would pass for the student's own error.
    quota.limit_file_size()
    confine()
    tempfile.tempdir = str(Path.cwd())
    quota.enforce(tempfile.tempdir)
    gc.enable()
    serve(requests, replies)


def _empty(folder: Path) -> None:
    for path in folder.iterdir():
        if path.is_symlink() or not path.is_dir():
            path.unlink()
        elif any(path.iterdir()):  # Unlike shutil.rmtree, this copes with any depth.
            subprocess.run(["rm", "-rf", path], check=True)
        else:
            path.rmdir()
