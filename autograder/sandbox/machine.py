"""Tells a machine that has run short from student code that has used up its allowance.

What a worker says only decides what is looked at. The evidence is always the grader's own measurement.
"""

import mmap
import os
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from autograder.harness.failure import MachineFault
from autograder.harness.process import MAX_THREADS, MEGABYTE, TICK, Worker
from autograder.harness.protocol import Reply
from autograder.harness.worker import quota

SPARE_BYTES, SPARE_FILES = 3 * quota.MAX_BYTES, 3 * quota.MAX_FILES
SPARE_THREADS = 2 * MAX_THREADS  # A classmate's threads may have ended just before the measurement.
PAUSE_SECONDS = 1


class WatchedWorker(Worker):
    """Adds back the worker's own files, so that student code cannot cause a grader fault by filling its folder."""

    def check_machine(self, replies: Sequence[Reply]) -> None:
        folder = self._started.folder
        if not has_space(folder):
            with suppress(psutil.Error), self._paused():
                size, files = quota.usage(folder)
                if files < 2 * quota.MAX_FILES:  # Otherwise the count is incomplete, and the worker is being stopped.
                    require_space(folder, size + self._deleted_bytes(), files)
        kinds = {kind for reply in replies if reply.error for kind in reply.error.kinds}
        if "MemoryError" in kinds:
            require_memory(self._megabytes)
        if "NoThread" in kinds:
            with suppress(psutil.Error):
                require_threads(SPARE_THREADS - self._process.num_threads())
        if "OSError" in kinds and has_space(folder):
            require_writing(str(Path(folder).parent))

    @contextmanager
    def _paused(self) -> Iterator[None]:
        """Keep the worker from writing or deleting between one measurement and the next."""
        self._process.suspend()
        try:
            give_up = time.monotonic() + PAUSE_SECONDS
            while self._process.status() != psutil.STATUS_STOPPED and time.monotonic() < give_up:
                time.sleep(TICK / 10)
            yield
        finally:
            self._process.resume()

    def _deleted_bytes(self) -> int:
        """The size of the files that the worker has deleted and still holds open, where the system shows them."""
        with suppress(OSError):
            held = [path.stat() for path in Path(f"/proc/{self._started.pid}/fd").iterdir()]
            return sum(file.st_size for file in held if not file.st_nlink)
        return 0


def has_space(folder: str, own_bytes: int = 0, own_files: int = 0) -> bool:
    if not hasattr(os, "statvfs"):
        return bool(psutil.disk_usage(folder).free + own_bytes >= SPARE_BYTES)
    disk = os.statvfs(folder)
    has_files = disk.f_favail + own_files >= SPARE_FILES or not disk.f_files  # Some file systems do not count them.
    return has_files and disk.f_bavail * disk.f_frsize + own_bytes >= SPARE_BYTES


def require_space(folder: str, own_bytes: int = 0, own_files: int = 0) -> None:
    if not has_space(folder, own_bytes, own_files):
        needs = f"{SPARE_BYTES // MEGABYTE} MB and {SPARE_FILES} files"
        raise MachineFault(f"the temporary disk is nearly full; grading needs room for {needs}")


def require_writing(folder: str) -> None:
    """This finds what free space does not show: a user's disk quota, a failing disk, or no descriptors."""
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(MEGABYTE))
    except OSError as error:
        raise MachineFault(f"the temporary disk cannot be written to: {error.strerror}") from error


def require_memory(megabytes: int) -> None:
    try:
        mmap.mmap(-1, megabytes * MEGABYTE).close()
    except OSError as error:
        raise MachineFault("the machine is out of memory") from error


def require_threads(count: int) -> None:
    done, started = threading.Event(), []
    try:
        for _ in range(count):
            (thread := threading.Thread(target=done.wait)).start()
            started.append(thread)
    except RuntimeError as error:
        raise MachineFault("the machine is near its limit on processes and threads") from error
    finally:
        done.set()
        for thread in started:
            thread.join()
