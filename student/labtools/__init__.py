"""Given helpers for the lab. You do not need to read them, and must not change them."""

# Python has loaded these two already. Any other import could find a stray file, such as re.py, in the lab's folder.
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

# The programs and the failing cases use the checker, which is in a hidden folder beside this one.
_checker = __path__[0].rpartition(os.sep)[0] + os.sep + ".checker"
if "autograder" not in sys.modules and os.path.isdir(_checker):  # noqa: PTH112
    sys.path.insert(0, _checker)


def start(program: str, plots: bool = False) -> None:
    """Check the set-up of the program with this file name, and guard your code while it runs."""
    search_path = sys.path[:]
    # Look in the program's folder last, until it is known to hide no module. An editor may have listed it twice.
    here = os.path.realpath(program).rpartition(os.sep)[0]
    sys.path.sort(key=lambda entry: os.path.realpath(entry) == here)
    from pathlib import Path

    is_students = Path(here, "check.py").is_file()  # The solution's folder and the grader's have no check.py.
    if is_students:
        check_folder(Path(here))
    sys.path[:] = search_path

    from labtools.script import startup

    startup.prepare(is_students, plots)


def check_folder(folder: "Path") -> None:
    """Exit with a line for each thing that stops the programs, and warn of changed helpers. It runs on Python 3.8."""
    if not (folder / ".checker" / "given.json").is_file():
        sys.exit("The hidden folder .checker is missing. Unzip the whole lab again, and copy your work into it.")
    from autograder.home import setup_check

    if problems := setup_check.problems(folder):
        sys.exit("\n".join(problems))
    for line in setup_check.changed_files(folder):
        print(line, file=sys.stderr)


def __getattr__(name: str) -> "Path":
    """Provide ASSETS, the folder with the bundled weather and pictures."""
    if name != "ASSETS":
        raise AttributeError(f"module 'labtools' has no attribute {name!r}")
    from pathlib import Path

    candidates = [parent / "assets" for parent in Path(__file__).parents[1:]]  # The instructor's is a level higher.
    return next((assets for assets in candidates if (assets / "weather").is_dir()), candidates[0])
