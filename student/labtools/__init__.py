"""Given helpers for the lab. You do not need to read or change them."""

from pathlib import Path

# The folder with the bundled weather and pictures: the nearest one called assets.
ASSETS = next(folder / "assets" for folder in Path(__file__).parents if (folder / "assets").is_dir())
