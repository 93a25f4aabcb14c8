"""A lab of one's own, from `new` to a graded class."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from autograder import config as configuration
from autograder import paths
from autograder.errors import LabError
from autograder.grading.grader import Grader
from autograder.grading.intake import likely_name, read_submission
from autograder.harness.submission import Submission
from autograder.new import new
from autograder.release import completeness, zips
from autograder.release.command import build
from support import kmeans_lab, python
from uploads import as_folder

SHOP = Path(__file__).parents[1] / "shop"


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    # A command reads one lab, but these tests read many, whose files of checks have the same module names.
    for name in [name for name in sys.modules if name.partition(".")[0] in ("public", "hidden")]:
        del sys.modules[name]
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv(paths.CONFIG_VARIABLE)


@pytest.fixture
def sums(tmp_path):
    new(folder := tmp_path / "[CS101] labs" / "sums")
    return folder


def edit(folder, files):
    for name, text in files.items():
        (folder / name).unlink() if text is None else as_folder(folder, {name: text.encode()})


def test_a_second_lab_goes_through_every_route(tmp_path, monkeypatch):
    monkeypatch.setattr("autograder.release.otter.generate.installed", bool)
    build(out := tmp_path / "[CS101] build", configuration.load(SHOP / "lab.toml"))
    handed_out = zips.unpack((out / "student.zip").read_bytes())
    everything = b"".join(handed_out.values())
    assert not re.search(r"hidden/|\.(png|jpg|csv|ipynb)\b", " ".join(handed_out))
    assert b"dict(counts)" not in everything and b"The only item" not in everything
    assert not re.search(b"numpy|matplotlib|pillow", handed_out["shop/requirements.txt"])

    solved = {path.name: path.read_bytes() for path in (SHOP / "solution").glob("*.py")}
    home = as_folder(out / "shop", solved | {"stock.py": solved["stock.py"].replace(b"-= number", b"+= number")})
    report = python("check.py", "--zip", cwd=home).stdout
    assert re.search(r"expected \{'tea': \d+\}, got \{'tea': \d+\}", report)
    assert "changing one operator on line 19" in report
    assert "stock1.sell('tea', number=3)" in python("check.py", "stock", "--debug", cwd=home).stdout + (
        home / "failing_case.py"
    ).read_text("utf-8")
    hand_in = (home / "hand-in.zip").read_bytes()

    as_folder(tmp_path / "source", zips.unpack((out / "gradescope.zip").read_bytes()))
    as_folder(tmp_path / "submission", zips.unpack(hand_in))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    subprocess.run(["bash", tmp_path / "source/run_autograder"], check=True, capture_output=True)
    assert json.loads((tmp_path / "results/results.json").read_bytes())["score"] == 17

    uploads = {"slip.zip": hand_in, "right/Stock (1).py": solved["stock.py"], "right/my_till.py": solved["till.py"]}
    as_folder(tmp_path / "class", uploads | {"half/stock.py": solved["stock.py"]})
    run = kmeans_lab("grade-class", "class", "--out", "graded", "--config", SHOP / "lab.toml", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    rows = csv.DictReader((tmp_path / "graded/gradebook.csv").read_text("utf-8-sig").splitlines())
    assert {row["student"]: row["total"] for row in rows} == {"slip": "17", "right": "20", "half": "12"}
    for page in (tmp_path / "graded").rglob("*.html"):
        text = page.read_text("utf-8")
        assert "Shop lab" in text and not re.search("k-means|elbow|honor code|cluster", text), page


def test_a_new_lab_works_at_once_in_its_own_folder(sums):
    run = kmeans_lab("grade", "solution", cwd=sums)
    assert (run.stderr, run.stdout.splitlines()[-1]) == ("", "Score: 15/15")
    assert "caught: 2 of 2\nfull marks: 1 of 1" in kmeans_lab("audit", cwd=sums).stdout


def test_each_new_lab_has_its_own_seed_and_overwrites_nothing(sums, tmp_path):
    new(tmp_path / "other")
    assert configuration.load(sums / "lab.toml").seed != configuration.load(tmp_path / "other/lab.toml").seed
    with pytest.raises(LabError, match="is already there"):
        new(sums)


def test_a_lab_in_the_current_folder_runs_only_once_it_has_been_chosen(sums, monkeypatch):
    """It could be a student's, and its checks would run unconfined."""
    monkeypatch.chdir(sums.rename(sums.with_name("handed in")))
    with pytest.raises(LabError, match=r"there is a lab\.toml here, so choose"):
        configuration.choose(None)
    configuration.choose(Path("lab.toml"))
    assert configuration.choose(None).title == "handed in"


ADD, BLOCK = "checks/public/test_add.py", "    # BEGIN SOLUTION\n    return 1\n    # END SOLUTION\n"
SOLVED = (paths.EXAMPLE / "solution/sums.py").read_text("utf-8")
MISTAKES = [
    ({ADD: None}, "add has no checks: write .*test_add.py"),
    ({ADD: ""}, "add has no (public )?checks"),
    ({"checks/hidden/test_ad.py": ""}, "test_ad.py is named after no task.*the tasks are add, running_totals"),
    ({"checks/test_add.py": ""}, "would never run; move it to .*public, or to .*hidden if it is secret"),
    ({ADD: "import random\nown = random.Random()"}, "calls Random without a seed.*use the fixture rng"),
    ({ADD: "import sums"}, r"imports sums; take it as a fixture instead, as in def test_example\(sums\)"),
    ({ADD: "def test_a(:"}, "cannot be loaded: .*test_add.py"),
    ({ADD: "def test_a(sums): assert sums.add([1]) == 2"}, r"the solution fails add.a \(expected 2, got 1\)"),
    ({ADD: "def test_a(sum): pass"}, "asks for the fixture sum; did you mean sums"),
    ({ADD: "def test_a(sums): sums.running_totals([9**400] * 6000)"}, "add.a .The result cannot be sent to the checks"),
    ({ADD: "def test_a(sums): sums.add(x for x in [])"}, "add.a is broken: a check passes a generator"),
    ({ADD: "def test_a(sums): assert sums.add"}, "the untouched skeleton must fail every check, but passes add.a"),
    ({"solution/lab.py": f"def f():\n{BLOCK}"}, "solution/lab.py needs another name"),
    ({"solution/more.py": "# BEGIN SOLUTION\nx = 1\n# END SOLUTION"}, "has a block outside any function"),
    ({"solution/more.py": "x = 1"}, "a given file goes in student/"),
    ({"lab.toml": "seed = 1"}, 'needs the line lab = "."'),
    ({"student/words.txt": "a" * 5_000_000}, "may hold at most 50 data files and 4 MB"),
    ({ADD: "def test_a(): pass\ndef test_a(): pass"}, "has 2 checks called test_a"),
    (
        {"solution/f.py": f"def f():\n    # BEGIN SOLUTION\n    pass\ndef g():\n{BLOCK}"},
        "line 2: this block has no # END",
    ),
    ({"student/sums_old.py": SOLVED}, "sums_old.py holds some of the solution"),
    ({"student/old/sums.txt": re.sub(" *# .* SOLUTION", "", SOLVED)}, "sums.txt holds some of the solution"),
    ({"checks/public/answers.py": SOLVED}, "answers.py holds some of the solution"),
    ({"solution/f.py": f"def f():\n{BLOCK}", "checks/public/test_f.py": ""}, "is still the example's handout"),
    ({"checks/tasks.py": "TASKS = Task"}, "tasks.py cannot be loaded: NameError"),
]


@pytest.mark.parametrize(("files", "message"), MISTAKES)
def test_an_authors_mistake_gets_one_line(sums, monkeypatch, files, message):
    def grade_here(jobs, config, trust):
        with Grader(config, trust=trust) as grader:
            return [(key, grader.grade(submission)) for key, submission in jobs]

    monkeypatch.setattr(completeness, "grade_all", grade_here)
    monkeypatch.setattr("autograder.harness.repair.find_all", lambda *_: [])
    edit(sums, files)
    with pytest.raises(LabError, match=message) as raised:
        config = configuration.load(sums / "lab.toml")
        completeness.prove(Submission({"sums.py": config.assignment.skeletons["sums.py"].encode()}), config)
    assert "\n" not in str(raised.value)


def test_tasks_are_named_after_their_functions(sums):
    methods = "".join(f"  def {name}(self):\n{BLOCK}" for name in ("__init__", "isEmpty"))
    code = f"class BigBox:\n{methods}class Bag:\n{methods}class Tin:\n  def __init__(self):\n{BLOCK}"
    names = ["bigbox", "bag_init", "is_empty", "tin_init", "total"]
    edit(sums, {"solution/things.py": f"{code}def total():\n{BLOCK}"})
    edit(sums, {f"checks/public/test_{name}.py": "" for name in names})
    tasks = configuration.load(sums / "lab.toml").assignment.tasks[2:]
    assert [task.name for task in tasks] == names
    assert tasks[0].functions == ("BigBox.__init__", "BigBox.isEmpty") and tasks[-1].part == "total_task"


@pytest.mark.parametrize(
    ("name", "meant"),
    [("Part2 (1).py", "part2.py"), ("part 1.py", "part.py"), ("ada_part2.py", "part2.py"), ("ada_part.py", "part.py")],
)
def test_a_file_whose_name_holds_anothers(sums, name, meant):
    edit(sums, {"solution/part.py": f"def f():\n{BLOCK}", "solution/part2.py": f"def g():\n{BLOCK}"})
    edit(sums, {"checks/public/test_f.py": "", "checks/public/test_g.py": ""})
    assert likely_name(Path(name), configuration.load(sums / "lab.toml").assignment) == meant


def test_only_the_named_libraries_are_loaded_and_allowed(sums):
    def grade(code):
        config = configuration.load(sums / "lab.toml")
        edit(sums, {"work/sums.py": f"import sys\ndef add(numbers):\n    {code}"})
        with Grader(config, trust=sys.platform == "win32") as grader:
            result = grader.grade(read_submission(sums / "work", config.assignment), ["add"])
            assert len(grader.launcher._servers) <= 1
        return result.findings

    with_numpy = "import numpy; return numpy.array(numbers, int).sum()"
    assert not grade("return sum(numbers) + len({'numpy', 'matplotlib'} & set(sys.modules))")
    assert grade(with_numpy)[0].diagnosis == "import-not-allowed"
    edit(sums, {"lab.toml": 'lab = "."\nlibraries = ["numpy", "math"]'})
    assert not grade(with_numpy)


def test_the_engine_knows_nothing_of_the_k_means_lab():
    words = r"k-?means(?![-_]lab)|cluster|centroid|elbow|recolo|variance|settle\b|honorcode|weather|labtools"
    own = [paths.CHECKS, paths.ENTRIES, paths.PACKAGE / "demo.py", paths.PACKAGE / "lab.toml"]
    engine = [path for path in paths.files_under(paths.PACKAGE) if not any(map(path.is_relative_to, own))]
    assert len(engine) > 100
    found = {str(path): re.findall(words, path.read_text("utf-8"), re.IGNORECASE) for path in engine}
    assert {path: words for path, words in found.items() if words} == {}
