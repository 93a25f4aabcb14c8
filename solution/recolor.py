"""Repaint a picture in k colours, chosen by your Clustering class."""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

from cluster import Clustering
from labtools import ASSETS, pictures, points
from labtools.bins import Colours
from labtools.script import clear_errors


def print_labels(labels: Sequence[points.Point]) -> None:
    """Print each label once. A label is a colour: (red, green, blue), each from 0 to 255.

    Any readable form will do: three numbers, rounded or not, or hex such as #ff8000.
    """
    # Extra 1
    # BEGIN SOLUTION
    # PLACEHOLDER: print("(Extra 1 will print the labels here.)")
    for red, green, blue in labels:
        print(f"({red:.0f}, {green:.0f}, {blue:.0f})")
    # END SOLUTION


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", nargs="?", type=Path, default=ASSETS / "images" / "night_cafe.png")
    parser.add_argument("k", nargs="?", type=int, default=8)
    parser.add_argument("-o", "--output", type=Path, default=Path("idResult.png"))
    parser.add_argument("--seed", type=int)
    args = parser.parse_args()
    random.seed(args.seed)
    colours = Colours(pictures.read(args.image))
    coarse, fine, finest = (colours.bins(most) for most in (300, 2000, 20000))
    k = min(args.k, len(coarse.colours))
    best = min((Clustering(coarse.colours, k, points.dist, coarse.mean) for _ in range(8)), key=coarse.error)
    best = Clustering(fine.colours, k, points.dist, fine.mean, labels=best.labels)
    colours.paint(finest, [best.map(colour) for colour in finest.colours], best.labels).save(args.output, "PNG")
    print_labels(best.labels)


if __name__ == "__main__":
    with clear_errors():
        main()
