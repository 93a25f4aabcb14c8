"""Has `otter generate` make otter.zip."""

import importlib.metadata
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.config import Config
from autograder.errors import LabError
from autograder.files import write_whole
from autograder.release import contents, requirements, zips
from autograder.release.contents import Files

HERE = Path(__file__).parent

# Otter copies these two among the student's files. The grader holds the solution, so it has a name
# that the search for handed-in files passes over. The driver replaces a student's own lab.ipynb,
# which Otter would otherwise run.
GRADER, DRIVER = ".grader", "lab.ipynb"
EMPTY_NOTEBOOK = {
    "cells": [],
    "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    "nbformat": 4,
    "nbformat_minor": 5,
}
# Otter insists on a folder of tests. The plugin steers it past this one.
ONLY_TEST = b'raise RuntimeError("The results come from the plugin, which otter_config.json must name.")\n'


def installed() -> bool:
    try:
        return importlib.metadata.version("otter-grader").startswith("7.")
    except importlib.metadata.PackageNotFoundError:
        return False


def generate(config: Config) -> Files:
    """The files of otter.zip."""
    settings = {
        "plugins": [{"autograder.release.otter.plugin.Carrier": {"grader": GRADER}}],
        "show_hidden": config.hidden.visibility != "hidden",
        "show_all_public": config.hidden.visibility == "visible",
    }
    plugin = contents.package("release/__init__.py", "release/otter/__init__.py", "release/otter/plugin.py")
    inputs = {
        GRADER: zips.pack(contents.grader(config) | plugin),
        DRIVER: json.dumps(EMPTY_NOTEBOOK).encode(),
        "tests/plugin_missing.py": ONLY_TEST,
        "otter_config.json": json.dumps(settings).encode(),
        "requirements.txt": requirements.for_grader(config),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, data in inputs.items():
            write_whole(Path(folder, name), data)
        command = [sys.executable, "-m", "otter", "generate", "--python-version", config.python, GRADER, DRIVER]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if run.returncode:
            raise LabError(f"`otter generate` failed:\n{run.stderr.strip()}")
        files = zips.unpack(Path(folder, "autograder.zip").read_bytes())
    return files | contents.not_graded(config) | {"run_otter.py": (HERE / "run_otter.py").read_bytes()}
