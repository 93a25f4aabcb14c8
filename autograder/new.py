"""`kmeans-lab new`: copies the example lab."""

import secrets
from pathlib import Path

from autograder import config, paths
from autograder.errors import LabError
from autograder.files import write_whole


def new(folder: Path) -> None:
    files = {path.relative_to(paths.EXAMPLE): path.read_bytes() for path in paths.files_under(paths.EXAMPLE)}
    for taken in sorted({folder / name.parts[0] for name in files}):
        if taken.exists():
            raise LabError(f"{taken} is already there; choose a new folder")
    seed = b"seed = %d" % (10**8 + secrets.randbelow(9 * 10**8))
    files[Path("lab.toml")] = files[Path("lab.toml")].replace(b"seed = 0".ljust(len(seed)), seed)
    for name, data in files.items():
        write_whole(folder / name, data)
    config.choose(folder / "lab.toml")  # From now on, commands in that folder need no --config.
    print(f"Wrote a small lab in {folder}:", *(f"  {name.as_posix()}" for name in files), sep="\n")
    print("In that folder, `kmeans-lab grade solution` tries the checks, and `kmeans-lab build` writes the zips.")
