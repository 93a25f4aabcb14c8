"""Find the lab's folders, ask the checker what is wrong with them, and tell whether elbow.pdf is up to date.

It must run on Python 3.8, to say that this is too old.
"""

from __future__ import annotations

from pathlib import Path

PACKAGES = ("matplotlib", "numpy", "PIL", "psutil", "pypdfium2")  # What the programs import.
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
    if not (folder / ".checker" / "given.json").is_file():
        return ["The hidden folder .checker is missing. Unzip the whole lab again, and copy your work into it."]
    from autograder.home import setup_check

    return setup_check.problems(folder)


def changed_files(folder: Path) -> list[str]:
    """Return one line for each given helper that is not as it was handed out."""
    from autograder.home import setup_check

    return setup_check.changed_files(folder)


def install_advice() -> str:
    from autograder.home import setup_check

    return setup_check.install_advice(Path(__file__).parents[1])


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
