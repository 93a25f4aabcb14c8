"""Grades many submissions, with one judge for each core."""

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Generator, Iterable, Sequence
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from autograder.config import Config
from autograder.errors import LabError
from autograder.grading.grader import with_judge
from autograder.harness.result import Result
from autograder.harness.submission import Submission

if TYPE_CHECKING:
    from autograder.harness.judge import Judge

K = TypeVar("K")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def grade_all(
    jobs: Iterable[tuple[K, Submission]],
    config: Config,
    *,
    trust: bool,
    pictures: bool = False,
    private: Sequence[Path] = (),
) -> Generator[tuple[K, Result], None, None]:
    """Yield each job's key and result as it is finished. Jobs are taken only when a judge is free."""
    busy: dict[Any, tuple[_Judge, K]] = {}
    everyone: list[_Judge] = []

    def finish_one() -> tuple[_Judge, K, Result]:
        while True:
            judge, key = busy[line := wait(list(busy))[0]]
            if result := judge.receive():
                del busy[line]
                return judge, key, result

    try:
        for key, submission in jobs:
            judge, finished = None, None
            if len(busy) == cores():
                judge, done, result = finish_one()
                finished = done, result
            if not judge or judge.line.closed:
                everyone.append(judge := _Judge(judge.core if judge else len(busy), config, trust, pictures, private))
            judge.send(submission)
            busy[judge.line] = judge, key
            if finished:
                yield finished
        while busy:
            yield finish_one()[1:]
    finally:
        for judge in everyone:
            judge.line.close()
            if judge.line in busy:
                judge.process.terminate()  # Its hosts see it go, and clear up.
        for judge in everyone:
            judge.process.join()


class _Judge:
    """A judge in a process of its own."""

    def __init__(self, core: int, *arguments: Any) -> None:
        self.core = core
        context = multiprocessing.get_context("spawn")
        self.line, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, core, *arguments), daemon=True)
        self.process.start()
        theirs.close()
        self.if_it_dies: Result | None = None  # The first thing that it sends.
        self.held: Submission | None = None

    def send(self, submission: Submission) -> None:
        if self.if_it_dies:
            with contextlib.suppress(OSError):
                self.line.send(submission)
        else:
            self.held = submission

    def receive(self) -> Result | None:
        """The result, or None if the judge has only now become ready."""
        try:
            message: Result | LabError = self.line.recv()
        except (EOFError, OSError) as error:
            self.line.close()
            if not self.if_it_dies:
                raise LabError("a grader process ended before it was ready") from error
            return self.if_it_dies
        if isinstance(message, LabError):
            raise message
        if self.held is None:
            return message
        submission, self.held, self.if_it_dies = self.held, None, message
        self.send(submission)
        return None


def _serve(line: Connection, core: int, config: Config, trust: bool, pictures: bool, private: Sequence[Path]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    if hasattr(os, "sched_setaffinity"):  # A judge and its workers take turns, which is cheapest on one core.
        os.sched_setaffinity(0, [sorted(os.sched_getaffinity(0))[core]])

    def work(judge: "Judge") -> None:
        line.send(judge.faulty("The grader's process ended."))
        while True:
            result = judge.judge(line.recv(), pictures=pictures)
            line.send(result)
            if result.faulty:
                judge.hosts.close()  # They may be the cause. The next submission gets new ones.

    with contextlib.suppress(EOFError, ConnectionError):
        try:
            with_judge(config, work, trust=trust, private=private)
        except LabError as error:
            line.send(error)
