"""Uses the lab with the lowest version that each requirement allows: first as a student, and then by the kit's tests.

It needs the network. Give it the oldest Python that the kit allows, and then any arguments for pytest.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from autograder import config, paths
from autograder.audit.catalogue import changed
from autograder.release import contents
from uploads import as_folder

UV = [sys.executable, "-m", "uv", "--quiet"]
LOWEST = ["--resolution", "lowest-direct"]
PROGRAMS = ["cluster.py", "recolor.py", "weather.py", "segment.py", "elbow.py"]


def environment(python, folder):
    subprocess.run([*UV, "venv", "--python", python, folder / ".venv"], check=True)
    return folder / ".venv/bin/python"


def install(python, *arguments):
    subprocess.run([*UV, "pip", "install", "--python", python, *arguments], check=True, cwd=paths.KIT)


def as_student(python, folder, settings, solution, programs):
    """Yield each command, and whether it did what it should."""
    python = environment(python, as_folder(folder, contents.student(settings)))
    install(python, *LOWEST, "-r", folder / "requirements.txt")

    def run(*arguments):
        done = subprocess.run([python, *arguments], cwd=folder, capture_output=True, text=True, timeout=300)
        print(done.stderr, end="", file=sys.stderr)
        return done

    yield "check.py on the skeleton", "not written yet" in run("check.py").stdout
    as_folder(folder, solution)
    for arguments in [*([program] for program in programs), ["check.py"], ["-m", "pytest"]]:
        done = run(*arguments)
        yield " ".join(arguments), (done.returncode, done.stderr) == (0, "")
    main = folder / settings.assignment.main_file
    main.write_text(main.read_text("utf-8").replace("return ", "retrun ", 1), "utf-8")
    yield "check.py on a slip", "fix the syntax error" in run("check.py").stdout


def kit_passes(python, folder, arguments):
    python, lowest = environment(python, folder), folder / "lowest.txt"
    compile = [*UV, "pip", "compile", "--python", python, *LOWEST, "--no-deps", "--no-header", "--no-annotate"]
    subprocess.run([*compile, "--output-file", lowest, paths.KIT / "pyproject.toml"], check=True)
    print(*lowest.read_text().split())
    install(python, "--constraints", lowest, "--editable", ".[dev]")
    return not subprocess.run([python, "-m", "pytest", "-q", *arguments], cwd=paths.KIT).returncode


def main(folder, python, *arguments):
    small = config.load(paths.KIT / "tests/shop/lab.toml")
    labs = [(config.load(), changed().files, PROGRAMS), (small, contents.folder(small.assignment.solution, ""), [])]
    report = [
        (f"{settings.title}: {what}", good)
        for settings, *more in labs
        for what, good in as_student(python, folder / settings.assignment.name, settings, *more)
    ]
    report.append(("the kit's tests", kit_passes(python, folder, arguments)))
    for line, good in report:
        print("ok  " if good else "FAIL", line)
    return all(good for _, good in report)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name:
        sys.exit(not main(Path(name), *sys.argv[1:]))
