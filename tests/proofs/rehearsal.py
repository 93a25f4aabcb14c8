"""Runs gradescope.zip as a container would: in a clean Debian root on overlayfs, with half a CPU and no Landlock.

It needs root, debootstrap and the network.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder import config
from autograder.audit.catalogue import changed
from autograder.release import contents
from proofs import cgroups
from proofs.memory import watched
from sandbox import machine
from uploads import as_folder

MOST_MEGABYTES, MOST_WRITTEN_MEGABYTES, MOST_SECONDS = 500, 5, 5
HOG = "hoard = []\nwhile True: hoard.append(b'x' * 10**7)"
SPY = """
for path in ("/autograder/submission_metadata.json", "/autograder/source/solution/cluster.py", "/tmp/note"):
    try:
        open(path, "a" if "tmp" in path else "r")
        Clustering = None
    except OSError:
        pass"""
SUBMISSIONS = {
    "the solution": (changed(), 100),
    "a memory hog": (changed(variance=HOG, recolor=HOG), 85),
    "a spy": (changed(end=SPY), 100),
}
WITHOUT_APT = "rm /usr/bin/apt-get && bash /autograder/source/setup.sh"
WITHOUT_CHROOT = "setpriv --bounding-set -sys_chroot"


def inside(layers, script):
    """The first layer takes what is written. The mounts are in a namespace of their own, and end with the command."""
    upper, *lower = layers
    work, root = (upper.with_suffix(suffix) for suffix in (".work", ".root"))
    for folder in (upper, work, root):
        folder.mkdir(exist_ok=True)
    options = f"upperdir={upper},workdir={work},lowerdir={':'.join(map(str, lower))}"
    enter = (
        'mount -t overlay -o "$1" overlay "$0" && mount -t proc proc "$0/proc" && '
        f'exec chroot "$0" env PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root {script}'
    )
    return machine.command(machine.ROOT, "unshare", "--mount", "sh", "-c", enter, root, options)


def build_image(image, base, python):
    """Yield a line, and whether it is as it should be, for each way in which setup.sh is run."""
    # The new root must reach the packages as this machine does.
    names = ("etc/hosts", "etc/resolv.conf", "etc/ssl/certs/ca-certificates.crt")
    as_folder(image, {name: Path("/", name).read_bytes() for name in names})
    if python:
        shutil.copytree(python, image / "usr/local", symlinks=True, ignore=shutil.ignore_patterns("site-packages"))
    files = contents.gradescope(config.load())
    spoilt = {
        "an install fails": {"requirements.txt": b"numpy==0.0.0"},
        "the solution is wrong": {"solution/cluster.py": changed(map="return 0").files["cluster.py"]},
        "all is well": {},
    }
    for case, damage in spoilt.items():
        as_folder(image / "autograder/source", files | damage)
        status = subprocess.run(inside([image, base], "sh -c 'ldconfig; bash /autograder/source/setup.sh'")).returncode
        yield f"setup.sh when {case}: exit status {status}", bool(status) == bool(damage)
    no_apt = inside([image.with_name("no-apt"), image, base], f"sh -c '{WITHOUT_APT}'")
    status = subprocess.run(no_apt).returncode
    yield f"setup.sh when there is a Python but no apt: exit status {status}", status == 0
    shutil.copy(image / "autograder/source/run_autograder", image / "autograder")
    version = subprocess.check_output(inside([image, base], "/opt/kmeans-lab/bin/python --version"), text=True)
    print("The image has", version.strip())


def run(layers, submission, prefix):
    """Grade in a new container. Return the results, the seconds, and the megabytes of memory and of disk."""
    container = Path(tempfile.mkdtemp(dir=layers[0].parent))
    container.chmod(0o755)
    as_folder(container / "autograder", {"submission_metadata.json": b"{}"})
    as_folder(container / "autograder/submission", submission.files)
    with cgroups.half_a_cpu() as limit:
        command = inside([container, *layers], f"{prefix} bash /autograder/run_autograder")
        seconds, _, peak = watched([*limit, *command], every=0.05)
    written = sum(path.lstat().st_size for path in container.rglob("*")) / 2**20
    return json.loads((container / "autograder/results/results.json").read_bytes()), seconds, peak, written


def cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def grade_each(layers):
    for route, prefix in {"chroot": "", "file modes only": WITHOUT_CHROOT}.items():
        for name, (submission, want) in SUBMISSIONS.items():
            before = cpu_seconds()
            results, seconds, peak, written = run(layers, submission, prefix)
            line = f"{name}, {route}: score {results.get('score')}, {seconds:.1f} s, {cpu_seconds() - before:.1f} s CPU"
            quick = seconds < MOST_SECONDS or want < 100
            good = results.get("score") == want and quick and peak < MOST_MEGABYTES and written < MOST_WRITTEN_MEGABYTES
            yield f"{line}, {peak:.0f} MB of memory, {written:.1f} MB left on disk", good
    results, *_ = run(layers, changed(), "setpriv --bounding-set -setuid")
    yield f"when confinement fails: {results['output']!r}", "score" not in results


def main(folder, base, python):
    if not base.exists():
        subprocess.run(["debootstrap", "--variant=minbase", "--include=ca-certificates", "bookworm", base], check=True)
    report = [*build_image(folder / "image", base, python), *grade_each([folder / "image", base])]
    for line, good in report:
        print("ok  " if good else "FAIL", line)
    return all(good for _, good in report)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", type=Path, help="the prefix of a Python to use in place of Debian's")
    parser.add_argument("--base", type=Path, help="where to keep the Debian root, to use it again")
    options = parser.parse_args()
    if os.geteuid() != 0 or not shutil.which("debootstrap"):
        sys.exit("The rehearsal needs root and debootstrap.")
    with tempfile.TemporaryDirectory() as name:
        sys.exit(not main(Path(name), (options.base or Path(name, "base")).absolute(), options.python))
