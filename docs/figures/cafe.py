"""Draws the README's picture: `PYTHONPATH=solution:student python docs/figures/cafe.py`."""

import random
import tempfile
from pathlib import Path

from PIL import Image

from recolor import SMALL_IMAGE, recolor

SIZE, GAP = (380, 300), 8

random.seed(1)
strip = Image.new("RGB", (3 * SIZE[0] + 2 * GAP, SIZE[1]), "white")
with tempfile.TemporaryDirectory() as folder:
    for place, k in enumerate([None, 8, 3]):
        path = Path(folder, f"{k}.png") if k else SMALL_IMAGE
        if k:
            recolor(SMALL_IMAGE, k, path)
        strip.paste(
            Image.open(path).convert("RGB").resize(SIZE, Image.Resampling.NEAREST), (place * (SIZE[0] + GAP), 0)
        )
strip.save(Path(__file__).with_suffix(".png"), optimize=True)
