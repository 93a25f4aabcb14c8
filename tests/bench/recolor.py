"""Time recolor.py beside scikit-learn and Pillow, as whole processes that read, cluster, map and write."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

ROOT = Path(__file__).resolve().parents[2]
PHOTO = ROOT / "assets" / "images" / "aizkorri.jpg"

# Each program takes IMAGE K -o FILE --seed N. The peers keep their libraries' defaults.
READ = """
import sys
from PIL import Image, ImageOps
_, image, k, _, output, _, seed = sys.argv
picture = Image.open(image)
ImageOps.exif_transpose(picture, in_place=True)
if picture.mode != "RGB":
    picture = picture.convert("RGB")
"""
KMEANS = """
import numpy as np
from sklearn.cluster import KMeans
pixels = np.asarray(picture).reshape(-1, 3).astype(np.{})
model = KMeans(int(k), random_state=int(seed))
indices = {}
result = Image.fromarray(indices.astype(np.uint8).reshape(picture.height, picture.width))
result.putpalette(model.cluster_centers_.round().astype(np.uint8).tobytes())
result.save(output)
"""
SAMPLE = "pixels[np.random.default_rng(int(seed)).choice(len(pixels), 10_000)]"
# float32 is faster, but its sums over millions of pixels go wrong, which would flatter recolor.py.
PROGRAMS = {
    "recolor.py": [str(ROOT / "solution" / "recolor.py")],
    "all pixels": ["-c", READ + KMEANS.format("float64", "model.fit_predict(pixels)")],
    "sample": ["-c", READ + KMEANS.format("float32", f"model.fit({SAMPLE}).predict(pixels)")],
    "quantize": ["-c", READ + "picture.quantize(int(k)).save(output)"],
}
COLUMNS = ("photo", "MP", "k", "seconds", "all pixels", "sample", "quantize", "error")
TARGETS = ("target", "", "", "", "8x", "3x", "2x", "1.020")


def run(program: str, photo: Path, k: int, seed: int, folder: Path) -> tuple[float, float]:
    """Return the wall time of one process, and the squared error of the picture that it wrote."""
    output = folder / "result.png"
    output.unlink(missing_ok=True)
    # Every program runs as on a user's machine: bytecode is cached, and BLAS tunes itself.
    unset = ("PYTHONDONTWRITEBYTECODE", "OPENBLAS_CORETYPE")
    env = {name: value for name, value in os.environ.items() if name not in unset}
    env |= {"PYTHONPATH": str(ROOT / "student"), "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    command = [sys.executable, *PROGRAMS[program], str(photo), str(k), "-o", str(output), "--seed", str(seed)]
    start = time.perf_counter()
    subprocess.run(command, env=env, check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    offsets = np.subtract(pixels(photo), pixels(output), dtype=np.int32)
    return seconds, float(np.sum(offsets**2, dtype=np.int64))


def pixels(path: Path) -> NDArray[np.uint8]:
    with Image.open(path) as picture:
        ImageOps.exif_transpose(picture, in_place=True)
        return np.asarray(picture.convert("RGB"))


def compare(photo: Path, k: int, runs: int, folder: Path) -> list[str]:
    """Run the programs in turn with seeds 0, 1, ..., and return a row of the table."""
    results = [{name: run(name, photo, k, seed, folder) for name in PROGRAMS} for seed in range(runs)]
    seconds = {name: statistics.median(result[name][0] for result in results) for name in PROGRAMS}
    errors = {name: statistics.mean(result[name][1] for result in results) for name in PROGRAMS}
    ours = seconds.pop("recolor.py")
    return [
        photo.stem[:20],
        f"{pixels(photo).size / 3e6:.1f}",
        str(k),
        f"{ours:.2f}",
        *(f"{peer / ours:.1f}x" for peer in seconds.values()),
        f"{errors['recolor.py'] / errors['all pixels']:.3f}" if errors["all pixels"] else "-",
    ]


def show(name: str, *cells: str) -> None:
    print(f"{name:20}", *(f"{cell:>10}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", nargs="*", type=Path, default=[PHOTO], help="default: the bundled photo")
    parser.add_argument("--runs", type=int, default=3, help="runs of each program (default: 3)")
    args = parser.parse_args()
    print("How many times faster recolor.py is than KMeans on all pixels, KMeans on 10,000, and Pillow's")
    print("quantize; and its squared error over that of KMeans on all pixels.\n")
    show(*COLUMNS)
    show(*TARGETS)
    with tempfile.TemporaryDirectory() as folder:
        for name in PROGRAMS:  # Fill the caches.
            run(name, ROOT / "assets" / "images" / "harvest.png", 2, 0, Path(folder))
        for photo in args.photos:
            for k in (8, 16):
                show(*compare(photo, k, args.runs, Path(folder)))


if __name__ == "__main__":
    main()
