"""What check.py says when the student's folder or their Python is not as it should be."""

import os
import shutil
import signal
import subprocess
import sys
import venv
import zipfile

import pytest

from autograder.home import setup_check
from support import python
from uploads import as_folder

PASSES = "5 of 5 public checks pass"


def test_stray_modules_are_named_and_hide_nothing_from_the_checks(shop):
    strays = ["random.py", "pytest.py", "msgspec.py", "psutil/__init__.py", "pluggy.py", "autograder.py"]
    as_folder(shop, dict.fromkeys(strays, b"raise SystemExit(9)"))
    run = python(shop / "check.py", cwd=shop.parent)
    assert (run.returncode, run.stderr) == (0, "") and PASSES in run.stdout
    assert "Set-up: Your random.py hides" in run.stdout and "Set-up: Your psutil hides" in run.stdout


def test_other_files_hide_nothing(folder):
    as_folder(folder, {"test.py": b"", "Random.py": b"", "random.txt": b"", "code/notes.py": b""})
    assert setup_check.problems(folder) == []
    as_folder(folder, {"code/__init__.py": b"", "numpy.py": b""})
    shutil.rmtree(folder / "assets")
    assert setup_check.problems(folder) == [
        "The folder assets/ is missing. Copy it from a fresh download of the lab.",
        "Your code hides Python's module code. Give it another name.",
        "Your numpy.py hides Python's module numpy. Give it another name.",
    ]


@pytest.mark.parametrize("name", ["prices.py", "prices.txt"])
def test_a_changed_given_file_stops_the_checks_but_not_the_hand_in(shop, name):
    (shop / name).write_bytes((shop / name).read_bytes().replace(b"\n", b"\r\n"))
    assert setup_check.changed_files(shop) == []
    (shop / name).write_bytes((shop / name).read_bytes() + b"# mine")
    run = python("check.py", "--zip", cwd=shop)
    assert (run.returncode, run.stdout) == (1, "")
    assert run.stderr.startswith(f"The checks could not run: {name} has been changed, but the grader uses the original")
    assert run.stderr.endswith("Wrote hand-in.zip with stock.py, till.py.\n")
    assert zipfile.ZipFile(shop / "hand-in.zip").namelist() == ["stock.py", "till.py"]
    run = python("-m", "pytest", cwd=shop)
    assert run.returncode and f"{name} has been changed" in run.stdout


def test_a_folder_that_was_copied_without_its_hidden_files(shop):
    shutil.rmtree(shop / ".checker")
    assert python("check.py", cwd=shop).stderr.startswith("The hidden folder .checker is missing. Unzip the whole")


@pytest.mark.skipif(os.geteuid() == 0 and not shutil.which("setpriv"), reason="root can write anywhere")
def test_a_read_only_folder_can_be_checked_and_says_why_it_gets_no_zip(shop):
    as_user = ["setpriv", "--bounding-set", "-dac_override"] * (os.geteuid() == 0)
    for path in [shop, *shop.rglob("*")]:
        path.chmod(0o555)

    def check(*arguments):
        command = [*as_user, sys.executable, "check.py", *arguments]
        return subprocess.run(command, cwd=shop, capture_output=True, text=True)

    checked, zipped = check(), check("--zip")
    for path in [shop, *shop.rglob("*")]:
        path.chmod(0o755)
    assert PASSES in checked.stdout
    assert zipped.returncode == 1 and zipped.stderr.startswith(f"{shop / 'hand-in.zip'}: Permission denied. ")
    assert "read-only" in zipped.stderr and "Wrote" not in zipped.stderr + zipped.stdout


def test_ctrl_c_gives_no_traceback(shop):
    os.mkfifo(shop / "hand-in.zip")  # check.py waits here, for as long as nobody reads.
    as_folder(shop, {"till.py": f"# {os.urandom(200_000).hex()}"})
    check = subprocess.Popen(
        [sys.executable, "check.py", "--zip"],
        cwd=shop,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with (shop / "hand-in.zip").open("rb") as pipe:
        pipe.read(1)
        check.send_signal(signal.SIGINT)
        assert check.communicate()[1] == b"You stopped it.\n"


def test_missing_packages_come_from_the_requirements(shop):
    assert setup_check.missing_packages(shop) == ""
    lines = ["# A comment", "pillow>=9.5", "numpy >= 99", "not-there~=1.0", "elsewhere>=1; os_name == 'other'"]
    (shop / "requirements.txt").write_text("\n".join(lines))
    assert setup_check.missing_packages(shop).startswith("Not installed: not-there. Too old: numpy ")


@pytest.mark.parametrize(
    ("kind", "advice"),
    [
        ("with pip", "Run `python -m pip install -r requirements.txt`."),
        ("by uv", "Run `uv pip install -r requirements.txt`."),
        ("without pip", "Run `python -m ensurepip`, and then `python -m pip install -r requirements.txt`."),
        (
            "not active",
            "The lab's .venv is not in use here. Run `source .venv/bin/activate`, or choose it in your editor.",
        ),
    ],
)
def test_the_advice_on_installing_suits_the_environment(shop, tmp_path, kind, advice):
    place = tmp_path / "other" if kind == "not active" else shop / ".venv"
    if kind == "by uv":
        pytest.importorskip("uv")
        assert python("-m", "uv", "venv", "--offline", "--python", sys.executable, place).returncode == 0
    else:
        venv.create(place, symlinks=True)
    (shop / ".venv").mkdir(exist_ok=True)
    if kind == "with pip":
        as_folder(next(place.glob("lib/*/site-packages")), {"pip/__init__.py": b""})
    run = subprocess.run([place / "bin/python", "-E", "check.py"], cwd=shop, capture_output=True, text=True)
    assert run.stderr == f"Not installed: charset-normalizer, msgspec, parso, psutil, pytest, vermin. {advice}\n"


def test_a_system_python_that_refuses_pip_gets_an_environment_first(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr("sysconfig.get_path", lambda _name: str(tmp_path))
    monkeypatch.setattr(setup_check, "find_spec", lambda _name: True)
    assert setup_check.install_advice(tmp_path).startswith("If you made an environment, activate it. Otherwise run")
    (tmp_path / "EXTERNALLY-MANAGED").touch()
    assert setup_check.install_advice(tmp_path).startswith("Run `python3 -m venv .venv`, then `source ")
    monkeypatch.setenv("LAB_IN_NOTEBOOK", "1")
    assert setup_check.install_advice(tmp_path).startswith("Run the notebook's first cell")


@pytest.mark.parametrize("typed", ["2", "task 2", "Task2", "CHEAPEST"])
def test_a_task_goes_by_its_name_or_its_number(shop, typed):
    output = python("check.py", *typed.split(), cwd=shop).stdout
    assert output.startswith("cheapest (task 2)") and "1 of 1 public checks" in output


def test_an_unknown_task_gets_the_list(shop):
    assert python("check.py", "6", cwd=shop).stderr == (
        "No task with checks is called 6. Choose one of these: stock (task 1), cheapest (task 2), receipt (task 3).\n"
    )
