"""Find a good clustering of millions of pixels with a class that is written in plain Python.

The class clusters bins of similar colours instead of pixels. Few bins are quick to cluster, and many
bins are true to the picture. So it tries several starts on coarse bins, and improves the best on fine ones.
"""

import random
from collections.abc import Callable
from typing import Any

from labtools.pictures.arrays import np
from labtools.pictures.bins import Bins
from labtools.pictures.colour_tree import ColourTree
from labtools.pictures.pixels import Pixels

TRIES = 4
SMALL_K = 32  # Above this, one start is enough, because one badly placed label among many matters little.
GROUP = 16  # A round compares every bin with every label, so more labels than this are improved in groups.


def best_clustering(pixels: Pixels, k: int, start_clustering: Callable[..., Any]) -> Any:
    """Return the best clustering that is found with start_clustering(bins, labels, settle)."""

    def improve(bins: Bins, labels: Any, rounds: int) -> Any:
        for _ in range(rounds):
            clustering = start_clustering(bins, labels, settle=False)
            clustering.relabel()
            # Labels creep the same way for many rounds. Moving them twice as far saves rounds (Jancey's method).
            labels = list(map(tuple, (2 * np.array(clustering.labels) - labels).clip(0, 255).tolist()))
        return clustering

    coarse_bins, fine_bins = 400 + 4 * k, 1000 + 12 * k
    tree = ColourTree(pixels, fine_bins)
    coarse, fine = tree.bins(coarse_bins), tree.bins(fine_bins)

    if k <= SMALL_K:
        tries = [tree.bins(coarse_bins - random.randrange(200)) for _ in range(TRIES)]  # Each gives another start.
        best = min((improve(bins, bins.merged(k), rounds=2) for bins in tries), key=fine.error)
        labels, rounds = start_clustering(coarse, best.labels, settle=True).labels, 3
    else:
        labels, rounds = coarse.merged(k), 2

    groups = [improve(bins, group, rounds) for bins, group in fine.divided(labels, GROUP)]
    if len(groups) == 1:
        return groups[0]
    return start_clustering(tree.bins(k), [label for group in groups for label in group.labels], settle=False)
