"""What all the lab's programs share: stopping with one clear line instead of a traceback."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """A file or an argument cannot be used. The message says why."""


@contextmanager
def clear_errors() -> Iterator[None]:
    """End the program with one line on bad input, or on reaching a task that is not written yet."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Print ? for any letter that this console cannot show.
    try:
        yield
    except NotImplementedError as error:
        task = str(error) or "one of the tasks"
        raise SystemExit(f"This needs {task}, which is not written yet.") from error
    except InputError as error:
        raise SystemExit(str(error)) from error
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise SystemExit(f"{where}{error.strerror or error}") from error
