"""Where the kit's own files are, in a checkout or once installed."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the three folders that stand beside the package in a checkout.
KIT = PACKAGE / "kit" if (PACKAGE / "kit").is_dir() else PACKAGE.parent

STUDENT = KIT / "student"
SOLUTION = KIT / "solution"
ASSETS = KIT / "assets"
CHECKS = PACKAGE / "checks"
EXAMPLE = PACKAGE / "example"  # The lab that `new` copies.
ENTRIES = PACKAGE / "audit" / "entries"
CONFIG_VARIABLE = "KMEANS_LAB_CONFIG"  # It names a file to use in place of the kit's own lab.toml.


def default_config() -> Path:
    return Path(os.environ.get(CONFIG_VARIABLE) or PACKAGE / "lab.toml").absolute()


def files_under(folder: Path) -> list[Path]:
    """The files in a folder, in a fixed order, without caches and dot-files. A file gives only itself."""
    if folder.is_file():
        return [folder]
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(part.startswith(".") or part == "__pycache__" for part in path.relative_to(folder).parts)
    )
