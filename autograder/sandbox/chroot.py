"""Builds a root folder that holds what student code may read, and nothing else.

That can mean copying thousands of files, so Gradescope's setup.sh builds one for all submissions.
"""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.sandbox import readable

if TYPE_CHECKING:
    from autograder.harness.assignment import Assignment

VARIABLE = "AUTOGRADER_CHROOT"  # It names a folder that `build_shared` has filled.
TEMP = "tmp"  # The workers' folders are in here.


def is_permitted() -> bool:
    try:
        os.chroot("/")
    except PermissionError:
        return False
    return True


def build_shared(root: Path, assignment: "Assignment") -> None:
    shutil.rmtree(root, ignore_errors=True)
    build(root, readable.python_files(**readable.permitted(assignment), private=[]))
    (root / TEMP).mkdir(exist_ok=True)
    (root / TEMP).chmod(0o711)  # A worker cannot list it, and so cannot find another's folder.


def around(scratch: Path) -> Path | None:
    """The shared root that this folder is in, if there is one."""
    root = os.environ.get(VARIABLE)
    return Path(root) if root and scratch.is_relative_to(root) else None


def build(root: Path, places: list[Path]) -> None:
    os.umask(0o022)
    for path in filter(Path.exists, places):
        _mirror(path, root / path.relative_to("/"))
    with suppress(PermissionError):
        (root / "dev").mkdir(exist_ok=True)
        os.mknod(root / "dev/null", stat.S_IFCHR, os.makedev(1, 3))
        (root / "dev/null").chmod(0o666)


def _mirror(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        for child in source.iterdir():
            if child.name != "tests" and ".opt-" not in child.name:
                _mirror(child, target / child.name)
    elif source.exists() and not target.exists():
        if source.stat().st_mode & 0o006 == 0o004:  # Others may read it, and not write it.
            with suppress(OSError):
                return target.hardlink_to(source.resolve())
        shutil.copy2(source, target)
        target.chmod(0o644)
