"""`kmeans-lab build`."""

import contextlib
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autograder.config import Config
from autograder.errors import LabError
from autograder.files import write_whole
from autograder.harness.submission import Submission
from autograder.harness.text import printable
from autograder.release import completeness, contents, zips
from autograder.release.contents import Files
from autograder.release.otter import generate as otter


def build(out: Path, config: Config) -> None:
    handout = contents.student(config)
    with ThreadPoolExecutor() as meanwhile:
        generating = meanwhile.submit(otter.generate, config) if otter.installed() else None
        total = completeness.prove(
            Submission({name: handout[name] for name in config.assignment.files if name in handout}), config
        )
        for_otter = generating.result() if generating else None
    by_hand = f" from the checks and {config.settings.by_hand:g} by hand" * bool(config.manual)
    print(f"{printable(config.course)}: {total:g} points{by_hand}, with the settings in {config.path}.")
    folder = config.assignment.name
    student = {f"{folder}/{name}": data for name, data in handout.items()}
    _refresh_folder(out, folder, student)
    write_whole(out / "student.zip", zips.pack(student))
    print(f"{out / 'student.zip'}: give this to students, or push {out / folder} as a template.")
    write_whole(out / "handout.html", handout["handout.html"])
    print(f"{out / 'handout.html'}: post this on your course site.")
    write_whole(out / "gradescope.zip", zips.pack(contents.gradescope(config)))
    print(f"{out / 'gradescope.zip'}: upload this to Gradescope. It holds the solution.")
    if for_otter:
        write_whole(out / "otter.zip", zips.pack(for_otter))
        print(f"{out / 'otter.zip'}: the same grader, for Otter. It holds the solution.")
    else:
        (out / "otter.zip").unlink(missing_ok=True)  # One from an earlier build might give other scores.
        print('For otter.zip too, install the kit with its extra: ".[otter]" in place of "." in a clone of it.')


def _refresh_folder(out: Path, folder: str, files: Files) -> None:
    """Bring the unzipped copy up to date. The last student.zip shows which files a person has changed."""
    last: Files = {}
    with contextlib.suppress(FileNotFoundError, zipfile.BadZipFile):
        last = zips.unpack((out / "student.zip").read_bytes())
    present = {name: (out / name).read_bytes() for name in {*last, *files} if (out / name).is_file()}
    for name, data in sorted(present.items()):
        if data not in (last.get(name), files.get(name)):
            raise LabError(f"{out / name} is not as the last build left it; move it away, or choose another --out")
    for name in present.keys() - files.keys():
        if name.startswith(f"{folder}/") and ".." not in name:
            (out / name).unlink()
            with contextlib.suppress(OSError):  # It stops at the first folder that is not empty.
                os.removedirs((out / name).parent)
    for name, data in files.items():
        if present.get(name) != data:
            write_whole(out / name, data)
