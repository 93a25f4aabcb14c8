#!/usr/bin/env bash
# Builds the image. Any failure stops the build, so that students never meet a broken grader.
set -euo pipefail
cd "$(dirname "$0")"
umask 022

bash make_venv.sh /opt/kmeans-lab
/opt/kmeans-lab/bin/pip install --no-cache-dir --only-binary :all: -r requirements.txt
/opt/kmeans-lab/bin/python -m compileall -q autograder student

# What is slow to set up is done here, once: the workers' chroot now, and the libraries' caches in the trial below.
PYTHONPATH=$PWD /opt/kmeans-lab/bin/python - <<'PYTHON'
from pathlib import Path

from autograder import config
from autograder.sandbox import chroot

chroot.build_shared(Path("/opt/kmeans-lab/chroot"), config.load(Path("lab.toml")).assignment)
PYTHON

trial=$(mktemp -d)
bash run_autograder "$PWD/solution" "$trial"
/opt/kmeans-lab/bin/python - "$trial/results.json" <<'PYTHON'
import json, sys

with open(sys.argv[1], encoding="utf-8") as file:
    if any(test["status"] != "passed" for test in json.load(file)["tests"]):
        sys.exit("The solution does not earn full marks.")
PYTHON
rm -r "$trial"
