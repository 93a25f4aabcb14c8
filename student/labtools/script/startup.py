"""What a program does first, once its set-up is known to be sound."""

import atexit
import os
import sys
from importlib.util import find_spec
from types import TracebackType

from labtools.script import guard
from labtools.script.errors import explain


def prepare(is_students: bool, plots: bool) -> None:
    if is_students:
        sys.excepthook = _report
        if not find_spec("psutil"):  # The guard imports it only later, in its own thread.
            raise ModuleNotFoundError(name="psutil")
        guard.start()
        atexit.register(guard.stop)
    if plots:
        check_backend()


def check_backend() -> None:
    """Do without the environment variable MPLBACKEND if matplotlib cannot use it.

    A terminal inherits it from the Jupyter or editor that opened it, whose packages may not be installed here.
    """
    backend = os.environ.get("MPLBACKEND", "")
    if backend.lower() in ("", "agg"):
        return
    del os.environ["MPLBACKEND"]  # An unknown name would make the import fail.
    import matplotlib.pyplot as plt

    try:
        plt.switch_backend(backend)
        os.environ["MPLBACKEND"] = backend
    except Exception:  # Each backend has its own kinds of error.
        plt.switch_backend("agg")
        print(f"MPLBACKEND is set to {backend}, which does not work here, so plots are only saved.", file=sys.stderr)


def _report(_kind: type[BaseException], error: BaseException, _traceback: TracebackType | None) -> None:
    guard.stop()
    sys.stdout.flush()
    print(explain(error), file=sys.stderr)
