"""The two jobs that touch every pixel: count the colours, and give each its label."""

from collections.abc import Sequence

from PIL import Image

from labtools.pictures.arrays import Array, channels, np, squared_distances
from labtools.points import Point

STRIP = 30_000  # Work on this many pixels at a time, few enough to stay in the processor's cache.


class Pixels:
    """The pixels of an RGB or RGBA picture, and a count of those that can be seen.

    Each colour is held as one number, its code: red + 256 * green + 65536 * blue.

        colours   the code of each different colour
        counts    how many pixels have it
    """

    def __init__(self, picture: Image.Image) -> None:
        self.size = picture.size
        self._alpha = picture.getchannel("A") if picture.mode == "RGBA" else None
        self._profile = picture.info.get("icc_profile") or b""
        self._codes = _codes(picture)
        del picture  # Let go of its memory before asking for more.

        if self._alpha is not None and self._alpha.getbbox():
            seen = self._codes[np.asarray(self._alpha).ravel() > 0]
        else:
            seen = self._codes.copy()
        seen.sort()
        starts = np.flatnonzero(np.append(True, seen[1:] != seen[:-1])).astype(np.int32)
        self.colours: Array = seen[starts]
        self.counts: Array = np.diff(starts, append=np.int32(len(seen)))

    def classify(self, labels: Sequence[Point]) -> Image.Image:
        """Return a palette picture in which each pixel has become its nearest label, rounded to whole numbers."""
        palette = np.round(labels).astype(np.uint8)
        table = np.zeros(256**3, np.uint8)  # For each code, the index of its label.
        step = max(2048, STRIP // len(palette))
        for start in range(0, len(self.colours), step):
            colours = self.colours[start : start + step]
            table[colours] = squared_distances(channels(colours), palette).argmin(axis=1)
        painted = np.empty(len(self._codes), np.uint8)
        for start in range(0, len(painted), STRIP):
            painted[start : start + STRIP] = table.take(self._codes[start : start + STRIP])

        picture = Image.fromarray(painted.reshape(self.size[::-1]))
        picture.putpalette(palette.tobytes())
        if self._alpha is not None:
            picture = _with_alpha(picture, self._alpha)
        if self._profile[16:20] == b"RGB ":  # A profile says which red, green and blue are meant.
            picture.info["icc_profile"] = self._profile
        return picture


def _codes(picture: Image.Image) -> Array:
    width, height = picture.size
    layout = "RGBA" if picture.mode == "RGBA" else "RGBX"  # Four bytes a pixel either way.
    rows = max(1, STRIP // width)
    codes = np.empty(width * height, "<u4")
    for top in range(0, height, rows):
        bottom = min(top + rows, height)
        strip = np.frombuffer(picture.crop((0, top, width, bottom)).tobytes("raw", layout), "<u4")
        np.bitwise_and(strip, 0xFFFFFF, out=codes[top * width : bottom * width])
    return codes


def _with_alpha(picture: Image.Image, alpha: Image.Image) -> Image.Image:
    """Put the transparency back exactly: in the palette if 256 entries will hold it, else as RGBA."""
    picture.paste(0, mask=alpha.point([255] + [0] * 255))  # All that cannot be seen is alike.
    palette = picture.getpalette() or []
    k = len(palette) // 3
    levels = [level for level, count in enumerate(alpha.histogram()) if count][::-1]
    if k * len(levels) > 256:
        picture = picture.convert("RGB")
        picture.putalpha(alpha)
        return picture

    # The palette is repeated, once for each level of transparency.
    shifts = alpha.point([k * levels.index(level) if level in levels else 0 for level in range(256)])
    picture = Image.fromarray(np.asarray(picture) + np.asarray(shifts))
    picture.putpalette(palette * len(levels))
    picture.info["transparency"] = bytes(level for level in levels for _ in range(k))
    return picture
