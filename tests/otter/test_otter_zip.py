"""otter.zip, under the real Otter."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from autograder import paths
from autograder.config import load
from autograder.grading.intake import read_submission
from autograder.grading.pool import grade_all
from autograder.harness.report import message
from autograder.release import command, contents, zips
from autograder.release.otter import generate
from uploads import as_folder, as_zip, zipped

needs_otter = pytest.mark.skipif(not generate.installed(), reason="needs the extra kmeans-lab[otter]")
pytestmark = pytest.mark.filterwarnings("ignore::Warning:(otter|traitlets)")

SOLUTION = contents.folder(paths.SOLUTION, "")
HANDOUT = contents.student(load())
PARTS = load().assignment.all_parts
# Python that leaves a trace if anything but the confined grader runs it.
TRACE = "import os; os.mkdir(os.environ['TRACE'])"


class Unpickled:
    def __reduce__(self):
        return exec, (TRACE,)


NOTEBOOK = json.dumps(
    generate.EMPTY_NOTEBOOK
    | {"cells": [{"id": "a", "cell_type": "code", "metadata": {}, "outputs": [], "source": TRACE}]}
)
STRAYS = {
    **dict.fromkeys(["otter.py", "otter/__init__.py", "json.py", "subprocess.py", "sitecustomize.py"], TRACE),
    **dict.fromkeys(["ipykernel_launcher.py", "autograder/__init__.py", "tests/map.py", ".grader"], TRACE),
    "lab.ipynb": NOTEBOOK,
    ".OTTER_LOG": pickle.dumps(Unpickled()),
}


def changed(old, new):
    source = SOLUTION["cluster.py"].decode()
    assert source.count(old) == 1
    return SOLUTION | {"cluster.py": source.replace(old, new)}


def under(prefix, files):
    return {prefix + name: content for name, content in files.items()}


# Each upload, and the parts in which it must lose points.
UPLOADS = {
    "skeleton": (HANDOUT, set(PARTS) - {"honor"}),
    "hanging": (changed("squares = []", "while True: pass"), {"variance"}),
    "top-folder": (under("kmeans-lab/", HANDOUT | SOLUTION), set()),
    "strays": (SOLUTION | STRAYS, set()),
    "wrong-map": (changed("min(distances)", "max(distances)"), {"map"}),
    "wrong-relabel-from-windows": (under("lab\\", changed(" if cluster else label", "")), {"relabel"}),
    "wrong-recluster-alone": (
        changed("moved += 1", "moved = 1")["cluster.py"],
        {"recluster", "elbow", "recolor"},
    ),
}


@pytest.fixture(scope="module")
def otter_zip():
    return zips.pack(generate.generate(load()))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Each upload's path, and its result without Otter."""
    folder, places = tmp_path_factory.mktemp("uploads"), {}
    for name, (files, _) in UPLOADS.items():
        if isinstance(files, str):
            places[name] = as_folder(folder, {"student7.py": files}) / "student7.py"
        else:
            places[name] = as_zip(folder / name, files)
    jobs = [(name, read_submission(place, load().assignment)) for name, place in places.items()]
    return {name: (places[name], load().scored(result)) for name, result in grade_all(jobs, load(), trust=False)}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TRACE", str(tmp_path / "trace"))
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    monkeypatch.setenv("PATH", os.environ["PATH"])  # Otter changes it.


def otter_run(otter_zip, upload):
    """Otter's own command line, in this process, which saves importing Otter each time."""
    from otter.cli import cli

    Path("otter.zip").write_bytes(otter_zip)
    cli(["run", "--autograder", "otter.zip", str(upload)], standalone_mode=False)


def results_in(folder):
    return json.loads((folder / "results.json").read_bytes())


def by_part(results, key="score"):
    return {test["name"]: test[key] for test in results["tests"] if key in test}


@needs_otter
@pytest.mark.parametrize("name", UPLOADS)
def test_otter_run_agrees_with_the_grader_and_hides_what_is_hidden(name, otter_zip, graded, tmp_path):
    upload, ours = graded[name]
    otter_run(otter_zip, upload)
    assert not (tmp_path / "trace").exists()
    otters, points = results_in(tmp_path), load().settings.points
    assert by_part(otters) == ours.part_scores
    assert by_part(otters, "max_score") == points
    assert {part for part in PARTS if ours.part_scores[part] < points[part]} == UPLOADS[name][1]

    (shown,) = [test for test in otters["tests"] if test["visibility"] == "visible"]
    assert "score" not in shown
    assert "stdout_visibility" not in otters
    assert ours.score == 100 or any(" (hidden)" in test["output"] for test in otters["tests"])
    for verdict in ours.verdicts:
        if verdict.hidden:
            assert f"{verdict.title} (hidden)" not in shown["output"] + otters["output"]
        elif not verdict.passed:
            assert all(line in shown["output"] for line in [verdict.title, *message(verdict).splitlines()])


@needs_otter
def test_another_lab_with_a_slip(tmp_path):
    shop = load(paths.KIT / "tests/shop/lab.toml")
    files = contents.folder(shop.assignment.solution, "")
    files["till.py"] = files["till.py"].replace(b"min(", b"max(")
    otter_run(zips.pack(generate.generate(shop)), as_zip(tmp_path / "upload", files))
    results = results_in(tmp_path)
    assert by_part(results) == {"stock": 12, "cheapest": 3, "receipt": 4}
    assert any("Nearly right" in test["output"] for test in results["tests"] if test["visibility"] == "visible")


def with_grader_changed(otter_zip, name, old, new):
    files = zips.unpack(otter_zip)
    grader = zips.unpack(files["files/.grader"])
    assert old in grader[name]
    grader[name] = grader[name].replace(old, new)
    return zips.pack(files | {"files/.grader": zips.pack(grader)})


UNCONFINED = ("autograder/sandbox/linux.py", b"    secrets = ", b"    raise OSError\n    secrets = ")
FAULTY = ("autograder/checks/public/test_map.py", b"call.expect_result(nearest(call))", b"raise KeyError")


@needs_otter
@pytest.mark.parametrize(
    ("change", "reason"), [(UNCONFINED, "set KMEANS_LAB_TRUST_SUBMISSIONS=1"), (FAULTY, "the grader failed")]
)
def test_a_grader_that_refuses_or_fails_gives_no_score(change, reason, otter_zip, tmp_path):
    with pytest.raises(Exception, match=f"(?s)has no score.*{reason}"):
        otter_run(with_grader_changed(otter_zip, *change), as_zip(tmp_path / "upload", SOLUTION))
    assert not (tmp_path / "results.json").exists()


@needs_otter
def test_in_a_container_with_two_notebooks_bonus_extras_and_visible_checks(tmp_path):
    (tmp_path / "lab.toml").write_text('extras = "bonus"\nhidden.visibility = "visible"')
    as_folder(tmp_path / "source", generate.generate(load(tmp_path / "lab.toml")))
    as_folder(tmp_path, {"results/": "", "submission_metadata.json": ""})
    upload = STRAYS | {"Untitled.ipynb": NOTEBOOK, "hand-in.zip": zipped(SOLUTION), "<b>/cluster.py": "1"}
    as_folder(tmp_path / "submission", upload | {"cluster.py": SOLUTION["cluster.py"]})

    subprocess.run([sys.executable, "source/run_otter.py"], check=True)
    assert not (tmp_path / "trace").exists()
    assert all((tmp_path / "submission" / name).exists() for name in upload)  # `otter grade` fetches it back.
    assert b"autograder." not in (tmp_path / "results" / "results.pkl").read_bytes()  # None of our classes.
    results = results_in(tmp_path / "results")
    assert by_part(results) == load().settings.points
    assert sum(by_part(results, "max_score").values()) == 75
    assert set(by_part(results, "visibility").values()) == {"visible"}
    assert "&lt;b&gt;/cluster" in results["output"]


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.setattr(command.completeness, "prove", lambda *_: 100)
    return lambda: command.build(tmp_path, load())


@needs_otter
def test_the_zip_is_repeatable_and_installs_the_graders_pins(otter_zip, build, tmp_path):
    build()
    assert (tmp_path / "otter.zip").read_bytes() == otter_zip
    files = zips.unpack(otter_zip)
    pins = contents.gradescope(load())["requirements.txt"].splitlines()
    installed = yaml.safe_load(files["environment.yml"])["dependencies"][-1]["pip"]
    assert {pin.decode() for pin in pins if not pin.startswith(b"#")} <= set(installed)
    assert not [line for line in installed if line.startswith("#")]
    for data in (files | zips.unpack(files.pop("files/.grader"))).values():
        assert not any(os.fsencode(place) in data for place in (paths.KIT, Path(sys.prefix)))


def test_without_otter_the_build_says_how_to_get_it(build, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(generate, "installed", lambda: False)
    (tmp_path / "otter.zip").write_text("from an earlier build")
    build()
    assert sorted(path.name for path in tmp_path.glob("*.zip")) == ["gradescope.zip", "student.zip"]
    assert ".[otter]" in capsys.readouterr().out
