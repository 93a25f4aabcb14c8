"""Trouble with the set-up is named in one line, and the programs work from any folder."""

import shutil
import subprocess
from pathlib import Path

import pypdfium2
import pytest

from apps.mistakes import with_tasks
from autograder import paths
from autograder.home import setup_check
from labtools.script import InputError, elbow_pdf
from support import python
from uploads import as_folder

PROGRAMS = ["cluster.py", "recolor.py", "elbow.py", "weather.py", "segment.py"]
each_program = pytest.mark.parametrize("program", PROGRAMS)


@pytest.fixture(autouse=True)
def no_windows(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")


def old_python(version):
    places = [*Path.home().glob(f".pyenv/versions/{version}.*/bin/python"), shutil.which(f"python{version}")]
    for place in filter(None, places):
        if subprocess.run([place, "-V"], capture_output=True).returncode == 0:
            return place
    pytest.skip(f"needs Python {version}")


def only_line(run):
    assert run.returncode == 1
    (line,) = run.stderr.splitlines()
    return line


@pytest.mark.parametrize("version", ["3.8", "3.9"])
def test_an_old_python(lab, version):
    for program in [*PROGRAMS, "check.py"]:
        run = subprocess.run([old_python(version), program], cwd=lab, capture_output=True, text=True)
        assert only_line(run).startswith(f"This is Python {version}, but the lab needs 3.10")


@each_program
def test_missing_assets(lab, program):
    shutil.rmtree(lab / "assets")
    assert only_line(python(program, cwd=lab)).startswith("The folder assets/ is missing.")


@pytest.mark.parametrize(
    ("program", "name"), [*zip(PROGRAMS, ["random", "re", "matplotlib", "types", "numpy"], strict=True)]
)
def test_a_file_that_hides_a_module(lab, program, name):
    as_folder(lab, {f"{name}.py": b"print('my experiment')"})
    run = python("-S", program, cwd=lab, PYTHONPATH=str(lab))  # Some editors set this. -S preloads no module.
    assert only_line(run).startswith(f"Your {name}.py hides") and run.stdout == ""


WITHOUT = """
import runpy, sys
from importlib.machinery import PathFinder
_, package, program = sys.argv
find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *more: None if name == package else find(name, *more)
sys.argv = [program]
runpy.run_path(program, run_name="__main__")
"""


def without(package, lab, program):
    return python("-c", WITHOUT, package, program, cwd=lab)


@pytest.mark.parametrize(
    ("program", "package"), [*zip(PROGRAMS, ["matplotlib", "PIL", "matplotlib", "numpy", "psutil"], strict=True)]
)
def test_a_missing_package(lab, program, package):
    assert only_line(without(package, lab, program)).startswith(f"{package} is not installed. Run `")


def test_a_package_that_the_program_does_not_need_may_be_missing(lab):
    assert without("matplotlib", lab, "recolor.py").returncode == 0


def test_changed_helpers_are_named_but_line_ends_do_not_count(lab):
    points = lab / "labtools" / "points.py"
    points.write_bytes(points.read_bytes().replace(b"\n", b"\r\n"))
    assert setup_check.changed_files(lab) == []
    points.write_bytes(points.read_bytes() + b"def mine(): pass\n")
    (lab / "labtools" / "weather" / "download.py").unlink()
    run = python("segment.py", "--step", 99, cwd=lab)
    changed, missing = run.stderr.splitlines()
    assert changed.startswith("labtools/points.py has been changed")
    assert missing.startswith("labtools/weather/download.py is missing")
    assert run.returncode == 0
    shutil.rmtree(lab / ".checker")
    assert only_line(python("segment.py", cwd=lab)).startswith("The hidden folder .checker is missing.")


@pytest.mark.parametrize(
    ("program", "backend"), [*zip(PROGRAMS, ["module://not_here", "agg", "nonsense", "inline2", "agg"], strict=True)]
)
def test_from_the_parent_folder_and_with_an_inherited_backend(lab, program, backend):
    run = python(lab / program, cwd=lab.parent, MPLBACKEND=backend)
    advice = f"MPLBACKEND is set to {backend}, which does not work here, so plots are only saved.\n"
    assert (run.returncode, run.stderr) == (0, advice * (backend != "agg"))
    assert backend == "agg" or "Wrote" in run.stdout
    written = [elbow_pdf.FINGERPRINT in path.read_bytes() for path in lab.glob("*.pdf")]
    assert written == [True] * (program == "elbow.py") and not elbow_pdf.is_stale(lab)
    assert not (lab.parent / "elbow.pdf").exists()


def plot(path):
    Path(path).write_bytes((paths.SOLUTION / "elbow.pdf").read_bytes().partition(elbow_pdf.FINGERPRINT)[0])


def test_elbow_says_so_when_nothing_was_saved(lab):
    files = with_tasks("plt.plot(ks, variances)", "plot_elbow")
    files["elbow.py"] = files["elbow.py"].replace(b"tries: int = 10", b"tries: int = 1")
    run = python("elbow.py", cwd=as_folder(lab, files))
    assert only_line(run).startswith("elbow.pdf was not written") and "Wrote" not in run.stdout
    assert not list(lab.glob("*.pdf"))

    (lab / "elbow.pdf").write_bytes(b"%PDF")
    with pytest.raises(InputError, match="was not written"):
        elbow_pdf.write(str(lab / "elbow.py"), lambda path: None)
    assert (lab / "elbow.pdf").read_bytes() == b"%PDF"


def test_the_solutions_pdf_is_never_replaced(tmp_path, monkeypatch):
    solution = shutil.copytree(paths.SOLUTION, tmp_path / "solution")
    monkeypatch.chdir(tmp_path)
    assert elbow_pdf.write(str(solution / "elbow.py"), plot) == Path("elbow.pdf")
    assert (tmp_path / "elbow.pdf").is_file()
    monkeypatch.chdir(solution)
    with pytest.raises(InputError, match="another folder"):
        elbow_pdf.write("elbow.py", plot)
    assert (solution / "elbow.pdf").read_bytes() == (paths.SOLUTION / "elbow.pdf").read_bytes()


def test_the_pdf_is_stale_once_the_code_changes(lab):
    assert not elbow_pdf.is_stale(lab)
    elbow_pdf.write(str(lab / "elbow.py"), plot)
    assert len(pypdfium2.PdfDocument((lab / "elbow.pdf").read_bytes())) == 1
    for path in (lab / "cluster.py", lab / "elbow.py"):
        source = path.read_bytes()
        path.write_bytes(source.replace(b"import Any", b"import Any  # Why\n").replace(b"\n", b"\r\n"))
        assert not elbow_pdf.is_stale(lab)
        for change in (source.replace(b"min(", b"max("), source + b"("):
            path.write_bytes(change)
            assert elbow_pdf.is_stale(lab)
        path.write_bytes(source)


def test_importing_labtools_loads_nothing_else():
    code = "import sys; before = set(sys.modules); import labtools; print(set(sys.modules) - before)"
    assert python("-c", code, cwd=paths.STUDENT).stdout == "{'labtools'}\n"
