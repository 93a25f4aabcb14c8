"""Time recolor.py beside pngquant and scikit-learn, as whole processes that read a PNG, cluster, and write a PNG.

Each photo is scaled to one megapixel, where the time that Python takes to start matters much. It takes two minutes.
Without PHOTOS, it uses three from Debian's package mate-backgrounds, which played no part in tuning recolor.py.
"""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from autograder import paths
from autograder.config import load
from autograder.release import contents
from uploads import as_folder

WALLPAPERS = [Path("/usr/share/backgrounds/mate/nature", f"{name}.jpg") for name in ("Blinds", "LadyBird", "Wood")]
# The peers keep their defaults. float32 would be faster, but its sums over millions of pixels go wrong.
KMEANS = """
import sys
import numpy as np
from PIL import Image
from sklearn.cluster import KMeans
picture = Image.open("photo.png")
model = KMeans(int(sys.argv[1]), random_state=int(sys.argv[2]))
indices = model.fit_predict(np.asarray(picture).reshape(-1, 3).astype(np.float64))
result = Image.fromarray(indices.astype(np.uint8).reshape(picture.height, picture.width))
result.putpalette(model.cluster_centers_.round().astype(np.uint8).tobytes())
result.save("result.png")
"""
COMMANDS = {
    "recolor.py": [sys.executable, "recolor.py", "photo.png", "{k}", "-o", "result.png", "--seed", "{seed}"],
    "pngquant": ["pngquant", "--nofs", "--output", "result.png", "{k}", "photo.png"],
    "scikit-learn": [sys.executable, "-c", KMEANS, "{k}", "{seed}"],
}


class Target(NamedTuple):
    peer: str
    k: int
    speed: float  # recolor.py is at least this many times as fast as the peer,
    error: float  # with at most this many times its squared error.


TARGETS = [
    Target("pngquant", 16, 2, 1),
    Target("pngquant", 256, 1, 1),
    Target("scikit-learn", 16, 10, 1.02),
]


class Result(NamedTuple):
    seconds: float
    error: float


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(program: str, k: int, seed: int, lab: Path, cpu: bool) -> Result:
    """Run one process in the student's folder, and measure the picture that it wrote."""
    (lab / "result.png").unlink(missing_ok=True)
    # Every program runs as on a user's machine: bytecode is cached, and BLAS tunes itself.
    unset = ("PYTHONDONTWRITEBYTECODE", "OPENBLAS_CORETYPE", "PYTHONPATH")
    env = {name: value for name, value in os.environ.items() if name not in unset}
    env["PYTHONPYCACHEPREFIX"] = str(lab / "bytecode")
    if cpu:  # Threads that wait for each other would use processor time, and flatter recolor.py.
        env["OMP_NUM_THREADS"] = "1"
    command = [word.format(k=k, seed=seed) for word in COMMANDS[program]]
    clock = processor_time if cpu else time.perf_counter
    start = clock()
    subprocess.run(command, cwd=lab, env=env, check=True, stdout=subprocess.DEVNULL)
    seconds = clock() - start
    with Image.open(lab / "photo.png") as before, Image.open(lab / "result.png") as after:
        offsets = np.subtract(before, after.convert("RGB"), dtype=np.int32)
    return Result(seconds, float(np.sum(offsets**2, dtype=np.int64)))


def measure(k: int, lab: Path, runs: int, cpu: bool) -> dict[str, Result]:
    """Run recolor.py and its peers in turn, and return the median time and mean error of each."""
    programs = ["recolor.py", *(target.peer for target in TARGETS if k == target.k)]
    results: dict[str, list[Result]] = {program: [] for program in programs}
    for seed in range(runs):
        for program in programs:
            if seed < 3 or program != "scikit-learn":  # That one is too slow to repeat more often.
                results[program].append(run(program, k, seed, lab, cpu))
    return {
        program: Result(statistics.median(r.seconds for r in each), statistics.mean(r.error for r in each))
        for program, each in results.items()
    }


def scaled(photo: Path, megapixels: float) -> Image.Image:
    with Image.open(photo) as file:
        picture = ImageOps.exif_transpose(file).convert("RGB")
    picture.info.clear()  # pngquant would apply a colour profile.
    return ImageOps.scale(picture, (megapixels * 1e6 / (picture.width * picture.height)) ** 0.5)


def show(name: str, *cells: object) -> None:
    print(f"{name:16.16}", *(f"{cell:>12}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", metavar="PHOTOS", nargs="*", type=Path, default=WALLPAPERS)
    parser.add_argument("--runs", type=int, default=9, help="runs of recolor.py and pngquant (default: 9)")
    parser.add_argument("--megapixels", type=float, default=1, help="the size to scale each photo to (default: 1)")
    parser.add_argument("--cpu", action="store_true", help="measure processor time on one thread, for a busy machine")
    args = parser.parse_args()
    if not shutil.which("pngquant"):
        sys.exit("This needs pngquant. On Debian: apt install pngquant")
    if missing := [photo for photo in args.photos if not photo.is_file()]:
        sys.exit(f"{missing[0]} is missing. Name some photos or, on Debian: apt install mate-backgrounds")

    ratios: dict[Target, list[tuple[float, float]]] = {target: [] for target in TARGETS}
    show("photo", "k", "seconds", "peer", "its seconds", "speed", "error")
    with tempfile.TemporaryDirectory() as folder:
        lab = as_folder(Path(folder), contents.student(load()) | contents.folder(paths.SOLUTION, ""))
        scaled(paths.ASSETS / "images" / "harvest.png", 0.01).save(lab / "photo.png")
        measure(16, lab, 1, args.cpu)  # Fill the caches.
        for photo in args.photos:
            scaled(photo, args.megapixels).save(lab / "photo.png")  # pngquant reads nothing but PNG.
            for k in sorted({target.k for target in TARGETS}):
                results = measure(k, lab, args.runs, args.cpu)
                for target in (target for target in TARGETS if k == target.k):
                    ours, theirs = results["recolor.py"], results[target.peer]
                    speed, error = theirs.seconds / ours.seconds, (ours.error + 1) / (theirs.error + 1)
                    ratios[target].append((speed, error))
                    times = f"{ours.seconds:.2f}", target.peer, f"{theirs.seconds:.2f}"
                    show(photo.stem, k, *times, f"{speed:.2f}x", f"{error:.3f}")

    print()
    for target, found in ratios.items():
        speeds, errors = zip(*found, strict=True)
        met = sum(speed >= target.speed and error <= target.error for speed, error in found)
        print(
            f"recolor.py against {target.peer}, k = {target.k}: "
            f"{min(speeds):.2f} to {max(speeds):.2f}x as fast (target {target.speed}x), "
            f"error at most {max(errors):.3f} (target {target.error}). Met in {met} of {len(found)}."
        )


if __name__ == "__main__":
    main()
