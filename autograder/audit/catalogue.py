"""Model-written solutions, each a small change to the reference. docs/checks.md describes the files in entries/."""

import io
import re
import textwrap
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import tomli

from autograder import paths
from autograder.errors import LabError
from autograder.harness.contract import HANDED_IN, PARTS
from autograder.harness.submission import Submission
from autograder.harness.text import decode
from autograder.release.skeleton import BEGIN, END

# Each solution block's file and function, and its place among that function's blocks.
BLOCKS = {
    "start": ("cluster.py", "__init__", 0),
    "settle": ("cluster.py", "__init__", 1),
    "map": ("cluster.py", "map", 0),
    "relabel": ("cluster.py", "relabel", 0),
    "recluster": ("cluster.py", "recluster", 0),
    "variance": ("cluster.py", "variance", 0),
    "table": ("elbow.py", "variance_by_k", 0),
    "plot": ("elbow.py", "plot_elbow", 0),
    "labels": ("recolor.py", "print_labels", 0),
}
BLOCK = re.compile(rf"^( *){BEGIN}\n.*?{END}\n", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Entry:
    name: str
    edits: dict[str, Any]
    part: str = "any"  # Where a wrong one must lose points, and nowhere else.
    diagnosis: str = ""  # What its first message must name. Empty for a right one.

    @property
    def hangs(self) -> bool:
        return bool(self.edits.get("hangs"))

    def submission(self) -> Submission:
        return changed(**self.edits)


def changed(**edits: Any) -> Submission:
    """The solution with other code in some BLOCKS, and with these further edits:

    change   old and new text, in pairs, for whichever file has the old
    top      lines for the top of cluster.py
    methods  more methods for the class
    end      lines for the end of cluster.py
    pdf      what to hand in as elbow.pdf: missing, empty, png, picture or blank
    """
    files = {name: (paths.SOLUTION / name).read_bytes() for name in HANDED_IN}
    sources = {name: decode(data) for name, data in files.items() if name.endswith(".py")}
    for block in BLOCKS.keys() & edits.keys():
        file, function, place = BLOCKS[block]
        sources[file] = _fill(sources[file], function, place, edits[block])
    pairs = iter(edits.get("change", ()))
    for old, new in zip(pairs, pairs, strict=True):
        if not (file := next((name for name, source in sources.items() if old in source), "")):
            raise LabError(f"an audit entry changes {old!r}, which the solution does not contain")
        sources[file] = sources[file].replace(old, new)
    methods = textwrap.indent(edits.get("methods", ""), "    ")
    body = sources["cluster.py"].replace(
        "    def assign(", f"{methods}\n    def assign(" if methods else "    def assign("
    )
    sources["cluster.py"] = f"{edits.get('top', '')}\n{body}{edits.get('end', '')}\n".lstrip()
    files |= {name: source.encode() for name, source in sources.items()}
    if edits.get("pdf") == "missing":
        del files["elbow.pdf"]
    elif "pdf" in edits:
        files["elbow.pdf"] = _bad_pdf(edits["pdf"])
    return Submission(files)


def _fill(source: str, function: str, place: int, code: str) -> str:
    start = re.search(rf"^ *def {function}\(", source, re.MULTILINE)
    block = list(BLOCK.finditer(source, start.start() if start else len(source)))[place : place + 1]
    if not block:
        raise LabError(f"the solution has no block in {function}")
    marked = textwrap.indent(f"{BEGIN}\n{code.strip()}\n{END}\n", block[0][1])
    return source[: block[0].start()] + marked + source[block[0].end() :]


@cache
def _bad_pdf(kind: str) -> bytes:
    file = io.BytesIO()
    if kind == "blank":
        from matplotlib.figure import Figure

        Figure().savefig(file, format="pdf", metadata={"CreationDate": None})
    elif kind != "empty":
        from PIL import Image

        Image.linear_gradient("L").save(file, "PNG" if kind == "png" else "PDF")
    return file.getvalue()


def _read(name: str) -> list[Entry]:
    """An entry with `like` starts from the blocks of that name under [base]."""
    document = tomli.loads(Path(__file__).with_name("entries").joinpath(f"{name}.toml").read_text("utf-8"))
    bases = document.pop("base", {})
    entries = []
    for title, edits in document.items():
        like = {edits["like"]: bases[edits["like"]]} if "like" in edits else {}
        entries.append(Entry(title, like | edits, name, edits.get("diagnosis", "")))
    return entries


WRONG = [entry for part in (*PARTS[:-1], "any") for entry in _read(part)]
RIGHT = _read("right")
