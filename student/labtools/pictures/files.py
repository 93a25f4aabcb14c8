"""Picture files: read any kind as plain red, green and blue, and write PNG."""

import io
import warnings
import zlib
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from labtools.script import InputError

MAX_MEGAPIXELS = 120


def read(path: Path) -> Image.Image:
    """Return the picture the right way up, in mode RGB or, if some of it is transparent, RGBA."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow warns of things that leave the pixels alone.
        try:
            with Image.open(path) as picture:
                if picture.width * picture.height > MAX_MEGAPIXELS * 10**6:
                    raise Image.DecompressionBombError
                picture.load()
                picture.getexif()  # Read the camera's notes, then drop them: damaged ones cannot be rewritten.
                picture.info.pop("exif", None)
                ImageOps.exif_transpose(picture, in_place=True)
                return _as_rgb(picture)
        except (FileNotFoundError, IsADirectoryError, PermissionError):
            raise
        except Image.DecompressionBombError as error:
            raise InputError(f"{path} is too large: the limit is {MAX_MEGAPIXELS} megapixels.") from error
        except UnidentifiedImageError as error:
            raise InputError(f"{path} is not a picture of a known kind. Try a PNG or a JPEG.") from error
        except Exception as error:  # Each format has its own kinds of error for a damaged file.
            raise InputError(f"{path} cannot be read: {error}") from error


def _as_rgb(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith(("I", "F")):
        picture = _from_16_bits(picture)
    if picture.mode == "CMYK" and picture.info.get("icc_profile"):
        picture = _from_inks(picture)
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
        if picture.getchannel("A").getextrema() != (255, 255):
            return picture
    return picture if picture.mode == "RGB" else picture.convert("RGB")


def _from_16_bits(picture: Image.Image) -> Image.Image:
    """Scale 65536 greys down to 256. Left to itself, Pillow makes all above 255 white."""
    levels, wide = range(65536), picture.convert("I")
    if picture.mode == "F" or not all(extreme in levels for extreme in wide.getextrema()):
        raise ValueError("its pixels are measurements, not colours. Save it as a PNG.")
    grey = wide.point([round(level / 257) for level in levels], "L")
    if "transparency" in picture.info:
        clear = grey.info.pop("transparency")
        grey.putalpha(wide.point([0 if level == clear else 255 for level in levels], "L"))
    return grey


def _from_inks(picture: Image.Image) -> Image.Image:
    """Turn a printer's colours into a screen's, by the file's own description of its inks."""
    from PIL import ImageCms  # Only here, because few pictures need it.

    inks = io.BytesIO(picture.info.pop("icc_profile"))
    try:
        screen = ImageCms.profileToProfile(picture, inks, ImageCms.createProfile("sRGB"), outputMode="RGB")
    except ImageCms.PyCMSError:
        return picture  # Like a viewer, do without a description that makes no sense.
    assert screen is not None
    del screen.info["icc_profile"]  # sRGB goes without saying.
    return screen


def check_output(path: Path, source: Path) -> None:
    """Refuse to write over the source, or to write a PNG under another kind of name."""
    if path.resolve().exists() and path.resolve().samefile(source):
        raise InputError(f"The result would replace the picture itself, {source}. Choose another output.")
    if path.suffix.lower() != ".png":
        raise InputError(f"The result is a PNG, so its name must end in .png, which {path} does not.")


def write(picture: Image.Image, path: Path) -> None:
    """Save the picture as a PNG, and make its folder if need be."""
    png = io.BytesIO()  # An older file of this name is safe until the new one is ready.
    png.name = "picture.png"  # Given a name in place of a format, Pillow loads the code for this format alone.
    # Looking only for runs of one colour is several times faster, and suits a recoloured photo as well.
    picture.save(png, compress_type=zlib.Z_RLE if picture.mode == "P" else zlib.Z_DEFAULT_STRATEGY)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(png.getvalue())


def describe(path: Path) -> str:
    """Return the file's name and size."""
    return f"{path} ({path.stat().st_size / 1000:.1f} kB)"
