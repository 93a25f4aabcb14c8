"""segment.py, run as a program with the reference class."""

import functools
import re
import sys

import numpy as np
import pytest
from PIL import Image

import cluster
import segment
from labtools import pictures
from labtools.script import InputError

# Computed with a separate NumPy loop: the size and label of each cluster, at k = 4 and then k = 2.
KNOWN = [
    (4438, 85.8, 103.8, 51.5),
    (2069, 146.6, 115.3, 76.1),
    (2620, 138.6, 148.9, 169.1),
    (1967, 232.3, 244.5, 250.7),
    (6757, 105.8, 108.3, 62.7),
    (4337, 182.1, 193.3, 207.2),
]
read_once = functools.cache(pictures.read)  # Decoding the photo takes longer than most of these tests.


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(pictures, "read", read_once)

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["segment.py", "--out", str(tmp_path / "out"), *map(str, args)])
        return segment.main(), capsys.readouterr().out

    return run


def written(tmp_path, name):
    """Return one pixel for each square of a result, once it is clear that the squares are crisp."""
    with Image.open(tmp_path / "out" / f"kmeans_{name}.png") as picture:
        large = np.asarray(picture)
    assert np.array_equal(large, large[::6, ::6].repeat(6, axis=0).repeat(6, axis=1))
    return large[::6, ::6]


def test_the_known_results(run, tmp_path):
    status, printed = run()
    found = np.array(re.findall(r"(\d+) pixels, label \((.*), (.*), (.*)\)", printed), float)
    assert found[:, 0] == pytest.approx(np.array(KNOWN)[:, 0], rel=0.01)  # JPEG decoders differ a little.
    assert found[:, 1:] == pytest.approx(np.array(KNOWN)[:, 1:], abs=1)
    blueness = re.search(r"Blueness: (\S+) in the mask, (\S+)", printed).groups()
    assert [float(number) for number in blueness] == pytest.approx([0.099, -0.169], abs=2 / 255)
    assert "= 11.95" in printed
    assert (status, printed.count("\nok ")) == (0, 2)

    with Image.open(segment.LANDSCAPE) as photo:
        assert np.array_equal(written(tmp_path, "aizkorri_original"), np.asarray(photo)[::24, ::24])
    colours = np.unique(written(tmp_path, "aizkorri_compressed").reshape(-1, 3), axis=0)
    assert colours == pytest.approx(np.array(sorted(found[:4, 1:].tolist())), abs=0.55)
    assert np.count_nonzero(written(tmp_path, "aizkorri_mask")[:, :, 0] == 255) == found[5, 0]


@pytest.mark.parametrize("step", [20, 21, 32, 40, 64, 80, 150, 300])
def test_its_own_photo_passes_whether_or_not_the_mountains_join_the_sky(run, step):
    status, printed = run("--step", step)
    assert (status, printed.count("\nok ")) == (0, 2)


def test_the_mask_is_on_the_bluer_cluster_even_if_it_is_the_darker(run, tmp_path):
    Image.fromarray(np.array([[(0, 0, 90)], [(250, 220, 180)]], np.uint8)).save(tmp_path / "dune.png")
    assert run(tmp_path / "dune.png")[0] == 0
    assert written(tmp_path, "dune_mask").tolist() == [[[255, 255, 255]], [[0, 0, 0]]]


def test_a_blank_picture_fails_both_claims_and_shows_white(run, tmp_path):
    Image.new("RGBA", (300, 10)).save(tmp_path / "blank.png")
    status, printed = run(tmp_path / "blank.png")
    assert (status, printed.count("\nFAIL ")) == (1, 2)
    assert np.array_equal(written(tmp_path, "blank_original"), np.full((5, 150, 3), 255))


@pytest.mark.parametrize(("step", "message"), [(0, "1 or more"), (-2, "1 or more"), (1, "500000 pixels")])
def test_bad_step(run, step, message):
    with pytest.raises(InputError, match=message):
        run("--step", step)


def test_nothing_is_written_while_a_task_is_missing(run, tmp_path, monkeypatch):
    def unwritten(self, value):
        raise NotImplementedError("task 2 (map)")

    monkeypatch.setattr(cluster.Clustering, "map", unwritten)
    with pytest.raises(NotImplementedError, match="task 2"):
        run()
    assert not (tmp_path / "out").exists()
