"""The student's folder as a template on GitHub and GitLab."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from autograder.audit.catalogue import changed
from autograder.release import contents
from uploads import as_folder

WORKFLOW = ".github/workflows/check.yml"


def git(folder, *arguments):
    settings = ["-c", "user.name=A student", "-c", "user.email=student@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *settings, *arguments], cwd=folder, check=True, capture_output=True)


def pushed(folder, files, clone):
    """Commit the files as the handout says, and return a fresh clone."""
    as_folder(folder, files)
    git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "-m", "Work")
    git(folder, "clone", "--config", "core.autocrlf=true", ".", clone)
    return clone


def run(command, clone):
    """Run a job's command. The packages are installed here already."""
    if "pip install" in command:
        return 0
    variables = {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "RUNNER_TEMP": str(clone.parent),
        "GITHUB_STEP_SUMMARY": str(clone.with_suffix(".md")),
    }
    return subprocess.run(["bash", "-eo", "pipefail", "-c", command], cwd=clone, env=os.environ | variables).returncode


def on_github(clone):
    """Whether the job passes, and its summary."""
    passes = True
    for step in yaml.safe_load((clone / WORKFLOW).read_bytes())["jobs"]["check"]["steps"]:
        if "run" in step and (passes or step.get("if") == "always()"):
            passes &= run(step["run"], clone) == 0
    return passes, clone.with_suffix(".md").read_text("utf-8")


def on_gitlab(clone):
    """Whether the job passes, and how many tests and failures its report has."""
    (job,) = yaml.safe_load((clone / ".gitlab-ci.yml").read_bytes()).values()
    passes = all(run(command, clone) == 0 for command in job["before_script"] + job["script"])
    (suite,) = ElementTree.parse(clone / job["artifacts"]["reports"]["junit"]).getroot()
    return passes, int(suite.get("tests")), int(suite.get("failures"))


def test_on_github_the_skeleton_fails_and_the_solution_passes(folder, tmp_path):
    passes, summary = on_github(pushed(folder, {}, tmp_path / "first"))
    assert not passes and summary.startswith("### 0 of ") and "\n      ○ not written yet" in summary
    passes, summary = on_github(pushed(folder, changed().files, tmp_path / "second"))
    assert passes and summary.partition("\n")[0].endswith("public checks pass: 50 of 50 public points.")


def test_on_gitlab_the_skeleton_fails_and_the_solution_passes(shop_config, shop_solution, tmp_path):
    folder = tmp_path / "shop"
    assert on_gitlab(pushed(folder, contents.student(shop_config), tmp_path / "first")) == (False, 5, 5)
    assert on_gitlab(pushed(folder, shop_solution, tmp_path / "second")) == (True, 5, 0)


def test_what_a_student_prints_stays_text_in_the_summary(shop, shop_solution, tmp_path):
    markup = shop_solution["till.py"].replace(b"print(item, prices[item])", rb"raise ValueError('\n```\n# <b>hi</b>')")
    passes, summary = on_github(pushed(shop, {"till.py": markup}, tmp_path / "clone"))
    assert not passes and "<b>hi</b>" in summary
    assert all(line.startswith("    ") for line in summary.splitlines()[2:])


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_passes_the_workflow(folder):
    assert subprocess.run(["actionlint", WORKFLOW], cwd=folder).returncode == 0
