"""Refuses at home what the grader's sandbox refuses, so that students hear of it in time. It is not a sandbox."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from autograder.harness.worker.quota import WRITING

NEVER = {
    *("subprocess.Popen", "os.system", "os.fork", "os.exec", "os.posix_spawn", "os.startfile"),
    *("_winapi.CreateProcess", "socket.__new__", "socket.getaddrinfo", "os.symlink", "os.link"),
    *("os.kill", "os.killpg", "signal.pthread_kill"),
}
CHANGES_FILES = {"os.mkdir", "os.remove", "os.rmdir", "os.rename", "os.truncate"}


def prepare(scratch: Path, folder: str, given: list[str]) -> Callable[[], None]:
    """Of the student's folder, code may read only the files and folders that are given."""
    writable, students = [scratch.resolve()], Path(folder)
    libraries = {Path(entry).resolve() for entry in sys.path} - {students}
    readable = [*writable, *libraries, *((students / name).resolve() for name in given)]

    def require(path: Any, folders: list[Path]) -> None:
        if not isinstance(path, int) and (name := os.fsdecode(path)) != os.devnull:
            real = Path(name).resolve()
            if not any(real.is_relative_to(folder) for folder in folders):
                raise PermissionError(13, "Permission denied", name)

    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            require(arguments[0], writable if arguments[2] & WRITING else readable)
        elif event in CHANGES_FILES:
            for path in arguments[: 2 if event == "os.rename" else 1]:
                require(path, writable)
        elif event in ("os.listdir", "os.scandir") and arguments[0] != folder:  # An import lists that folder.
            require(arguments[0] or ".", readable)
        elif event in NEVER:
            raise PermissionError(1, "Operation not permitted")

    def enter() -> None:
        os.chdir(scratch)
        sys.dont_write_bytecode = True
        sys.addaudithook(refuse)

    return enter
