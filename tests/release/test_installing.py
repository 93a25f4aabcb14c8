"""Installing the kit and the Gradescope image, on machines that are played by small scripts."""

import re
import shutil
import subprocess

import pytest
import tomli
from msgspec.structs import replace
from packaging.requirements import Requirement

from autograder import paths
from autograder.release import contents, requirements

REQUIRED = [
    *map(Requirement, tomli.loads((paths.KIT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"])
]
# Like venv, this keeps the Python that an environment already has, unless it is told to clear it.
PYTHON = """
case "$*" in
-V) echo "Python {version}" ;;
-c*) [ {version} != 3.9 ] ;;
"-m venv"*)
    for folder; do :; done
    [ "$3" != --clear ] || rm -rf "$folder"
    mkdir -p "$folder/bin" && touch "$folder/pyvenv.cfg"
    [ -f "$folder/bin/python" ] || cp "$0" "$folder/bin/python"
    printf '#!/bin/sh\\n[ "$($0/../python -V)" != "Python 3.99" ]' | sed "s|\\$0/..|$folder/bin|" > "$folder/bin/uv"
    chmod +x "$folder/bin/uv" ;;
esac
"""


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}")
    path.chmod(0o755)
    return path


def python_in(folder, version):
    return script(folder / f"python{version}", PYTHON.format(version=version))


def version_in(environment):
    return subprocess.check_output([environment / "bin/python", "-V"], text=True).split()[1]


def test_make_recovers_from_a_python_that_is_too_old_or_that_fails_to_install(tmp_path):
    def make(version):
        command = ["make", "-f", paths.KIT / "Makefile", ".venv/.ready", f"PYTHON={python_in(tmp_path, version)}"]
        return subprocess.run([*command, "VENV=.venv"], cwd=tmp_path, capture_output=True, text=True)

    (tmp_path / "pyproject.toml").touch()
    assert "The kit needs Python 3.10 or later" in make("3.9").stderr and not (tmp_path / ".venv").exists()
    assert make("3.99").returncode != 0 and version_in(tmp_path / ".venv") == "3.99"
    assert make("3.13").returncode == 0 and version_in(tmp_path / ".venv") == "3.13"
    assert make("3.9").returncode == 0 and version_in(tmp_path / ".venv") == "3.13"


@pytest.mark.parametrize(
    ("manager", "installed", "offered", "promised", "chosen"),
    [
        ("apt-get", [], "3.10", "3.10", "3.10"),
        ("apt-get", ["3.8"], "3.12", "3.10", "3.12"),
        ("dnf", ["3.9"], "3.11", "3.10", "3.11"),
        (None, ["3.13"], None, "3.10", "3.13"),
        (None, ["3.9", "3.15"], None, "3.10", None),
        ("apt-get", ["3.10"], "3.10", "3.12", None),
    ],
)
def test_the_image_gets_a_python_that_will_do_or_says_so(
    config, tmp_path, manager, installed, offered, promised, chosen
):
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in ("rm", "mkdir", "touch", "cp", "sed", "chmod"):
        (programs / name).symlink_to(shutil.which(name))
    for version in installed:
        python_in(programs, version)
    if manager:
        package = f"python{offered}" + "-venv" * (manager == "apt-get")
        install = f'cp "{python_in(tmp_path, offered)}" "{programs}"'
        script(programs / manager, f'case "$*" in *" {package}") {install} ;; *python*) exit 100 ;; esac')
    (tmp_path / "make_venv.sh").write_bytes(contents.gradescope(replace(config, python=promised))["make_venv.sh"])
    command = [shutil.which("bash"), "make_venv.sh", "venv"]
    run = subprocess.run(command, cwd=tmp_path, env={"PATH": str(programs)}, capture_output=True, text=True)
    if chosen:
        assert run.returncode == 0 and version_in(tmp_path / "venv") == chosen
    else:
        assert run.returncode == 1 and f"none of the Pythons that the lab can use ({promised} " in run.stderr


@pytest.mark.parametrize(("version", "wanted"), [("3.10", True), ("3.14", True), ("3.15", False)])
def test_macos_asks_for_nono_only_where_it_has_a_wheel(version, wanted):
    (nono,) = (each for each in REQUIRED if each.name == "nono-py")
    assert nono.marker.evaluate({"sys_platform": "darwin", "python_version": version}) == wanted


def test_students_have_the_kits_lowest_versions_and_gradescope_none_below_them(config):
    allowed = {each.name: each.specifier for each in REQUIRED}
    for line in requirements.for_students(config).decode().splitlines():
        assert Requirement(line).specifier == allowed[Requirement(line).name]
    pins = re.findall(r"(?m)^([\w-]+)==([^;\s]+)", requirements.for_grader(config).decode())
    assert pins and all(version in allowed[name] for name, version in pins if name in allowed)
