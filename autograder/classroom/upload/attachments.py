"""Feedback in a form that suits a file's name, since Canvas returns it under the name of the student's own file."""

import gzip
import io
import re
import tarfile
import zipfile
from collections.abc import Callable

from autograder.classroom.folder.output import FEEDBACK

Text = Callable[[], str]  # It makes the feedback as plain text, which most forms do not need.


def _zip(page: bytes, _text: Text) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        add_to_zip(archive, FEEDBACK, page)
    return data.getvalue()


def _tar(page: bytes, _text: Text) -> bytes:
    with tarfile.TarFile(fileobj=(data := io.BytesIO()), mode="w") as archive:
        info = tarfile.TarInfo(FEEDBACK)
        info.size = len(page)
        archive.addfile(info, io.BytesIO(page))
    return data.getvalue()


# The forms that keep the whole page come first.
FORMS: dict[str, Callable[[bytes, Text], bytes]] = {
    r"\.zip$": _zip,
    r"\.html?$": lambda page, _text: page,
    r"\.tar$": _tar,
    r"\.tgz$|\.tar[^.]*\.gz$": lambda page, text: gzip.compress(_tar(page, text), mtime=0),
    r"\.txt$": lambda _page, text: text().encode(),
    r"\.py$": lambda _page, text: "".join(f"# {line}\n" for line in text().splitlines()).encode(),
}


def rank(name: str) -> int | None:
    """Return how well a file of this name holds feedback, where 0 is best, or None if it cannot."""
    return next((place for place, suffix in enumerate(FORMS) if re.search(suffix, name, re.IGNORECASE)), None)


def content(name: str, page: bytes, text: Text) -> bytes:
    """Return the page, or its plain text, in the form that the name promises."""
    return list(FORMS.values())[rank(name) or 0](page, text)


def add_to_zip(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    """Add a file with a fixed date, so that the same feedback always gives the same zip."""
    info = zipfile.ZipInfo(name)
    info.external_attr = 0o100644 << 16
    packed = name.lower().endswith((".zip", "gz"))
    archive.writestr(info, data, zipfile.ZIP_STORED if packed else zipfile.ZIP_DEFLATED, compresslevel=1)
