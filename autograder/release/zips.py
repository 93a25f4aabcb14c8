"""Zips whose bytes depend only on what is in them."""

import io
import zipfile
from collections.abc import Mapping


def pack(files: Mapping[str, bytes]) -> bytes:
    """Scripts, which begin with #!, are made executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            info = zipfile.ZipInfo(name, date_time=(2000, 1, 1, 0, 0, 0))
            info.create_system = 3  # Unix, wherever it is built, so that the mode counts.
            info.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            packed_already = name.endswith((".png", ".jpg", ".zip"))
            archive.writestr(info, data, zipfile.ZIP_STORED if packed_already else zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def unpack(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {info.filename: archive.read(info) for info in archive.infolist() if not info.is_dir()}
