"""What an instructor does to a copy of the kit."""

import json
import re
import shutil

import pytest

from autograder import paths
from autograder.audit.catalogue import changed
from autograder.release import zips
from support import python
from uploads import as_folder

RECIPE = (paths.KIT / "docs" / "checks.md").read_text("utf-8").partition("## Adding a task")[2].partition("\n## ")[0]
METHOD, SECTION, ROW, CHECKS = re.findall(r"^```\w+\n(.*?)^```", RECIPE, re.MULTILINE | re.DOTALL)[:4]
NEW_FILE = "def gap(a, b):\n    # BEGIN SOLUTION\n    return abs(a - b)\n    # END SOLUTION\n"
NEW_CHECK = "def test_gap(gap):\n    assert gap.gap(1, 4) == 3\n"
NEW_ROW = '    Task("gap", "extra 5", "gap", 2, "gap.py", ("gap",), extra=True),\n'


@pytest.fixture
def kit(tmp_path):
    for folder in (paths.PACKAGE, paths.STUDENT, paths.SOLUTION, paths.ASSETS):
        shutil.copytree(folder, tmp_path / folder.name)
    return tmp_path


def run(kit, *arguments):
    """otter.zip is left out, to save time."""
    program = (
        "from autograder.release.otter import generate; generate.installed = bool; import autograder.cli as c; c.main()"
    )
    return python("-c", program, *arguments, cwd=kit)


def insert(path, before, text):
    content = path.read_text("utf-8")
    assert before in content
    path.write_text(content.replace(before, text + before, 1), "utf-8")


def test_the_recipe_for_adding_a_task_works_and_build_names_each_missing_step(kit):
    insert(kit / "solution/cluster.py", "    @property\n    def variance", f"{METHOD}\n")
    assert "has a block in Clustering.farthest, but no row" in run(kit, "build").stderr
    insert(kit / "autograder/checks/tasks.py", '    Task("honor"', ROW)
    assert f"write {kit}/autograder/checks/public/test_farthest.py" in run(kit, "build").stderr
    (kit / "autograder/checks/public/test_farthest.py").write_text(CHECKS, "utf-8")
    assert "has no section for farthest" in run(kit, "build").stderr
    insert(kit / "student/README.md", "## Two experiments", f"{SECTION}\n")
    # A task may also have a file of its own.
    as_folder(kit, {"solution/gap.py": NEW_FILE, "autograder/checks/public/test_gap.py": NEW_CHECK})
    insert(kit / "autograder/checks/tasks.py", '    Task("honor"', NEW_ROW)
    insert(kit / "student/README.md", "## Two experiments", '{{ task("gap") }}\n\n')
    assert "107 points" in run(kit, "build").stdout

    student = kit / "build" / "kmeans-lab"
    assert "5 points. Check with `python check.py farthest`" in (student / "README.md").read_text("utf-8")
    assert "not written yet" in python("check.py", "farthest", cwd=student).stdout
    audit = run(kit, "audit", "internals", "one list for all", "returns the label", "a sum", "no guard")
    assert audit.returncode == 0, audit.stdout
    assert "Score: 107/107" in run(kit, "grade", "solution").stdout
    assert "raise NotImplementedError" in (student / "gap.py").read_text("utf-8")

    wrong = (kit / "solution/cluster.py").read_text("utf-8").replace("return max(", "return min(")
    as_folder(kit / "wrong", {"cluster.py": wrong.encode()})
    assert re.search(r"Nearly right: changing one name (?s:.*)farthest 3.75", run(kit, "grade", "wrong").stdout)
    as_folder(kit / "unwritten", changed().files)
    assert "Score: 100/107" in run(kit, "grade", "unwritten").stdout


@pytest.mark.parametrize(
    ("skip", "total", "gone"),
    [
        (["elbow"], 90, r"elbow|Extra 3"),
        (["recolor"], 95, r"print_labels|Extra 1"),
        (["variance", "elbow"], 80, r"def variance|\.variance|`variance`|Extra 2|elbow"),
    ],
)
def test_a_skipped_extra_is_gone_from_everything(kit, skip, total, gone):
    (kit / "mine.toml").write_text(f"skip = {json.dumps(skip)}")
    assert f": {total} points" in run(kit, "build", "--config", "mine.toml").stdout
    files = zips.unpack((kit / "build" / "student.zip").read_bytes())
    for name, data in files.items():
        if name.count("/") == 1 and not name.endswith(".png"):
            assert not re.search(gone, name + data.decode()), name
    assert not [name for name in files for part in skip if f"test_{part}" in name]

    student, blank = kit / "build" / "kmeans-lab", files["kmeans-lab/recolor.py"]
    solved = {name: data for name, data in changed().files.items() if not name.startswith(tuple(skip))}
    as_folder(student, {"recolor.py": blank} | solved)
    assert f"{total / 2:g} of {total / 2:g} public points" in python("check.py", "--zip", cwd=student).stdout
    assert python("recolor.py", cwd=student).returncode == 0
    as_folder(kit / "class", {f"sample{n}.zip": (student / "hand-in.zip").read_bytes() for n in (1, 2)})
    assert (
        f"{total} of {total}" in run(kit, "grade-class", "class", "--config", "mine.toml", "--trust-submissions").stdout
    )
    for report in ("gradebook.csv", "index.html"):
        assert not re.search("|".join(skip), (kit / "results" / report).read_text("utf-8"))
    assert run(kit, "audit", "--config", "mine.toml", "reference", "no PDF", "prints nothing").returncode == 0


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("return distances.index(min(distances))", "return 0", "the solution fails"),
        ("labels = values[:k]", "labels = random.sample(values, k)", "the untouched skeleton"),
    ],
)
def test_build_refuses_a_bad_kit(kit, old, new, problem):
    solution = kit / "solution" / "cluster.py"
    solution.write_text(solution.read_text("utf-8").replace(old, new), "utf-8")
    assert problem in run(kit, "build").stderr
    assert not (kit / "build").exists()
