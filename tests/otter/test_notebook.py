"""lab.ipynb, run in the students' folder. tests/proofs/notebook_loops.py tries a loop in each task on every cell."""

import json
import re

import pytest

from apps.kernel import code_cells, kernel_in
from apps.mistakes import RUNAWAYS, limits, lines_named, with_limits, with_tasks
from autograder import paths
from autograder.checks.tasks import TASKS
from autograder.config import load
from autograder.release import contents, zips
from support import python
from uploads import as_folder

SOLUTION = contents.folder(paths.SOLUTION, "")
OWN_CELL = "from cluster import Clustering\nClustering([(1,), (3,)], 1, points.dist, points.mean).labels"
PROGRAM_CELL = 'notebook.run("cluster.py")'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return as_folder(tmp_path_factory.mktemp("notebook") / "[CS101] Zoë's lab #1, 100%", contents.student(load()))


@pytest.fixture(scope="module")
def kernel(folder):
    """One kernel serves all the tests, as it does a student. kernel.early is what cells showed before the set-up."""
    pytest.importorskip("otter.check", reason="needs the extra kmeans-lab[otter]")
    install, set_up, *cells = code_cells(folder)
    with kernel_in(folder) as execute:
        execute.early = [execute(cell).text for cell in cells]
        (stray := folder / "turtle.py").touch()
        execute.early_set_up = execute(set_up).text
        stray.unlink()
        assert [execute(cell).status for cell in (install, set_up)] == ["ok", "ok"]
        yield execute


@pytest.fixture
def save(folder, kernel):
    """Save these files of the student's, and set the guard's limits in the kernel."""

    def save(files, seconds=30, **lower):
        as_folder(folder, with_limits(files, seconds=seconds, **lower))
        assert kernel(limits(seconds, **lower)).status == "ok"
        return files

    return save


def run_all(folder, kernel):
    return {cell: kernel(cell) for cell in code_cells(folder)[2:]}


def without_progress(shown):
    return re.sub(r"Still running .*\n", "", shown.text)


def having(cells, word):
    return [shown for source, shown in cells.items() if word in source]


def test_before_the_set_up_every_cell_says_to_run_it(kernel):
    assert set(kernel.early) == {"Run the two set-up cells at the top first."}


def test_the_set_up_names_a_problem(kernel):
    assert kernel.early_set_up == "Your turtle.py hides Python's module turtle. Give it another name.\n"


def test_with_the_solution_all_passes_and_is_shown(folder, kernel, save):
    save({name: data for name, data in SOLUTION.items() if name != "elbow.pdf"})
    cells = run_all(folder, kernel)
    assert {shown.status for shown in cells.values()} == {"ok"}
    checks = having(cells, "grader.check")
    assert len(checks) == len(TASKS)
    assert all(shown.text.endswith("all the public checks pass.") for shown in checks)
    pictures = {"show_rounds": 1, '"cluster.py"': 1, "night_cafe": 2, "mountain": 1, "weather.py": 1}
    for word, count in (pictures | {"segment.py": 3, "elbow.py": 1}).items():
        assert [shown.pictures for shown in having(cells, word)] == [count], word
    assert set(zips.unpack((folder / "hand-in.zip").read_bytes())) == set(SOLUTION)


def test_with_the_skeleton_it_is_friendly_and_then_picks_up_an_edit(folder, kernel, save):
    (folder / "elbow.pdf").unlink(missing_ok=True)
    save({name: data for name, data in contents.student(load()).items() if name in SOLUTION})
    cells = run_all(folder, kernel)
    for shown in cells.values():
        assert shown.status == "ok" and not re.search(r"Traceback|Error|`python\s", shown.text), shown.text
    for shown in having(cells, "grader.check"):
        assert re.search(r"not done yet. 0 of \d+ public checks pass", shown.text)
    for shown in having(cells, "notebook.run") + having(cells, "from cluster"):
        assert "not written yet" in shown.text

    save({"cluster.py": SOLUTION["cluster.py"]})
    assert kernel("grader.check('task2')").text.endswith("all the public checks pass.")
    assert kernel(OWN_CELL).text == "((2.0,),)"


def test_a_check_shows_a_slips_credit_as_check_py_does(folder, kernel, save):
    save(SOLUTION | {"cluster.py": SOLUTION["cluster.py"].replace(b"index(min(", b"index(max(")})
    said = without_progress(kernel("grader.check('task2')"))
    report, _, verdict = said.rpartition("task2 is not done yet. ")
    assert "Nearly right" in report
    assert python("check.py", "map", cwd=folder, PYTHONPATH="").stdout.startswith(f"{report}\n{verdict}")


def test_a_check_names_a_loop(kernel, save):
    files = save(with_tasks("while True: pass", "task 2"))
    assert "while True: pass" in lines_named(files, kernel("grader.check('task2')").text)


def test_advice_is_for_the_notebook(folder, kernel, save):
    save(SOLUTION | {"elbow.pdf": b"not a PDF"})
    assert 'Run `notebook.run("elbow.py")` again' in " ".join(kernel("grader.check('extra3')").text.split())
    save(with_tasks("self._labels = [None] * self.k", "task 4"))
    said = kernel("from cluster import Clustering\nnotebook.show_rounds(Clustering, [(0, 0), (1, 1)])").text
    assert 'Try `notebook.run("check.py")`.' in said


@pytest.mark.parametrize("runaway", RUNAWAYS)
@pytest.mark.parametrize("cell", [OWN_CELL, PROGRAM_CELL], ids=["own code", "a program"])
def test_runaway_code_is_stopped_at_its_line(kernel, save, runaway, cell):
    code, message = RUNAWAYS[runaway]
    files = save(with_tasks(code, "task 2"), seconds=30 if runaway == "eats memory" else 0.3, megabytes=50)
    said = kernel(cell).text
    assert set(lines_named(files, said)) == {code.splitlines()[0]} and message in said
    assert "Traceback" not in said and said.count("\n") < 70


@pytest.mark.parametrize("cell", [OWN_CELL, PROGRAM_CELL], ids=["own code", "a program"])
def test_a_loop_is_named_while_it_runs_and_the_stop_button_blames_nobody(kernel, save, cell):
    save(with_tasks("while True:\n    self.relabel()", "task 5"), first_report=0.2)
    advice = "True:\nYour code is there now. If you think that it will never end, press the notebook's stop button."
    shown = kernel(cell, stop_when=lambda shown: advice in shown.text)
    assert shown.text.startswith("Still running after")
    assert without_progress(shown).rstrip().endswith("in __init__:\n    while True:\nYou stopped it.")
    assert (shown.status, shown.kinds) == ("error", {"stream"})


def test_a_cell_that_prints_some_hundred_lines_shows_them_all(kernel):
    assert kernel("for n in range(300): print(n)").text.split() == [str(n) for n in range(300)]


@pytest.mark.parametrize("cell", [OWN_CELL, PROGRAM_CELL], ids=["own code", "a program"])
def test_an_ordinary_mistake_gets_its_present_line_and_no_traceback(kernel, save, cell):
    for mistake in ("return undefined", "return (", "return self.map(value)"):
        files = save(with_tasks(mistake, "task 2"))
        shown = kernel(cell)
        assert shown.kinds == {"stream"} and without_progress(shown).count("\n") < 12
        assert mistake in lines_named(files, shown.text) and f"    {mistake}\n" in shown.text


def test_a_class_from_before_the_last_change_is_not_quoted_from_the_new_file(kernel, save):
    save(with_tasks("return undefined", "task 2"))
    kernel(OWN_CELL)
    save(with_tasks("return 0", "task 2"))
    said = kernel(OWN_CELL.splitlines()[1]).text
    assert "cluster.py, in map, as it was before your last change." in said and "return 0" not in said


@pytest.mark.parametrize(
    ("cell", "typed", "words"),
    [(OWN_CELL, ["p 6 * 7", "q"], "\n42\n"), (PROGRAM_CELL, [], "call your code from a cell")],
    ids=["own code", "a program"],
)
def test_leaving_the_debugger_is_explained(kernel, save, cell, typed, words):
    save(with_tasks("breakpoint()\nreturn 0", "task 2"))
    shown = kernel(cell, typed=typed)
    assert words in shown.text and "Take breakpoint() out" in shown.text, shown.text
    assert (shown.status, "BdbQuit" in shown.text) == ("ok", False)


def test_exactly_the_cells_about_an_extra_have_its_tag():
    words = {"recolor": "extra ?1|print_labels", "variance": "extra ?2|variance", "elbow": "extra ?3|elbow"}
    for cell in json.loads((paths.STUDENT / "lab.ipynb").read_bytes())["cells"]:
        about = [f"part:{part}" for part, word in words.items() if re.search(word, "".join(cell["source"]), re.I)]
        assert cell["metadata"].get("tags", []) == about


def test_it_holds_no_output_and_no_solution():
    cells = json.loads((paths.STUDENT / "lab.ipynb").read_bytes())["cells"]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
    given = contents.student(load())
    lines = {line.strip() for cell in cells for line in cell["source"]}
    for name in ("cluster.py", "elbow.py", "recolor.py"):
        answers = set(SOLUTION[name].decode().splitlines()) - set(given[name].decode().splitlines())
        assert answers
        assert not lines & set(map(str.strip, answers))
