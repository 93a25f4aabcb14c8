"""Works out what the `libraries` of lab.toml are, from what is installed."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace

from autograder.errors import LabError
from autograder.harness.assignment import Libraries

# Importing these libraries leaves out the part that is slow to load, or that the worker must seed.
PRELOAD = {"matplotlib": "matplotlib.pyplot", "numpy": "numpy.random"}
ENVIRONMENT = {"MPLBACKEND": "agg", "MPLCONFIGDIR": "~/.cache/kmeans-lab"}


def extended(own: Libraries, names: Sequence[str]) -> Libraries:
    """Allow these libraries too. A name may be that of the import or that of the distribution."""
    from importlib import metadata

    packages: dict[str, list[str]] = {}  # By their distribution.
    for package, distributions in packages_distributions().items():
        for distribution in distributions if package.isidentifier() else ():
            packages.setdefault(_distribution(distribution), []).append(package)
    allowed, needed = [], []
    for name in (name for name in names if name not in sys.stdlib_module_names):
        found = [each for each in packages if name in packages[each] or each == _distribution(name)]
        if not found:
            raise LabError(f"libraries names {name}, which is not installed; install it beside the kit")
        allowed += [name] if name in packages[found[0]] else sorted(packages[found[0]])
        needed += found
    for distribution in needed:  # The list grows as it is read.
        required = {_distribution(line) for line in metadata.requires(distribution) or () if "extra ==" not in line}
        needed += required.intersection(packages).difference(needed)
    return replace(
        own,
        allowed=tuple(dict.fromkeys([*own.allowed, *allowed])),
        dependencies=(*own.dependencies, *sorted({package for each in needed for package in packages[each]})),
        preload=(*own.preload, *(PRELOAD.get(name, name) for name in allowed if name not in own.allowed)),
        environment={**ENVIRONMENT, **own.environment},
    )


def packages_distributions() -> dict[str, list[str]]:
    """Like the function in importlib.metadata, which in Python 3.10 misses NumPy and all else without top_level.txt."""
    from importlib import metadata

    found: dict[str, list[str]] = {}
    for distribution in metadata.distributions():
        packages = (distribution.read_text("top_level.txt") or "").split()
        for file in () if packages else distribution.files or ():
            if file.suffix == ".py" or (len(file.parts) == 1 and file.suffix in (".so", ".pyd")):
                packages.append(file.parts[0].partition(".")[0])
        name = distribution.metadata["Name"]
        for package in set(packages):
            found.setdefault(package, []).append(name)
    return found


def _distribution(requirement: str) -> str:
    """The name in a requirement such as "Python_DateUtil>=2", in its normal form."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()
