"""Extra 1."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from autograder.harness.failure import Failure, fail, show
from autograder.harness.lab import Lab

NUMBER = re.compile(r"(?<!int)(?<!float)(?<![\d.])\d+(?:\.\d*)?(?:e[-+]?\d+)?")  # Not the 64 of np.float64.
HEX = re.compile(r"(?<![0-9a-f.])[0-9a-f]{6}(?![0-9a-f])|(?<![0-9a-f.])[0-9a-f]{2}(?: [0-9a-f]{2}){2}\b", re.IGNORECASE)
ROUNDING = 1.8  # Levels between a label and its print, which may be cut off, or two decimals on a scale of 0 to 1.
BINNING = 16  # How far from exact k-means the given code may be, as a distance between colours.


def verify(lab: Lab, name: str, picture: bytes, size: tuple[int, int], k: int) -> None:
    run = lab.recolor(name, picture, k)
    labels = _labels_of_picture(run, size, k)
    printed = run["printed"]
    numbers = [float(number) for number in NUMBER.findall(printed)]
    colours = list(zip(numbers, numbers[1:], numbers[2:], strict=False))
    colours += [(255 * r, 255 * g, 255 * b) for r, g, b in colours if max(r, g, b) <= 1]
    colours += [(r, g, b) for r, g, b in map(bytes.fromhex, HEX.findall(printed))]
    times = [sum(_alike(label, colour) for colour in colours) for label in labels]

    # A label may well be there as numbers, as hex and as a coloured swatch.
    if max(times) > 4 or len(numbers) > 100 + 20 * k:
        fail(f"That printed more than each of the {k} labels once.", {"recolor-too-much": True})
    if not any(times) and "Extra 1" in printed:
        raise Failure("The labels are not printed.", "recolor-silent", unwritten=True)
    if not all(times):
        counting = [[float(start + step) for step in range(k)] for start in (0, 1)]
        signs = {
            "recolor-order": all(any(_alike(sorted(label), sorted(c)) for c in colours) for label in labels),
            "recolor-some-labels": any(times),
            "recolor-indices": any(numbers[place : place + k] in counting for place in range(len(numbers))),
            "recolor-silent": True,
        }
        missing = [label for label, count in zip(labels, times, strict=True) if not count]
        fail(f"These colours of the new picture were not printed: {show(missing)}", signs)


def _alike(label: Sequence[float], printed: Sequence[float]) -> bool:
    return all(abs(a - b) <= ROUNDING for a, b in zip(label, printed, strict=True))


def _labels_of_picture(run: dict[str, Any], size: tuple[int, int], k: int) -> list[tuple[int, ...]]:
    """The new picture's colours, once it is seen to be some settled clustering of the old one."""
    broken = {"recolor-breaks-image": True}
    changes = run["changes"]
    colours = [change[side] for change in changes for side in ("old", "new")]
    if run["size"] != size or any(
        len(colour) != 3 or not all(0 <= level <= 255 for level in colour) for colour in colours
    ):
        fail(f"out.png is missing, or is not {size[0]} by {size[1]} pixels.", broken)
    clusters = defaultdict(list)
    for change in changes:
        clusters[change["new"]].append((change["old"], max(1, change["pixels"])))
    if not 2 <= len(clusters) <= k:
        fail(f"The number of colours in out.png is {len(clusters)}, not {k}.", broken)
    for label, members in clusters.items():
        pixels = sum(count for _, count in members)
        middle = [sum(old[channel] * count for old, count in members) / pixels for channel in range(3)]
        misplaced = any(
            math.dist(old, other) + BINNING < math.dist(old, label) for old, _ in members for other in clusters
        )
        if misplaced or math.dist(label, middle) > BINNING:
            fail(f"In out.png, the pixels painted {label} are not those of that colour's cluster.", broken)
    return list(clusters)
