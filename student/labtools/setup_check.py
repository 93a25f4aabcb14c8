"""Find what is wrong with the lab's folder or with Python's set-up, and say it in one line each.

check.py loads this file on its own, so it imports nothing from labtools. It must run on Python 3.8.
"""

from __future__ import annotations

import re
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 10)
# These are the names that are imported.
PACKAGES = (
    "matplotlib",
    "numpy",
    "PIL",
    "psutil",
    "pypdfium2",
    "pytest",
    "msgspec",
    "charset_normalizer",
    "parso",
    "vermin",
)
INSTALL = "Run: python -m pip install -r requirements.txt"
UNZIP = "Copy it from a fresh download of the lab."
FINGERPRINT = b"%Made from code with the SHA-256 hash "  # To a PDF reader, this is a comment.


def student_folder(program: str) -> Path | None:
    """Return the program's folder if it is a student's. The solution's folder and the grader's have no check.py."""
    folder = Path(program).resolve().parent
    return folder if (folder / "check.py").is_file() else None


def assets_folder(folder: Path) -> Path:
    """Return where the bundled files belong. In the instructor's kit, that is a level above this folder."""
    candidates = [parent / "assets" for parent in (folder, *folder.parents)]
    return next((assets for assets in candidates if (assets / "weather").is_dir()), candidates[0])


def problems(folder: Path) -> list[str]:
    """Return one line for each thing that stops the programs, apart from missing packages."""
    if sys.version_info[:2] < OLDEST_PYTHON:
        have, need = (".".join(map(str, version[:2])) for version in (sys.version_info, OLDEST_PYTHON))
        return [f"This is Python {have}, but the lab needs {need} or later. Install it, and set up the lab again."]
    folder = folder.resolve()
    needed = (assets_folder(folder), folder / "labtools")
    lines = [f"The folder {path.name}/ is missing. {UNZIP}" for path in needed if not path.is_dir()]
    for path in sorted(folder.iterdir()):
        is_module = path.suffix == ".py" or (path / "__init__.py").is_file()
        if is_module and path.stem in {*sys.stdlib_module_names, *PACKAGES}:
            lines.append(f"Your {path.name} hides Python's module {path.stem}. Give it another name.")
    return lines


def changed_files(folder: Path) -> list[str]:
    """Return one line for each given helper that is not as it was handed out."""
    given = folder / "autograder" / "given"
    lines = []
    for original in sorted(given.glob("labtools/**/*.py")):
        name = original.relative_to(given).as_posix()
        if not (folder / name).is_file():
            lines.append(f"{name} is missing. Copy it back from autograder/given/{name}.")
        elif (folder / name).read_bytes().splitlines() != original.read_bytes().splitlines():
            lines.append(f"{name} has been changed, but the grader uses the original, autograder/given/{name}.")
    return lines


def missing_packages(folder: Path) -> list[str]:
    """Return one line that names the packages in requirements.txt that are missing or too old, or no line."""
    from importlib import metadata

    requirements = folder / "requirements.txt"
    if not requirements.is_file():
        return [f"requirements.txt is missing. {UNZIP}"]
    text = requirements.read_text("utf-8-sig", "replace")
    found = []
    # A line with a semicolon applies only on some systems, and is skipped.
    for name, oldest in re.findall(r"^(?![^#\n]*;)(\w[\w.-]*) *(?:>= *([\d.]+))?", text, re.MULTILINE):
        try:
            version = metadata.version(name)
        except metadata.PackageNotFoundError:
            found.append(f"{name} is not installed")
            continue
        if _numbers(version) < _numbers(oldest):
            found.append(f"{name} {version} is too old")
    return [f"{', '.join(found)}. {INSTALL}"] if found else []


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def elbow_is_stale(folder: Path) -> bool:
    """Return whether elbow.py made elbow.pdf from other code than is here now. Of any other PDF, say False."""
    pdf = folder / "elbow.pdf"
    content = pdf.read_bytes() if pdf.is_file() else b""
    return FINGERPRINT in content and code_fingerprint(folder) not in content


def code_fingerprint(folder: Path) -> bytes:
    """Return a line for the end of elbow.pdf that changes with the code of cluster.py and elbow.py."""
    import hashlib

    code = [_code_lines(folder / name) for name in ("cluster.py", "elbow.py")]
    return FINGERPRINT + hashlib.sha256(ascii(code).encode()).hexdigest().encode()


def _code_lines(path: Path) -> list[str]:
    """Return the file's lines without comments and blank lines, or none if it cannot be read as Python."""
    import tokenize

    try:
        with tokenize.open(path) as file:
            lines = file.readlines()
        for token in list(tokenize.generate_tokens(iter(lines).__next__)):
            if token.type == tokenize.COMMENT:
                row, column = token.start
                lines[row - 1] = lines[row - 1][:column]
    except (OSError, SyntaxError, UnicodeError, tokenize.TokenError):
        return []
    return [line.rstrip() for line in lines if line.strip()]
