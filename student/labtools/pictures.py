"""Open a picture of any kind as plain red, green and blue, the right way up."""

import io
import warnings
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from labtools.script import InputError

MAX_PIXELS = 120_000_000


def read(path: Path) -> Image.Image:
    """Return the picture in mode RGB or, if some of it is transparent, in mode RGBA."""
    too_large = f"{path} is too large: the limit is {MAX_PIXELS // 10**6} megapixels."
    # Pillow warns of odd details, such as a camera's damaged notes, that do not affect the pixels.
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            picture = Image.open(file)
            if picture.width * picture.height > MAX_PIXELS:
                raise InputError(too_large)
            picture.load()
            ImageOps.exif_transpose(picture, in_place=True)
            return _as_rgb(picture)
        except Image.DecompressionBombError as error:
            raise InputError(too_large) from error
        except UnidentifiedImageError as error:
            raise InputError(f"{path} is not a picture that can be read. Try a PNG or a JPEG.") from error
        except (OSError, SyntaxError, ValueError) as error:
            raise InputError(f"{path} is damaged or cut short ({error}).") from error


def _as_rgb(picture: Image.Image) -> Image.Image:
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
        if picture.getchannel("A").getextrema() != (255, 255):
            return picture
    return picture if picture.mode == "RGB" else picture.convert("RGB")
