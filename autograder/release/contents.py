"""What goes into each zip, as names and their bytes."""

import json
from pathlib import Path

from autograder import paths, skeleton
from autograder.config import Config
from autograder.grading import results_json
from autograder.grading.grader import fault
from autograder.harness.assignment import Assignment
from autograder.home.setup_check import CHECKER, digest
from autograder.release import handout, requirements
from autograder.release.otter import notebook
from autograder.release.rendering import render

Files = dict[str, bytes]

STUDENT_TEMPLATES = {
    "check.py": "check.py",
    ".pytest.ini": "pytest.ini",
    ".gitignore": "gitignore",
    ".github/workflows/check.yml": "github.yml",
    ".gitlab-ci.yml": "gitlab.yml",
}
NEWEST_PINNED_MINOR = 14  # The exact versions that Gradescope installs have wheels up to this Python 3.


def folder(source: Path, name: str) -> Files:
    return {Path(name, path.relative_to(source)).as_posix(): path.read_bytes() for path in paths.files_under(source)}


def package(*names: str) -> Files:
    """These files and folders of the package autograder."""
    return {path: data for name in names for path, data in folder(paths.PACKAGE / name, f"autograder/{name}").items()}


def student(config: Config) -> Files:
    assignment = config.assignment
    files = folder(assignment.student, "") | folder(assignment.assets, "assets")
    functions = [function for task in assignment.skipped for function in task.functions]
    files |= {name: skeleton.without(name, text, functions).encode() for name, text in config.folder.skeletons.items()}
    for name in {task.file for task in assignment.skipped} - {*assignment.files, *assignment.always_given}:
        files.pop(name, None)
    if (document := files.pop(notebook.NAME, None)) and config.notebook:
        files[notebook.NAME] = notebook.without_parts(document, config.skip)
    files |= _checker(assignment, files)
    values = {"checks": _checks_at_home(assignment), "python": config.python}
    files |= {name: render(template, **values) for name, template in STUDENT_TEMPLATES.items()}
    files[requirements.NAME] = requirements.for_students(config)
    text = handout.markdown(config, files)
    return files | {handout.NAME: text.encode(), "handout.html": handout.as_html(text, files)}


def _checker(assignment: Assignment, files: Files) -> Files:
    """The hidden folder that goes with these files of the student's."""
    secret = ("hidden/", requirements.NAME, *(f"public/test_{task.name}.py" for task in assignment.skipped))
    checks = {name: data for name, data in folder(assignment.checks, "").items() if not name.lower().startswith(secret)}
    given = {
        "checks": _checks_at_home(assignment),
        "hashes": {name: digest(data) for name, data in files.items() if name.partition("/")[0] in assignment.given},
        "folders": sorted({name.partition("/")[0] for name in files if "/" in name}),
        "files": sorted(name for name in files if "/" not in name),
        "modules": [*requirements.CHECKER_MODULES, *assignment.libraries.allowed],
    }
    inside = package("__init__.py", "harness", "home")
    inside |= {"lab.json": assignment.to_json(), "given.json": json.dumps(given, indent=1).encode()}
    if notebook.NAME in files:
        inside |= notebook.otter_tests(assignment.tasks)
    inside = {f"{CHECKER}/{name}": data for name, data in inside.items()}
    return inside | {f"{_checks_at_home(assignment)}/{name}": data for name, data in checks.items()}


def _checks_at_home(assignment: Assignment) -> str:
    """Checks that are a part of the package autograder stay in it, since they are imported from there."""
    parent = paths.PACKAGE.parent if assignment.checks.parent == paths.PACKAGE else assignment.root
    return f"{CHECKER}/{assignment.checks.relative_to(parent).as_posix()}"


def grader(config: Config) -> Files:
    """All that `python -m autograder grade --config lab.toml` needs, but for the libraries."""
    return (
        package("harness", "grading", "sandbox", *(path.name for path in paths.PACKAGE.glob("*.py")))
        | config.lab_files()
    )


def gradescope(config: Config) -> Files:
    versions = [f"3.{minor}" for minor in range(int(config.python.partition(".")[2]), NEWEST_PINNED_MINOR + 1)]
    scripts = {name: render(name, versions=versions) for name in ("setup.sh", "make_venv.sh", "run_autograder")}
    return grader(config) | scripts | {requirements.NAME: requirements.for_grader(config)} | not_graded(config)


def not_graded(config: Config) -> Files:
    """The results that stand if the grader cannot write its own."""
    return {"not_graded.json": results_json.render(fault("the grader wrote no results"), config).encode()}
