"""What student code finds in place of a terminal and a screen."""

import io
import sys
from typing import Any, NoReturn

KEPT_BYTES = 100_000
ALGORITHM = {"<module>", "__init__", "assign", "classify", "map", "relabel", "recluster", "variance"}

# What happened that is worth a remark but harms nothing, by the name of its diagnosis.
events: set[str] = set()


class WaitsForInput(BaseException):
    pass


class _Keyboard(io.TextIOBase):
    def read(self, *_: Any) -> NoReturn:
        raise WaitsForInput

    readline = read


class Screen(io.RawIOBase):
    """Keeps the start of what is printed, and lets the rest go."""

    def __init__(self) -> None:
        self.kept = bytearray()
        self.mute_algorithm = False  # Drop the debugging prints of the class's own methods.

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if self.mute_algorithm and _inside_algorithm():
            pass
        elif len(self.kept) < KEPT_BYTES:
            self.kept += data[:KEPT_BYTES]
        else:
            events.add("output-flood")
        return len(data)

    def text(self, limit: int = KEPT_BYTES) -> str:
        return self.kept[:limit].decode(errors="replace")


screen = Screen()


def _inside_algorithm() -> bool:
    frame: Any = sys._getframe()
    while frame and not (frame.f_code.co_filename == "cluster.py" and frame.f_code.co_name in ALGORITHM):
        frame = frame.f_back
    return frame is not None


def install() -> None:
    sys.stdin = sys.__stdin__ = _Keyboard()  # type: ignore[misc, assignment]
    terminal = io.TextIOWrapper(screen, "utf-8", "replace", write_through=True)  # type: ignore[type-var]
    sys.stdout = sys.stderr = terminal
    sys.breakpointhook = lambda *_, **__: events.add("breakpoint")
    if pyplot := sys.modules.get("matplotlib.pyplot"):

        def show(*_: Any, block: bool | None = None) -> None:
            events.add("opens-window")
            if block is not False:
                pyplot.close("all")  # As closing a real window would.

        vars(pyplot)["show"] = show
    if image := sys.modules.get("PIL.Image"):
        image.Image.show = lambda *_, **__: events.add("opens-window")
