"""The keys that only this lab's entries have."""

import io
import textwrap
from functools import cache

from autograder.audit.samples import Files, replace_text


def add_slots(files: Files, slots: dict[str, str]) -> None:
    for slot, value in slots.items():
        replace_text(files, '__slots__ = ("', f'__slots__ = ("{slot}", "')
        if value:
            replace_text(files, "self._mean = mean\n", f"self._mean = mean\n        self.{slot} = {value}\n")


def add_methods(files: Files, methods: str) -> None:
    replace_text(files, "    def assign(", f"{textwrap.indent(methods, '    ')}\n\n    def assign(")


def spoil_pdf(files: Files, kind: str) -> None:
    files["elbow.pdf"] = _bad_pdf(kind)
    if kind == "missing":
        del files["elbow.pdf"]


@cache
def _bad_pdf(kind: str) -> bytes:
    file = io.BytesIO()
    if kind == "blank":
        from matplotlib.figure import Figure

        Figure().savefig(file, format="pdf", metadata={"CreationDate": None})
    elif kind in ("png", "picture"):
        from PIL import Image

        Image.linear_gradient("L").save(file, "PNG" if kind == "png" else "PDF")
    return file.getvalue()


EDITS = {"slots": add_slots, "methods": add_methods, "pdf": spoil_pdf}
