"""What student code may read: Python, the permitted libraries and the given helpers."""

import ctypes
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autograder.harness.assignment import Assignment

# The system libraries that a Linux wheel may count on.
WHEELS_EXPECT = ("libstdc++.so.6", "libpthread.so.0", "libdl.so.2", "librt.so.1", "libutil.so.1", "libz.so.1")


def permitted(assignment: "Assignment") -> dict[str, list[str]]:
    """What this lab's code may read beside the standard library, as the first arguments of `python_files`."""
    given = [assignment.assets, *(assignment.helpers / name for name in assignment.given)]
    libraries = assignment.libraries
    return {"packages": [*libraries.allowed, *libraries.dependencies], "given": list(map(str, given))}


def python_files(packages: list[str], given: list[str], private: list[Path]) -> list[Path]:
    """The standard library, these packages and the given files. The kit may be installed beside or below them."""
    found = list(map(Path, given))
    for spec in filter(None, map(find_spec, packages)):
        found += map(Path, spec.submodule_search_locations or [str(spec.origin)])
    # Wheels keep the compiled libraries that they need in such folders as numpy.libs.
    found += [libs for site in {place.parent for place in found} for libs in site.glob("*.libs")]
    standard = Path(sysconfig.get_path("stdlib"))
    others = [standard / name for name in ("site-packages", "dist-packages", "test")]
    extensions = [Path(folder) for folder in sys.path if folder.endswith("lib-dynload")]
    return list(_without([*found, standard, *extensions], [*private, *others]))


def system_libraries(private: list[Path]) -> list[Path]:
    """Where compiled modules find the libraries that they are linked to."""
    loaded = [Path(line.split(maxsplit=5)[-1]) for line in Path("/proc/self/maps").read_text().splitlines()]
    folders = {path.parent for path in loaded if path.name.startswith(("libc.so", "libc-", "ld-"))}
    pythons = [python for folder in folders for python in folder.glob("python*")]
    beside_python = Path(sys.base_prefix, "lib").glob("*.so*")
    return [*_without(folders, private + pythons), *beside_python, Path("/etc/ld.so.cache")]


def load_system_libraries(places: list[Path]) -> None:
    """Load now the libraries that compiled modules are linked to, for a worker that will not be able to read them."""
    modules = [str(file) for place in places if place.name == "lib-dynload" for file in place.glob("*.so")]
    for library in (*WHEELS_EXPECT, *modules):
        with suppress(OSError):
            ctypes.CDLL(library)


def hide_other_packages() -> None:
    """Make a package that cannot be read look absent, which libraries expect of their optional ones."""
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _OnlyReadable())


class _OnlyReadable:
    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if path is None and (spec := PathFinder.find_spec(name)) and spec.origin:
            try:
                Path(spec.origin).open("rb").close()
            except PermissionError:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name) from None


def _without(places: Iterable[Path], private: list[Path]) -> Iterator[Path]:
    """These places, with any that holds something private broken up into what else it holds."""
    private = [path.resolve() for path in private]
    for place in places:
        real = place.resolve()
        if inside := [path for path in private if real in path.parents]:
            holders = {path.relative_to(real).parts[0] for path in inside}
            for child in place.iterdir():
                yield from _without([child], inside) if child.name in holders else [child]
        elif real not in private:
            yield place
