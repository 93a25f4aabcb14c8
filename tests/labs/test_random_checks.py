"""A check that draws from `random` or NumPy, in place of `rng`, still gives the same code the same score."""

import json
import random

import pytest

from autograder.harness import seeding
from support import kmeans_lab
from uploads import as_folder

CODE = "def same(value):\n    # BEGIN SOLUTION\n    return value\n    # END SOLUTION\n"
CHECKS = """
import random
from random import randrange

import numpy as np

LOADED = random.random()

def test_module(echo): assert echo.same(value := random.random()) == value
def test_function(echo): assert echo.same(value := randrange(10**15)) == value
def test_numpy(echo): assert echo.same(value := float(np.random.rand())) == value
def test_loaded(echo): assert echo.same(LOADED) == LOADED
def test_shared(echo, shared): assert echo.same(shared) == shared
"""
CONFTEST = "import random, pytest\nLOADED = random.random()\n@pytest.fixture\ndef shared(): return LOADED\n"


def test_the_cases_depend_only_on_the_check_and_the_seed(tmp_path):
    files = {"solution/echo.py": CODE, "student/README.md": "", "checks/public/test_same.py": CHECKS}
    files["checks/conftest.py"] = CONFTEST
    as_folder(tmp_path, files | {"work/echo.py": "def same(value):\n    return None\n"})

    def expected(seed):
        (tmp_path / "lab.toml").write_text(f'lab = "."\nseed = {seed}\nhidden.release = true')
        kmeans_lab("grade", "work", "--config", "lab.toml", cwd=tmp_path)
        tests = json.loads((tmp_path / "results/results.json").read_bytes())["tests"]
        return {test["extra_data"]["id"].removeprefix("same."): test["output"] for test in tests}

    first, again, other = expected(1), expected(1), expected(2)
    assert first == again and all("expected" in first[name] for name in first if "hidden" not in name)
    assert {id for id in first if first[id] != other[id]} == {"module.hidden", "function.hidden", "numpy.hidden"}


@pytest.mark.parametrize("draws", [False, True])
def test_a_notebooks_own_numbers_go_on_as_they_would_have(draws):
    state = random.getstate()
    with seeding.shared_generators("a check") as were_used:
        if draws:
            random.shuffle([1, 2, 3])
        assert were_used() == draws
    assert random.getstate() == state
