"""Makes folders and zips for tests from {path: content}. A path that ends in a slash is an empty folder."""

import io
import zipfile


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def as_zip(path, files):
    path = path.with_suffix(".zip")
    path.write_bytes(zipped(files))
    return path


def as_folder(path, files):
    path.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            (path / name).mkdir(exist_ok=True)
        else:
            (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def link(name):
    """The key for a symbolic link in a zip; its content is the target."""
    info = zipfile.ZipInfo(name)
    info.external_attr = 0o120777 << 16
    return info
