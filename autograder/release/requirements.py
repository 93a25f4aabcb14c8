"""The packages that students install, and those that Gradescope does."""

import sys

from autograder.config import Config
from autograder.harness.text import decode
from autograder.libraries import packages_distributions
from autograder.release.rendering import render

NAME = "requirements.txt"
CHECKER_MODULES = ("charset_normalizer", "msgspec", "parso", "psutil", "pytest", "vermin")


def for_students(config: Config) -> bytes:
    return _joined(render(NAME), _of_lab(config, exact=False))


def for_grader(config: Config) -> bytes:
    return _joined(render("pins.txt"), _of_lab(config, exact=True))


def _of_lab(config: Config, *, exact: bool) -> list[str]:
    """The lines of the lab's own file, if it has one, and the packages of the libraries that the file leaves out.

    A lab's student/ may have a requirements.txt, and its checks/ one with exact versions for the grader.
    """
    assignment = config.assignment
    folders = [assignment.checks, assignment.student] if exact else [assignment.student]
    own = next((folder / NAME for folder in folders if (folder / NAME).is_file()), None)
    libraries = set(config.libraries if own else assignment.libraries.allowed) - sys.stdlib_module_names
    installed = packages_distributions() if libraries else {}
    packages = sorted({installed.get(name, [name])[0] for name in libraries})
    return [*(decode(own.read_bytes()).splitlines() if own else ()), *packages]


def _joined(of_engine: bytes, of_lab: list[str]) -> bytes:
    lines = dict.fromkeys(filter(None, map(str.strip, [*of_engine.decode().splitlines(), *of_lab])))
    return "".join(f"{line}\n" for line in lines).encode()
