"""Importing this loads all that drawing needs, once, so that it costs a check no time."""

import importlib.util
import io
import sys

import matplotlib.pyplot as plt
from matplotlib import font_manager, get_data_path
from PIL import Image

HELPERS = ("script", "script.elbow_pdf", "weather", "pictures", "pictures.search")
PROBES = ("documents", "plots", "scripted")


def _import_when_first_used(package: str, name: str) -> None:
    """Make importing this module do nothing until one of its attributes is read."""
    spec = importlib.util.find_spec(f"{package}.{name}")
    assert spec and spec.loader
    spec.loader = importlib.util.LazyLoader(spec.loader)
    sys.modules[spec.name] = vars(sys.modules[package])[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])


# matplotlib imports this large module for every PDF, but uses it only if it is told to embed TrueType fonts.
_import_when_first_used("fontTools", "subset")
for module in ("argparse", *(f"labtools.{name}" for name in HELPERS), *(f"{__package__}.{name}" for name in PROBES)):
    importlib.import_module(module)
Image.Image.show = lambda *_, **__: None  # type: ignore[method-assign]  # A check must not open a window.
Image.preinit()

# Only matplotlib's own fonts are the same, and readable, on every grader.
_fonts = font_manager.fontManager
_fonts.ttflist = [font for font in _fonts.ttflist if font.fname.startswith(get_data_path())]

plt.plot([1, 2], [2, 1], marker="o")
plt.gca().set(xticks=[1], yticks=[1])  # Ticks take most of the time, and one of each loads all that they need.
plt.savefig(io.BytesIO(), format="pdf")
plt.close()
