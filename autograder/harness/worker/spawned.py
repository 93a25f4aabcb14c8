"""A worker that is started as a new program, where there is no fork."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from typing import NoReturn

from autograder.harness.worker.serve import Worker
from autograder.harness.worker.warmth import warm_up


def main(drawing: bool) -> NoReturn:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    warm_up(drawing)
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    deadline = float("inf")

    def timed_requests() -> Iterator[bytes]:
        """Each request comes after a line with the CPU seconds that it may take."""
        nonlocal deadline
        for seconds in requests:
            deadline = time.process_time() + float(seconds)
            yield requests.readline()
            deadline = float("inf")

    def watch() -> None:
        while time.process_time() < deadline:
            time.sleep(0.05)
        worker.give_up(sys._current_frames()[main_thread])

    worker = Worker(timed_requests(), replies)
    main_thread = threading.get_ident()
    threading.Thread(target=watch, daemon=True).start()
    worker.serve()
