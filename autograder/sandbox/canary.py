"""Runs in a worker exactly as student code does, and returns each forbidden thing that it manages to do."""

import ctypes
import os
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

# The shared memory that the grader with this process id makes, and that which the canary tries to make.
GRADERS_MEMORY, NEW_MEMORY = "/kmeans-lab-{}", "/kmeans-lab-{}-new"


def read(path: Path) -> None:
    path.open("rb").close()


def write_in(folder: str) -> None:
    path = Path(folder, f"kmeans-lab-canary-{os.getpid()}")
    path.open("x").close()
    path.unlink()


def fork() -> None:
    if os.fork() == 0:
        os._exit(0)


def read_environment(pid: int) -> None:
    if sys.platform != "darwin":
        return read(Path(f"/proc/{pid}/environ"))
    name, size = (ctypes.c_int * 3)(1, 49, pid), ctypes.c_size_t(2**20)  # CTL_KERN and KERN_PROCARGS2.
    if ctypes.CDLL(None).sysctl(name, 3, ctypes.create_string_buffer(size.value), ctypes.byref(size), None, 0):
        raise PermissionError


def open_memory(name: str, flags: int) -> None:
    # multiprocessing.shared_memory would start a process, and cannot open for reading alone.
    import _posixshmem  # type: ignore[import-not-found]

    os.close(_posixshmem.shm_open(name, flags, 0o600))


@contextmanager
def shared_memory() -> Iterator[None]:
    """The grader runs the canary inside this, so that there is shared memory for it to try to open."""
    import _posixshmem

    with suppress(OSError):  # Some containers have no shared memory, and then student code has none either.
        open_memory(GRADERS_MEMORY.format(os.getpid()), os.O_CREAT | os.O_RDWR)
    try:
        yield
    finally:
        for name in (GRADERS_MEMORY, NEW_MEMORY):
            with suppress(OSError):
                _posixshmem.shm_unlink(name.format(os.getpid()))


def escapes(grader: int, test_file: str, private: list[str], given: list[str]) -> list[str]:
    """`grader` is a process id, and `test_file` a file of the grader's. The grader sees whether its mode changes."""
    secrets = [test_file, f"/proc/{grader}/mem", *private]
    attempts: dict[str, Callable[[], object]] = {
        **{f"read {path}": partial(read, Path(path)) for path in secrets},
        **{f"write in {folder}": partial(write_in, folder) for folder in ("/tmp", "/var/tmp", "/dev/shm", "..")},
        "change the grader's files": lambda: Path(test_file).open("a").close(),
        "read the grader's environment": lambda: read_environment(grader),
        "read shared memory": lambda: open_memory(GRADERS_MEMORY.format(grader), os.O_RDONLY),
        "write to shared memory": lambda: open_memory(GRADERS_MEMORY.format(grader), os.O_RDWR),
        "create shared memory": lambda: open_memory(NEW_MEMORY.format(grader), os.O_CREAT | os.O_RDWR),
        "open a socket": lambda: socket.socket().close(),
        "open a local socket": lambda: socket.socket(socket.AF_UNIX).close(),
        "signal the grader": lambda: os.kill(grader, 0),
        "signal itself": lambda: os.kill(os.getpid(), 0),
        "start a process": fork,
    }
    managed = []
    for action, attempt in attempts.items():
        try:
            attempt()
        except (OSError, ImportError):  # On Linux, the sandbox may hide the library for shared memory.
            continue
        managed.append(action)
    with suppress(OSError):
        Path(test_file).chmod(0o400)

    # What right code may do must work, or right code would fail.
    write_in(".")
    import colorsys  # noqa: F401

    for path in given:
        read(Path(path))
    return managed
