"""lab.ipynb, run from top to bottom in the students' folder."""

import json
import re

import pytest

from autograder import paths
from autograder.config import load
from autograder.harness.contract import HANDED_IN, TOPICS
from autograder.release import contents, zips
from autograder.release.otter import generate
from uploads import as_folder

needs_otter = pytest.mark.skipif(not generate.installed(), reason="needs the extra kmeans-lab[otter]")

SOLUTION = contents.folder(paths.SOLUTION, "")


@pytest.fixture
def execute(tmp_path, monkeypatch):
    """Gives each code cell's source and outputs. A cell that raises fails the test."""
    import nbformat
    from nbclient import NotebookClient

    monkeypatch.setenv("PIP_NO_INDEX", "1")  # All is installed, so the first cell must fetch nothing.
    monkeypatch.delenv("PYTHONPATH", raising=False)  # The kernel must find the students' harness, not ours.
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")

    def execute(files, *more_cells):
        as_folder(tmp_path, contents.student(load()) | files)
        notebook = nbformat.read(tmp_path / "lab.ipynb", 4)
        nbformat.validate(notebook)
        notebook.cells += map(nbformat.v4.new_code_cell, more_cells)
        NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
        return [(cell.source, cell.outputs) for cell in notebook.cells if cell.cell_type == "code"]

    return execute


def text(outputs):
    return "".join(output.get("text") or output.data["text/plain"] for output in outputs)


def pictures(outputs):
    return sum("image/png" in output.get("data", ()) for output in outputs)


def having(cells, word):
    return [outputs for source, outputs in cells if word in source]


@needs_otter
def test_with_the_solution_all_passes_and_is_shown(execute, tmp_path):
    cells = execute({name: data for name, data in SOLUTION.items() if name != "elbow.pdf"})
    checks = having(cells, "grader.check")
    assert len(checks) == len(TOPICS)
    assert all(text(outputs).endswith("all the public checks pass.") for outputs in checks)
    shown = {"show_rounds": 1, '"cluster.py"': 1, "night_cafe": 2, "mountain": 1, "weather.py": 1}
    for word, count in (shown | {"segment.py": 3, "elbow.py": 1}).items():
        assert list(map(pictures, having(cells, word))) == [count], word
    assert set(zips.unpack((tmp_path / "hand-in.zip").read_bytes())) == set(HANDED_IN)


@needs_otter
def test_with_the_skeleton_it_is_friendly_and_then_picks_up_an_edit(execute, tmp_path):
    *cells, _, (_, checked), (_, tried), (_, stopped) = execute(
        {"edited.txt": SOLUTION["cluster.py"], "endless.py": "while True: print('again')"},
        "import shutil; shutil.copy('edited.txt', 'cluster.py')",
        "grader.check('task2')",
        "from cluster import Clustering\nClustering([(1,), (3,)], 1, points.dist, points.mean).labels",
        "notebook.PATIENCE = 0.5; notebook.run('endless.py')",
    )
    assert not any(re.search("Traceback|Error", text(outputs)) for _, outputs in cells[1:])
    for outputs in having(cells, "grader.check"):
        assert re.search(r"not done yet. 0 of \d+ public checks pass", text(outputs))
    for outputs in having(cells, "notebook.run") + having(cells, "if_written"):
        assert "not written yet" in text(outputs)

    assert text(checked).endswith("all the public checks pass.")
    assert text(tried) == "((2.0,),)"
    assert text(stopped).endswith("Is there a loop that never ends?\n")


def test_it_holds_no_output_and_no_solution():
    cells = json.loads((paths.STUDENT / "lab.ipynb").read_bytes())["cells"]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
    given = contents.student(load())
    lines = {line.strip() for cell in cells for line in cell["source"]}
    for name in ("cluster.py", "elbow.py", "recolor.py"):
        answers = set(SOLUTION[name].decode().splitlines()) - set(given[name].decode().splitlines())
        assert answers
        assert not lines & set(map(str.strip, answers))
