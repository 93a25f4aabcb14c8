"""Given helpers for the lab. You do not need to read them, and must not change them."""

# Python has loaded these two already. Any other import could find a stray file, such as re.py, in the lab's folder.
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path


def start(program: str, plots: bool = False) -> None:
    """Check the set-up of the program with this file name, and guard your code while it runs."""
    search_path = sys.path[:]
    # Look in the program's folder last, until it is known to hide no module. An editor may have listed it twice.
    here = os.path.realpath(program).rpartition(os.sep)[0]
    sys.path.sort(key=lambda entry: os.path.realpath(entry) == here)
    from labtools import setup_check

    folder = setup_check.student_folder(program)
    if folder and (problems := setup_check.problems(folder)):
        sys.exit("\n".join(problems))
    sys.path[:] = search_path

    from labtools.script import startup

    startup.prepare(folder, plots)


def __getattr__(name: str) -> "Path":
    """Provide ASSETS, the folder with the bundled weather and pictures."""
    if name != "ASSETS":
        raise AttributeError(f"module 'labtools' has no attribute {name!r}")
    from pathlib import Path

    from labtools import setup_check

    return setup_check.assets_folder(Path(__file__).parents[1])
