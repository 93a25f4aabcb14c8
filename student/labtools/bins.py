"""Sort a picture's colours into bins."""

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from labtools.points import Point


def _strips(picture):
    rows = max(1, 65536 // picture.width)
    for top in range(0, picture.height, rows):
        strip = picture.crop((0, top, picture.width, min(top + rows, picture.height)))
        codes = np.frombuffer(strip.tobytes("raw", "RGBX"), "<u4") & 0xFFFFFF
        yield slice(top * picture.width, top * picture.width + len(codes)), codes


class Bins:
    def __init__(self, colours, counts, members):
        self.colours = list(map(tuple, colours.tolist()))
        self._weighted = {c: (n, n * c[0], n * c[1], n * c[2]) for c, n in zip(self.colours, counts.tolist())}
        self.members = members

    def mean(self, colours):
        n, r, g, b = map(sum, zip(*map(self._weighted.__getitem__, colours)))
        return (r / n, g / n, b / n)

    def error(self, clustering):
        import math
        return sum(self._weighted[c][0] * math.dist(c, l) ** 2 for l, cl in zip(clustering.labels, clustering.clusters) for c in cl)


class Colours:
    def __init__(self, picture):
        self.picture = picture = picture.convert("RGB") if picture.mode != "RGB" else picture
        codes = np.empty(picture.width * picture.height, "<u4")
        for where, strip in _strips(picture):
            codes[where] = strip
        self.codes, self.counts = np.unique(codes, return_counts=True)

    def bins(self, most):
        rgb = self.codes.view(np.uint8).reshape(-1, 4)[:, :3].astype(int)
        for side in (1, 2, 4, 6, 8, 12, 16, 24, 32, 48, 64):
            keys, members = np.unique((rgb // side) @ (1, 256, 65536), return_inverse=True)
            if len(keys) <= most:
                break
        counts = np.bincount(members, self.counts)
        sums = np.stack([np.bincount(members, c * self.counts) for c in rgb.T], 1)
        return Bins(sums / counts[:, None], counts, members)

    def paint(self, bins, indices, labels):
        table = np.zeros(1 << 24, np.uint8)
        table[self.codes] = np.array(indices, np.uint8)[bins.members]
        out = np.empty(self.picture.width * self.picture.height, np.uint8)
        for where, strip in _strips(self.picture):
            out[where] = table.take(strip)
        result = Image.frombuffer("P", self.picture.size, out, "raw", "P", 0, 1)
        result.putpalette([round(x) for label in labels for x in label])
        return result
