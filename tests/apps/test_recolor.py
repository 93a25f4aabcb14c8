"""recolor.py, run as a program with the reference class."""

import io
import runpy
import shutil
import subprocess
import sys
from ast import literal_eval
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms

import cluster
from labtools import ASSETS
from labtools.pictures.bins import Bins
from labtools.pictures.colour_tree import ColourTree
from labtools.pictures.pixels import Pixels

SCRIPT = Path(__file__).parents[2] / "solution" / "recolor.py"
CAFE = ASSETS / "images" / "night_cafe.png"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*args):
    """Run the program on a Windows console, and return what it printed."""
    console = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["recolor.py", *map(str, args)])
        patch.setattr(sys, "stdout", console)
        runpy.run_path(str(SCRIPT), run_name="__main__")
    return console.buffer.getvalue().decode("cp1252")


def load(path="idResult.png", channels=(0, 1, 2)):
    with Image.open(path) as picture:
        return np.asarray(picture.convert("RGBA")).astype(int)[:, :, channels]


def recolored(pixels, k, **options):
    Image.fromarray(pixels.astype(np.uint8)).save("in.png", **options)
    run("in.png", k, "--seed", 0)
    return Image.open(io.BytesIO(Path("idResult.png").read_bytes()))


def speckles(colours, shape=(50, 70), seed=0):
    rng = np.random.default_rng(seed)
    return rng.integers(0, 256, (colours, 3))[rng.integers(colours, size=shape)]


def test_defaults_write_a_palette_png_whose_palette_is_printed():
    printed = run()
    labels = [literal_eval(line) for line in printed.splitlines() if line.startswith("(")]
    with Image.open("idResult.png") as result:
        assert (result.format, result.mode, result.size) == ("PNG", "P", (634, 500))
        assert result.getpalette() == [channel for label in labels for channel in label]
    assert len(set(labels)) == 8
    assert "590.9 kB" in printed
    assert f"{Path('idResult.png').stat().st_size / 1000:.1f} kB" in printed


@pytest.mark.parametrize("k", [1, 5, 40, 256])
def test_each_pixel_gets_its_nearest_label_which_is_near_the_mean_of_its_pixels(k):
    before = load(CAFE)[::4, ::4]
    result = recolored(before, k)
    indices, palette = np.asarray(result), np.reshape(result.getpalette(), (k, 3))
    assert np.array_equal(indices, np.sum((before[:, :, None] - palette) ** 2, axis=3).argmin(axis=2))
    assert len(np.unique(indices)) == k
    means = np.array([before[indices == index].mean(axis=0) for index in range(k)])
    assert np.abs(means - palette).mean() < 0.6  # Rounding alone gives 0.25.


@pytest.mark.skipif(not shutil.which("pngquant"), reason="needs pngquant")
@pytest.mark.parametrize("k", [8, 16, 256])
def test_error_is_no_more_than_that_of_pngquant(k):
    before = load(CAFE)
    recolored(before, k)
    subprocess.run(["pngquant", "--nofs", "--output", "theirs.png", str(k), "in.png"], check=True)
    assert np.sum((before - load()) ** 2) <= np.sum((before - load("theirs.png")) ** 2)


def test_merging_joins_the_bins_that_add_the_least_error():
    # Merging the two heavy bins would add 5000 to the error. The light one is farther away, but adds only 396.
    bins = Bins(np.array([[100, 0, 0, 0], [100, 1000, 0, 0], [1, 30, 0, 0]], float))
    assert sorted(bins.merged(2)) == [(0, 0, 0), (1030 / 101, 0, 0)]


@pytest.mark.parametrize("contrast", [1, 0.1])
@pytest.mark.parametrize("k", [8, 16])
def test_error_is_within_two_percent_of_scikit_learn(k, contrast):
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    before = (load(CAFE)[::2, ::2] * contrast).round()
    recolored(before, k)
    with threadpool_limits(1):  # Threads that wait for each other only use up processor time.
        model = KMeans(k, random_state=0).fit(before.reshape(-1, 3))
    theirs = model.cluster_centers_.round()[model.labels_].reshape(before.shape)
    assert np.sum((before - load()) ** 2) <= 1.02 * np.sum((before - theirs) ** 2)


@pytest.mark.parametrize(
    ("pixels", "k"),
    [
        (speckles(1, (1, 1)), 8),
        (speckles(3), 8),
        (speckles(8, (1, 70_000)), 8),
        (speckles(8, (1100, 1000)), 8),
        (speckles(256), 256),
        (np.array([[[0, 0, 0]] * 999 + [[0, 0, 1], [255, 255, 254], [255, 255, 255]]]), 4),
    ],
)
def test_k_colours_or_fewer_come_back_unchanged(pixels, k):
    recolored(pixels, k)
    assert np.array_equal(load(), pixels)


@pytest.mark.parametrize(("levels", "mode"), [([0, 255], "P"), ([0, 99, 255], "P"), (range(256), "RGBA")])
def test_transparency_is_kept_and_what_it_hides_gets_no_label(levels, mode):
    alpha = np.random.default_rng(1).choice(levels, (50, 70))
    colours = np.where(alpha[:, :, None] > 0, speckles(3), speckles(200))
    assert recolored(np.dstack([colours, alpha]), 3).mode == mode
    assert np.array_equal(load(channels=3), alpha)
    assert np.array_equal(load()[alpha > 0], colours[alpha > 0])


def test_a_wholly_transparent_picture_stays_so():
    recolored(np.dstack([speckles(20), np.zeros((50, 70))]), 3)
    assert not load(channels=3).any()


def test_the_colour_profile_is_kept():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    assert recolored(speckles(9), 3, icc_profile=profile).info["icc_profile"] == profile


def test_the_seed_decides_the_result():
    first, again, other = (run(CAFE, 12, "--seed", seed) for seed in (1, 1, 2))
    assert first == again != other


def test_any_output_name_and_a_new_folder():
    assert "?.PNG" in run(CAFE, "-o", Path("new", "山.PNG"), 2)
    assert load(Path("new", "山.PNG")).shape == (500, 634, 3)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        *(([CAFE, k], "from 1 to 256") for k in ("0", "-3", "257", "2.5", "eight", "")),
        (["missing.png"], "missing.png: No such file"),
        ([SCRIPT], "not a picture"),
        ([CAFE, "-o", "out.jpg"], "must end in .png"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(args, message):
    with pytest.raises(SystemExit, match=f"^.*{message}.*$"):
        run(*args)
    assert not list(Path().iterdir())


def test_the_input_is_never_overwritten():
    Path("idResult.png").write_bytes(CAFE.read_bytes())
    Path("link.png").hardlink_to("idResult.png")
    for args in (["idResult.png"], ["link.png"], ["link.png", "-o", Path("new", "..", "link.png")]):
        with pytest.raises(SystemExit, match="would replace"):
            run(*args)
    assert Path("idResult.png").read_bytes() == CAFE.read_bytes()


def test_an_unwritten_task_is_named(monkeypatch):
    def unwritten(self):
        raise NotImplementedError("task 4 (recluster)")

    monkeypatch.setattr(cluster.Clustering, "recluster", unwritten)
    with pytest.raises(SystemExit, match="needs task 4"):
        run()


def test_the_class_chooses_the_colours_and_needs_no_extra(monkeypatch):
    monkeypatch.delattr(cluster.Clustering, "variance")
    monkeypatch.setattr(cluster.Clustering, "map", lambda self, colour: int(colour[2] > 100))
    before = speckles(30)
    blue = before[:, :, 2] > 100
    means = np.round([before[~blue].mean(axis=0), before[blue].mean(axis=0)])
    assert recolored(before, 2).getpalette() == means.ravel().tolist()


@pytest.mark.parametrize("n", [2, 50, 999, 5000])
def test_there_are_as_many_bins_as_asked_and_they_hold_every_pixel(n):
    pixels = speckles(2000, (200, 200), seed=n)
    bins = ColourTree(Pixels(Image.fromarray(pixels.astype(np.uint8))), most_bins=2 * n).bins(n)
    assert len(set(bins.colours)) == min(n, len(np.unique(pixels.reshape(-1, 3), axis=0)))
    assert bins.mean(bins.colours) == pytest.approx(pixels.mean(axis=(0, 1)))
