"""Says how far a run has got."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

T = TypeVar("T")


def bar(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    """Yield the items, with a bar in a terminal and nothing in a log."""
    if total and sys.stdout.isatty():
        with click.progressbar(items, total, label, show_pos=True) as moving:
            yield from moving
    else:
        yield from items


def bar_or_lines(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    """Yield the items of a long job, with a bar in a terminal and a line for each tenth in a log."""
    start = time.monotonic()
    for done, item in enumerate(bar(items, total, label), 1):
        yield item
        if not sys.stdout.isatty() and done * 10 // total > (done - 1) * 10 // total:
            click.echo(f"{label} {done}/{total} ({time.monotonic() - start:.0f} s)")
