"""Runs gradescope.zip in a clean Debian root, with Landlock hidden. It needs root, debootstrap and the network."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder import config
from autograder.audit.catalogue import changed
from autograder.release import contents
from proofs.memory import watched
from sandbox import machine
from uploads import as_folder

MOST_MEGABYTES = 500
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
    "a memory hog": (changed(variance=HOG, labels=HOG), 85),
    "a spy": (changed(end=SPY), 100),
}
WITHOUT_CHROOT = "setpriv --bounding-set -sys_chroot"


def inside(root, script):
    """The mounts are in a namespace of their own, and end with the command."""
    enter = f'mount -t proc proc "$0/proc" && exec chroot "$0" env PATH=/usr/sbin:/usr/bin HOME=/root {script}'
    return machine.command(machine.ROOT, "unshare", "--mount", "sh", "-c", enter, root)


def main(root):
    subprocess.run(["debootstrap", "--variant=minbase", "--include=ca-certificates", "bookworm", root], check=True)
    # The new root must reach the packages as this machine does.
    for name in ("etc/hosts", "etc/resolv.conf", "etc/ssl/certs/ca-certificates.crt"):
        shutil.copy(Path("/", name), root / name)
    home = root / "autograder"
    files = contents.gradescope(config.load())
    setup = inside(root, "bash /autograder/source/setup.sh")
    spoilt = {
        "an install fails": {"requirements.txt": b"numpy==0.0.0"},
        "the solution is wrong": {"solution/cluster.py": changed(map="return 0").files["cluster.py"]},
        "all is well": {},
    }
    report = []
    for case, damage in spoilt.items():
        as_folder(home / "source", files | damage)
        status = subprocess.run(setup).returncode
        report.append((f"setup.sh when {case}: exit status {status}", bool(status) == bool(damage)))

    shutil.copy(home / "source/run_autograder", home)
    for route, prefix in {"chroot": "", "file modes only": WITHOUT_CHROOT}.items():
        for name, (submission, want) in SUBMISSIONS.items():
            for folder in ("submission", "results"):
                shutil.rmtree(home / folder, ignore_errors=True)
            (home / "submission_metadata.json").unlink(missing_ok=True)
            as_folder(home, {"submission_metadata.json": b"{}"})
            as_folder(home / "submission", submission.files)
            seconds, _, peak = watched(inside(root, f"{prefix} bash /autograder/run_autograder"), every=0.01)
            score = json.loads((home / "results/results.json").read_bytes()).get("score")
            line = f"{name}, {route}: score {score}, {seconds:.1f} s, {peak:.0f} MB"
            report.append((line, score == want and peak < MOST_MEGABYTES))
    for line, good in report:
        print("ok  " if good else "FAIL", line)
    return all(good for _, good in report)


if __name__ == "__main__":
    if os.geteuid() != 0 or not shutil.which("debootstrap"):
        sys.exit("The rehearsal needs root and debootstrap.")
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(Path(folder, "root")))
