"""Every kind of picture file is read as the colours that a viewer shows, or refused in one line."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

from labtools import pictures
from labtools.script import InputError

NOISE = np.random.default_rng(0).integers(0, 256, (40, 60, 3), dtype=np.uint8)


def reread(picture, path, **options):
    picture.save(path, **options)
    return np.asarray(pictures.read(path)).tolist()


@pytest.mark.parametrize(
    ("mode", "value", "name", "rgb"),
    [
        ("1", 1, "a.png", [255, 255, 255]),
        ("L", 90, "a.png", [90, 90, 90]),
        ("P", (10, 20, 30), "a.gif", [10, 20, 30]),
        ("CMYK", (0, 255, 255, 0), "a.tif", [255, 0, 0]),
        ("CMYK", (0, 255, 255, 0), "a.jpg", [255, 0, 0]),
        ("I;16", 100 * 257, "a.png", [100, 100, 100]),
        ("I;16B", 0x8000, "a.tif", [128, 128, 128]),
        ("I", 65535, "a.pgm", [255, 255, 255]),
        ("RGBA", (1, 2, 3, 255), "a.png", [1, 2, 3]),
        ("RGBA", (1, 2, 3, 4), "a.png", [1, 2, 3, 4]),
        ("LA", (9, 128), "a.png", [9, 9, 9, 128]),
    ],
)
def test_modes(tmp_path, mode, value, name, rgb):
    assert reread(Image.new(mode, (1, 1), value), tmp_path / name) == [[rgb]]


@pytest.mark.parametrize(("dtype", "white"), [(np.uint8, 255), (np.uint16, 65535)])
def test_one_grey_may_be_marked_transparent(tmp_path, dtype, white):
    picture = Image.fromarray(np.array([[0, white]], dtype))
    assert reread(picture, tmp_path / "a.png", transparency=white) == [[[0, 0, 0, 255], [255, 255, 255, 0]]]


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_a_photo_taken_sideways_is_turned(tmp_path, name):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert reread(Image.fromarray(NOISE), tmp_path / name, exif=exif) == np.rot90(NOISE, -1).tolist()


@pytest.mark.parametrize("profile", [b"junk", ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()])
def test_cmyk_with_a_useless_profile_is_still_read(tmp_path, profile):
    picture = Image.new("CMYK", (1, 1), (0, 255, 255, 0))
    assert reread(picture, tmp_path / "a.tif", icc_profile=profile) == [[[255, 0, 0]]]


def test_damaged_camera_notes_do_not_stop_the_turning(tmp_path):
    orientation, resolution_as_text = (0x0112, 3, 1, b"\6"), (0x011A, 2, 4, b"abc")
    notes = b"".join(struct.pack("<HHI4s", *note) for note in (orientation, resolution_as_text))
    exif = b"Exif\0\0II*\0\x08\0\0\0\2\0" + notes + bytes(4)
    assert reread(Image.fromarray(NOISE), tmp_path / "a.png", exif=exif) == np.rot90(NOISE, -1).tolist()


@pytest.mark.parametrize("value", [np.float32(0.5), np.int32(70000), np.int32(-1)])
def test_measurements_are_refused(tmp_path, value):
    with pytest.raises(InputError, match="not colours"):
        reread(Image.fromarray(np.full((2, 2), value)), tmp_path / "a.tif")


@pytest.mark.parametrize("content", [b"", b"min,max\n1,2\n"])
def test_no_picture(tmp_path, content):
    (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(InputError, match="not a picture"):
        pictures.read(tmp_path / "a.png")


@pytest.mark.parametrize("suffix", ["png", "jpg", "gif", "bmp", "tif", "webp"])
@pytest.mark.parametrize("share", [0.01, 0.5, 0.9])
def test_cut_short(tmp_path, suffix, share):
    path = tmp_path / f"a.{suffix}"
    Image.fromarray(NOISE).save(path)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(InputError, match=rf"^.*a\.{suffix}.*$"):
        pictures.read(path)


@pytest.mark.parametrize("side", [11_000, 100_000])
def test_too_large_is_refused_from_the_header_alone(tmp_path, side):
    path = tmp_path / "a.png"
    Image.new("L", (1, 1)).save(path)
    png = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    path.write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    with pytest.raises(InputError, match="120 megapixels"):
        pictures.read(path)
