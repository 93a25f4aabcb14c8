"""Makes report.png from the class that `make demo` grades. It needs Chromium."""

import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

HERE = Path(__file__).resolve().parent
WIDTH, RETEACH_HEIGHT = 1100, 352

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": WIDTH, "height": 800})
    page.goto((HERE.parents[1] / "build" / "demo" / "index.html").as_uri())
    headings = {h.inner_text(): h.evaluate("h => h.getBoundingClientRect().top") for h in page.locator("h2").all()}
    whole = Image.open(io.BytesIO(page.screenshot(full_page=True)))

# The picture is the top of the page, and then the start of the list of mistakes.
top_end = int(min(headings.values())) - 16
reteach = int(next(top for text, top in headings.items() if "reteach" in text)) - 8
picture = Image.new("RGB", (WIDTH, top_end + RETEACH_HEIGHT))
picture.paste(whole.crop((0, 0, WIDTH, top_end)))
picture.paste(whole.crop((0, reteach, WIDTH, reteach + RETEACH_HEIGHT)), (0, top_end))
picture.quantize(128).save(HERE / "report.png", optimize=True)
