"""Opens the pictures and PDFs that students make. Parsers have flaws, so this too happens in the worker."""

import base64
import io
from collections import Counter
from pathlib import Path
from typing import Any

PREVIEW_SIDE = 520


def _png(image: Any) -> str:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return base64.b64encode(file.getvalue()).decode()


def recolouring(before: str, after: str, preview: bool) -> dict[str, Any]:
    """Which colour became which, and in how many pixels."""
    import numpy as np
    from PIL import Image

    if not Path(after).is_file():
        return {"size": [], "changes": [], "png": ""}
    old, new = Image.open(before), Image.open(after)
    changes = []
    if old.size == new.size:
        pixels = np.dstack([np.asarray(image.convert("RGBX")) for image in (old, new)])
        pairs, counts = np.unique(pixels.view(np.uint64), return_counts=True)
        for pair, count in zip(pairs[:2000].view(np.uint8).reshape(-1, 8).tolist(), counts, strict=False):
            changes.append({"old": pair[:3], "new": pair[4:7], "pixels": int(count)})
    return {"size": new.size, "changes": changes, "png": _png(new) if preview and changes else ""}


def pdf(data: str, preview: bool) -> dict[str, Any]:
    """What the first pages of a PDF hold."""
    import pypdfium2

    kinds: Counter[int] = Counter()
    png = ""
    document = pypdfium2.PdfDocument(base64.b64decode(data))
    for number in range(min(len(document), 3)):
        page = document[number]
        kinds.update(thing.type for thing in page.get_objects())
        if preview and number == 0:
            png = _png(page.render(scale=PREVIEW_SIDE / max(page.get_size())).to_pil())
    raw = pypdfium2.raw
    return {
        "texts": kinds[raw.FPDF_PAGEOBJ_TEXT],
        "shapes": kinds[raw.FPDF_PAGEOBJ_PATH],
        "pictures": kinds[raw.FPDF_PAGEOBJ_IMAGE],
        "png": png,
    }
