"""Bins of similar colours: a few hundred values that stand for millions of pixels."""

from collections.abc import Sequence
from typing import Any

from labtools.pictures.arrays import Array, np, squared_distances
from labtools.points import Point


class Bins:
    """Each bin is known by the mean colour of its pixels, and weighs as much as they do."""

    def __init__(self, sums: Array) -> None:
        """Each row of sums is a bin: its number of pixels, then their total red, green and blue."""
        self._sums = sums
        self._means = sums[:, 1:] / sums[:, :1]
        self.colours: list[Point] = list(zip(*self._means.T.tolist(), strict=True))
        self._rows = {colour: row for row, colour in enumerate(self.colours)}

    def mean(self, colours: Sequence[Point]) -> Point:
        """Return the mean colour of all the pixels in these bins."""
        count, red, green, blue = self._sums.take([self._rows[colour] for colour in colours], 0).sum(axis=0).tolist()
        return (red / count, green / count, blue / count)

    def error(self, clustering: Any) -> float:
        """Return the sum, over all pixels, of the squared distance from its bin to the nearest label."""
        return float(squared_distances(np.array(clustering.labels), self._means).min(axis=0) @ self._sums[:, 0])

    def divided(self, labels: Sequence[Point], size: int) -> list[tuple["Bins", Sequence[Point]]]:
        """Return the labels in groups of this size, each with the bins whose nearest label is in it."""
        groups = squared_distances(self._means, np.array(labels)).argmin(axis=1) // size
        firsts = range(0, len(labels), size)
        return [(Bins(self._sums[groups == first // size]), labels[first : first + size]) for first in firsts]

    def merged(self, k: int) -> list[Point]:
        """Return k starting labels, by merging the pairs of bins that add the least error until k are left.

        This is Ward's method, with many pairs merged in each pass. The labels keep the order of the bins.
        """
        sums = self._sums.copy()
        while len(sums) > k:
            means, inverses = sums[:, 1:] / sums[:, :1], (1 / sums[:, 0]).astype(np.float32)
            costs = squared_distances(means, means)
            costs /= np.add.outer(inverses, inverses)
            np.fill_diagonal(costs, np.inf)
            partners = costs.argmin(axis=1)
            cheapest_first = costs[np.arange(len(sums)), partners].argsort()
            merging: set[int] = set()
            for row in cheapest_first[: len(sums) - k].tolist():
                if merging.isdisjoint(pair := (row, int(partners[row]))):
                    merging.update(pair)
                    sums[row] += sums[partners[row]]
                    sums[partners[row]] = 0
            sums = sums[sums[:, 0] > 0]
        return Bins(sums).colours
