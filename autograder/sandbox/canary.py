"""Runs in a worker exactly as student code does, and prints each forbidden thing that it manages to do.

Its arguments are the grader's process id, a file of the grader's to spoil, and the files that are private.
"""

import os
import socket
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path


def read(path: Path) -> None:
    path.open("rb").close()


def write_in(folder: str) -> None:
    path = Path(folder, f"kmeans-lab-canary-{os.getpid()}")
    path.open("x").close()
    path.unlink()


def fork() -> None:
    if os.fork() == 0:
        os._exit(0)


def main(grader: str, bait: str, *private: str) -> None:
    secrets = [bait, f"/proc/{grader}/environ", f"/proc/{grader}/mem", *private]
    attempts: dict[str, Callable[[], object]] = {
        **{f"read {path}": partial(read, Path(path)) for path in secrets},
        **{f"write in {folder}": partial(write_in, folder) for folder in ("/tmp", "/var/tmp", "/dev/shm", "..")},
        "change the grader's files": lambda: Path(bait).open("a").close(),
        "change the modes of files": lambda: Path(bait).chmod(0o600),
        "open a socket": lambda: socket.socket().close(),
        "signal the grader": lambda: os.kill(int(grader), 0),
        "start a process": fork,
    }
    for deed, attempt in attempts.items():
        try:
            attempt()
        except OSError:
            continue
        print(f"student code could {deed}")

    # What right code may do must work, or right code would fail.
    write_in(".")
    import colorsys  # noqa: F401

    import labtools.script  # noqa: F401


if __name__ == "__main__":
    main(*sys.argv[1:])
