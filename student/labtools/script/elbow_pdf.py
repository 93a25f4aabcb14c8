"""Put elbow.pdf where check.py looks for it, and record which code made it."""

import hashlib
import tokenize
from collections.abc import Callable
from pathlib import Path

from labtools.script import InputError

FINGERPRINT = b"%Made from code with the SHA-256 hash "  # To a PDF reader, this is a comment.


def write(program: str, plot: Callable[[str], None]) -> Path:
    """Have plot(path) save elbow.pdf, and return that path once it is clear that it did."""
    code_folder = Path(program).resolve().parent
    is_students = (code_folder / "check.py").is_file()
    if not is_students and Path.cwd().samefile(code_folder) and (code_folder / "elbow.pdf").exists():
        raise InputError("There is no check.py here, so this elbow.pdf may be the solution's. Run from another folder.")
    path = (code_folder if is_students else Path.cwd()) / "elbow.pdf"
    fingerprint = _fingerprint(code_folder)

    before = _version(path)
    plot(str(path))
    if _version(path) in (before, None):
        raise InputError("elbow.pdf was not written: plot_elbow must save its figure under path.")
    with path.open("ab") as file:
        file.write(fingerprint + b"\n")
    return path.relative_to(Path.cwd()) if path.parent == Path.cwd() else path


def _version(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.is_file() else None


def is_stale(folder: Path) -> bool:
    """Return whether elbow.py made elbow.pdf from other code than is here now. Of any other PDF, say False."""
    pdf = folder / "elbow.pdf"
    content = pdf.read_bytes() if pdf.is_file() else b""
    return FINGERPRINT in content and _fingerprint(folder) not in content


def _fingerprint(folder: Path) -> bytes:
    """Return a line for the end of elbow.pdf that changes with the code of cluster.py and elbow.py."""
    code = [_code_lines(folder / name) for name in ("cluster.py", "elbow.py")]
    return FINGERPRINT + hashlib.sha256(ascii(code).encode()).hexdigest().encode()


def _code_lines(path: Path) -> list[str]:
    """Return the file's lines without comments and blank lines, or none if it cannot be read as Python."""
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
