"""Run the lab's public checks on your files.

python check.py                all the checks
python check.py TASK           one task; `python check.py --help` lists them
python check.py TASK --debug   write its first failing case as a program, and run that
python check.py --zip          all the checks, and write hand-in.zip
"""

import sys

if __name__ == "__main__":
    # Do not look for modules in this folder, so that a file called random.py cannot hide Python's own.
    del sys.path[0]

    from pathlib import Path

    folder = Path(__file__).resolve().parent
    sys.path.insert(0, str(folder / ".checker"))
    if not (folder / ".checker" / "given.json").is_file():
        sys.exit("The hidden folder .checker is missing. Unzip the whole lab again, and copy your work into it.")

    from autograder.home import setup_check

    if problem := setup_check.old_python() or setup_check.missing_packages(folder):
        sys.exit(problem)

    from autograder.home.command import main

    sys.exit(main())
