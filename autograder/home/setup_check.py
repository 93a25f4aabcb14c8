"""Finds what is wrong with a student's folder or with their Python, and says it in one line each.

It runs before anything is known to be installed, so it uses only the standard library, and works on Python 3.8.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

OLDEST_PYTHON = (3, 10)
CHECKER = ".checker"  # The folder, in the student's, that holds all that they need not see.
UNZIP = "Copy it from a fresh download of the lab."


def given(folder: Path) -> Any:
    """What the build recorded of the student's folder. release/contents.py writes it."""
    return json.loads((folder / CHECKER / "given.json").read_bytes())


def digest(data: bytes) -> str:
    """A hash that ignores line ends, which git and editors change."""
    return hashlib.sha256(b"\n".join(data.splitlines())).hexdigest()


def old_python() -> str:
    if sys.version_info[:2] >= OLDEST_PYTHON:
        return ""
    have, need = (".".join(map(str, version[:2])) for version in (sys.version_info, OLDEST_PYTHON))
    return f"This is Python {have}, but the lab needs {need} or later. Install it, delete .venv, and set up again."


def problems(folder: Path) -> list[str]:
    """Return one line for each thing that would stop the student's programs, apart from missing packages."""
    if problem := old_python():
        return [problem]
    facts = given(folder)
    lines = [f"The folder {name}/ is missing. {UNZIP}" for name in facts["folders"] if not (folder / name).is_dir()]
    for path in sorted(folder.iterdir()):
        is_module = path.suffix == ".py" or (path / "__init__.py").is_file()
        if is_module and path.name not in facts["files"] and path.stem in {*sys.stdlib_module_names, *facts["modules"]}:
            lines.append(f"Your {path.name} hides Python's module {path.stem}. Give it another name.")
    return lines


def changed_files(folder: Path) -> list[str]:
    """Return one line for each given file that submissions use and that is not as it was handed out."""
    lines = []
    for name, original in given(folder)["hashes"].items():
        if not (folder / name).is_file():
            lines.append(f"{name} is missing. {UNZIP}")
        elif digest((folder / name).read_bytes()) != original:
            lines.append(f"{name} has been changed, but the grader uses the original. {UNZIP}")
    return lines


def missing_packages(folder: Path) -> str:
    """Return a line that names the packages in requirements.txt that are missing or too old, if there are any."""
    from importlib import metadata

    requirements = folder / "requirements.txt"
    if not requirements.is_file():
        return f"requirements.txt is missing. {UNZIP}"
    text = requirements.read_text("utf-8-sig", "replace")
    missing, old = [], []
    # A line with a semicolon applies only on some systems, and is skipped.
    for name, oldest in re.findall(r"^(?![^#\n]*;)(\w[\w.-]*) *(?:>= *([\d.]+))?", text, re.MULTILINE):
        try:
            if _numbers(version := metadata.version(name)) < _numbers(oldest):
                old.append(f"{name} {version}")
        except metadata.PackageNotFoundError:
            missing.append(name)
    found = [f"{kind}: {', '.join(names)}." for kind, names in (("Not installed", missing), ("Too old", old)) if names]
    return " ".join([*found, install_advice(folder)]) if found else ""


def install_advice(folder: Path) -> str:
    """Say how to install the lab's packages, with a command that works for this Python."""
    import sysconfig

    if os.environ.get("LAB_IN_NOTEBOOK"):
        return "Run the notebook's first cell, which installs the lab's packages."
    install = "pip install -r requirements.txt"
    activate = r".venv\Scripts\activate" if os.name == "nt" else "source .venv/bin/activate"
    environment = Path(sys.prefix, "pyvenv.cfg")
    if (folder / ".venv").is_dir() and not (folder / ".venv").samefile(sys.prefix):
        return f"The lab's .venv is not in use here. Run `{activate}`, or choose it in your editor."
    if not environment.is_file() and (
        not find_spec("pip") or Path(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED").is_file()
    ):
        return f"Run `python3 -m venv .venv`, then `{activate}`, and then `python -m {install}`."
    if find_spec("pip"):
        otherwise = "Run" if environment.is_file() else "If you made an environment, activate it. Otherwise run"
        return f"{otherwise} `python -m {install}`."
    if re.search(rb"(?m)^uv *=", environment.read_bytes()):
        return f"Run `uv {install}`."
    return f"Run `python -m ensurepip`, and then `python -m {install}`."


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
