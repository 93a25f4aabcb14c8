"""Installs the committed kit outside the checkout, for each Python named, and uses it there."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder import paths
from autograder.audit.catalogue import changed
from autograder.release import zips
from autograder.release.contents import NEWEST_PINNED_MINOR
from uploads import as_folder

SPY = """
for path in {!r}:
    try:
        open(path).read()
        Clustering = None
    except OSError:
        pass"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def environment(python, folder, *requirements):
    run(python, "-m", "venv", folder / "venv")
    run(folder / "venv/bin/pip", "install", *requirements)
    return {**os.environ, "PATH": f"{folder / 'venv/bin'}{os.pathsep}{os.defpath}", "PYTHONPATH": ""}


def use_kit(python, folder, requirement):
    here = {"cwd": folder, "env": environment(python, folder, requirement)}
    (package,) = folder.glob("venv/lib/python*/site-packages/autograder")
    secrets = [package / name for name in ("checks/hidden/__init__.py", "kit/solution/cluster.py", "lab.toml")]
    assert all(path.is_file() for path in secrets)
    as_folder(folder / "class/spy", changed(end=SPY.format(list(map(str, secrets)))).files)
    as_folder(folder / "class/wrong", changed(relabel="pass").files)
    assert "gradescope.zip" in run("kmeans-lab", "build", **here)
    assert "Score: 100/100" in run("kmeans-lab", "grade", "class/spy", "--out", "one", **here)
    run("kmeans-lab", "grade-class", "class", "--out", "all", **here)
    assert sorted(json.loads(path.read_bytes())["score"] for path in folder.glob("all/*/*/results.json")) == [85, 100]
    run("kmeans-lab", "run", "recolor", **here)
    assert (folder / "idResult.png").is_file()


def use_own_lab(folder):
    """The example, and a lab with a class and two files. The kit is the one that use_kit has installed."""
    path = f"{folder / 'venv/bin'}{os.pathsep}{os.defpath}"
    env = {**os.environ, "PATH": path, "PYTHONPATH": "", "HOME": str(folder), paths.CONFIG_VARIABLE: ""}
    run("kmeans-lab", "new", "sums", cwd=folder, env=env)
    assert "15 points" in run("kmeans-lab", "build", cwd=folder / "sums", env=env)

    shop = shutil.copytree(paths.KIT / "tests/shop", folder / "shop")
    run("kmeans-lab", "build", "--config", "lab.toml", cwd=shop, env=env)
    student = shop / "build/shop"
    shutil.copytree(shop / "solution", student, dirs_exist_ok=True)
    at_home = environment(folder / "venv/bin/python", shop / "home", "-r", student / "requirements.txt")
    assert "10 of 10 public points" in run("python", "check.py", "--zip", cwd=student, env=at_home)

    hand_in = (student / "hand-in.zip").read_bytes()
    as_folder(shop / "class", {"right.zip": hand_in, "half/stock.py": (student / "stock.py").read_bytes()})
    run("kmeans-lab", "grade-class", "class", cwd=shop, env=env)
    assert sorted(json.loads(path.read_bytes())["score"] for path in shop.glob("results/*/*/results.json")) == [12, 20]
    use_gradescope_zip(folder / "venv/bin/python", shop / "gradescope", shop / "build", zips.unpack(hand_in), 20)


def use_gradescope_zip(python, folder, build, files, score):
    as_folder(folder / "source", zips.unpack((build / "gradescope.zip").read_bytes()))
    as_folder(folder / "submission", files)
    run(
        "bash",
        folder / "source/run_autograder",
        env=environment(python, folder, "-r", folder / "source/requirements.txt"),
    )
    assert json.loads((folder / "results/results.json").read_bytes())["score"] == score


def main(pythons):
    for python in pythons:
        version = run(python, "--version").strip()
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", scratch, paths.KIT)
            for route, requirement in {
                "wheel": next(scratch.glob("*.whl")),
                "git": f"git+{paths.KIT.as_uri()}",
            }.items():
                use_kit(python, scratch / route, requirement)
                print(f"ok  {version}, from {route}: build, grade, grade-class and run", flush=True)
            use_own_lab(scratch / "wheel")
            print(f"ok  {version}, a second lab: new, build, check.py, grade-class and gradescope.zip", flush=True)
            if int(version.split(".")[1]) <= NEWEST_PINNED_MINOR:
                use_gradescope_zip(python, scratch / "gradescope", scratch / "git/build", changed().files, 100)
                print(f"ok  {version}, gradescope.zip with its exact versions", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or [sys.executable])
