"""Compress a landscape to four colours, and find its sky, with your Clustering class.

Each pixel is a point: (red, green, blue). With k = 4, a pixel needs 2 bits instead of 24.
With k = 2, the bluer cluster is the sky, with any hazy mountains. This needs tasks 2 to 5.
There is nothing to write in this file.
"""

if __name__ == "__main__":  # Before anything else, check that the lab is set up.
    from labtools import start

    start(__file__)

import argparse
import sys
from pathlib import Path

from cluster import Clustering
from labtools import ASSETS, pictures, points
from labtools.pictures.thumbnail import WIDTH, Thumbnail
from labtools.script import clear_errors, guard

LANDSCAPE = ASSETS / "images" / "aizkorri.jpg"
MARKEDLY = 0.1  # How much bluer the sky should be than the rest.
WHITE, BLACK = (255, 255, 255), (0, 0, 0)


def cluster_pixels(thumbnail: Thumbnail, k: int) -> Clustering:
    """Cluster the pixels, starting from k of them that run from the darkest to the brightest."""
    start = thumbnail.dark_to_bright(k)
    clustering = Clustering(thumbnail.pixels, k, points.dist, points.mean, labels=start)
    print(f"\nk = {k}")
    for (red, green, blue), cluster in zip(clustering.labels, clustering.clusters, strict=True):
        print(f"  {len(cluster):6} pixels, label ({red:.1f}, {green:.1f}, {blue:.1f})")
    return clustering


def blueness(colour: points.Point) -> float:
    """Return blue minus red, with each on a scale of 0 to 1."""
    red, _, blue = colour
    return (blue - red) / 255


def compress(thumbnail: Thumbnail) -> list[points.Point]:
    """Return the pixels in four colours."""
    clustering = cluster_pixels(thumbnail, 4)
    n = len(thumbnail.pixels)
    # Before: 24 bits a pixel. After: 2 bits a pixel, and 24 bits for each of the 4 labels.
    print(f"Compression factor: 24n / (2n + 96) = {24 * n / (2 * n + 96):.2f}")
    return [clustering.classify(pixel) for pixel in thumbnail.pixels]


def find_sky(thumbnail: Thumbnail) -> tuple[list[points.Point], bool]:
    """Return a mask, white on the bluer cluster and black on the other, and whether it looks like sky."""
    clustering = cluster_pixels(thumbnail, 2)
    blues = [blueness(label) for label in clustering.labels]  # A label is the mean of its pixels.
    sky = blues.index(max(blues))
    mask: list[points.Point] = [WHITE if clustering.map(p) == sky else BLACK for p in thumbnail.pixels]
    print(f"Blueness: {max(blues):.3f} in the mask, {min(blues):.3f} outside it")

    claims = {
        f"the masked cluster is markedly bluer (by {MARKEDLY} or more)": max(blues) - min(blues) >= MARKEDLY,
        "both regions are there": WHITE in mask and BLACK in mask,
    }
    for claim, holds in claims.items():
        print("ok   " if holds else "FAIL ", claim)
    return mask, all(claims.values())


def main() -> int:
    parser = argparse.ArgumentParser(prog="segment.py", description=__doc__)
    add = parser.add_argument
    add("image", metavar="IMAGE", nargs="?", type=Path, default=LANDSCAPE, help="default: the bundled photo")
    add("--out", metavar="DIR", type=Path, default=Path(), help="folder for the results (default: this one)")
    add("--step", metavar="N", type=int, help=f"use every Nth row and column (default: about {WIDTH} columns)")
    args = parser.parse_args()

    thumbnail = Thumbnail(pictures.read(args.image), args.step)
    print(f"Read {pictures.describe(args.image)}")
    print(f"A step of {thumbnail.step} leaves {thumbnail.width} x {thumbnail.height} pixels.")
    guard.SECONDS *= max(1, len(thumbnail.pixels) / 20_000)  # More pixels need more time.
    compressed = compress(thumbnail)
    mask, found = find_sky(thumbnail)

    print()
    for kind, pixels in {"original": thumbnail.pixels, "compressed": compressed, "mask": mask}.items():
        path = args.out / f"kmeans_{args.image.stem}_{kind}.png"
        pictures.check_output(path, args.image)
        pictures.write(thumbnail.enlarged(pixels), path)
        print(f"Wrote {pictures.describe(path)}")
    return 0 if found else 1


if __name__ == "__main__":
    with clear_errors():
        sys.exit(main())
