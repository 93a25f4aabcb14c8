"""Run the lab's public checks on your files.

python check.py          all the checks
python check.py map      one part: start, map, relabel, recluster, settle, recolor, variance, elbow or honor
python check.py --zip    all the checks, and write hand-in.zip
"""

import sys

if __name__ == "__main__":
    import autograder  # noqa: F401

    # From now on look in this folder last, so that a file called random.py cannot hide Python's own.
    sys.path.append(sys.path.pop(0))

    from pathlib import Path

    from autograder.harness.student import main

    sys.exit(main(Path(__file__).resolve().parent))
