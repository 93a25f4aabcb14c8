"""Times the other ways in which people use the kit: a new lab, the platforms, the programs, the notebook, the pages."""

import argparse
import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from apps.kernel import code_cells, kernel_in
from autograder.audit.catalogue import changed
from autograder.release import zips
from bench.grading import medians, timed
from proofs.whole_class import without_grading, write_class
from support import QUIET_BROWSER
from uploads import as_folder, zipped

SIZES = (30, 1000)
PROGRAMS = ("cluster.py", "recolor.py", "elbow.py", "weather.py", "segment.py")
DRAWN = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def show(name, *seconds):
    print(f"{name:58}", *(f"{each:7.2f} s" for each in seconds), flush=True)


def gradescope_script(build, files):
    """Time run_autograder on a right submission, in folders laid out as Gradescope's are."""
    as_folder(build / "source", zips.unpack((build / "gradescope.zip").read_bytes()))
    as_folder(build / "submission", files)
    timed("python", "-m", "compileall", "-q", "source", cwd=build)  # As setup.sh does.
    (seconds,) = medians(3, (build, "", "bash", "source/run_autograder"))
    if {test["status"] for test in json.loads((build / "results/results.json").read_bytes())["tests"]} != {"passed"}:
        sys.exit(f"Gradescope's script did not pass the solution in {build}.")
    return seconds


def new_lab(scratch):
    show("kmeans-lab new", timed("kmeans-lab", "new", lab := scratch / "own", cwd=scratch)[0])
    show("build of that lab", timed("kmeans-lab", "build", "--config", "lab.toml", "--out", "build", cwd=lab)[0])
    solution = {path.name: path.read_bytes() for path in (lab / "solution").glob("*.py")}
    show("Gradescope's script on that lab", gradescope_script(lab / "build", solution))


def platforms(scratch):
    show("build of the k-means lab, with otter.zip", timed("kmeans-lab", "build", cwd=scratch)[0])
    show("Gradescope's script on the k-means lab", gradescope_script(scratch / "build", changed().files))
    (scratch / "hand-in.zip").write_bytes(zipped(changed().files))
    command = ("otter", "run", "--autograder", "build/otter.zip", "hand-in.zip")
    show("otter run with otter.zip", *medians(3, (scratch, "100.000 / 100.000", *command)))


def at_home(scratch):
    timed("kmeans-lab", "build", cwd=scratch)
    lab = as_folder(scratch / "build/kmeans-lab", changed().files)
    for program in PROGRAMS:
        show(f"python {program}", *medians(3, (lab, "", "python", program)))
    with kernel_in(lab) as execute:
        cells = {cell: execute(cell) for cell in code_cells(lab)}
    if failed := [shown.text for shown in cells.values() if shown.status != "ok"]:
        sys.exit(f"A cell of the notebook failed:\n{failed[0]}")
    checks = [shown.seconds for cell, shown in cells.items() if "grader.check" in cell]
    others = [shown.seconds for cell, shown in cells.items() if "grader.check" not in cell]
    show("a notebook's check, quickest and slowest", min(checks), max(checks))
    show("its slowest other cell, and all its cells", max(others), sum(checks + others))


def on_pages(tab, out):
    """The seconds until the browser has drawn the result of each action."""
    actions = {
        "open the class report": lambda: tab.goto((out / "index.html").as_uri()),
        "sort it": lambda: tab.locator("th button", has_text="total").dispatch_event("click"),
        "search it": lambda: tab.fill("input[type=search]", "sample001"),
        "open a staff page": lambda: tab.goto(min((out / "staff").glob("*.html")).as_uri()),
        "open marking.html": lambda: tab.goto((out / "marking.html").as_uri()),
        "give a mark, and see the next student": lambda: tab.keyboard.type("2\nn"),
        "show only the queue": lambda: tab.keyboard.press("x"),
        "deal with a flag, and see the next in the queue": lambda: tab.keyboard.type("dn"),
    }
    seconds = {}
    for name, action in actions.items():
        student = tab.inner_text("h1") if "next" in name else None
        start = time.perf_counter()
        action()
        tab.evaluate(DRAWN)
        seconds[name] = time.perf_counter() - start
        if "next" in name and tab.inner_text("h1") == student:
            sys.exit(f"The page did not move on after the action: {name}")
    return seconds


def a_class(scratch):
    """The class is given ready results, to save time. The straggler is really graded."""
    if not shutil.which("chromium"):
        sys.exit("This needs Chromium. On Debian: apt install chromium")
    command, columns = without_grading(scratch), []
    (settings := scratch / "manual.toml").write_text("manual.style = 5\n")
    (late := scratch / "late.zip").write_bytes(zipped({"straggler_7_70_hand-in.zip": zipped(changed().files)}))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_BROWSER)
        for size in SIZES:
            download, out = write_class(scratch / f"{size}.zip", size), scratch / f"out-{size}"
            timed(*command, "grade-class", download, "--out", out, "--config", settings, cwd=scratch)
            seconds = timed("kmeans-lab", "grade-class", late, "--out", out, cwd=scratch)[0]
            (tab := browser.new_page()).goto("about:blank")
            columns.append({"add a straggler": seconds} | on_pages(tab, out))
    print(f"With {' and '.join(map(str, SIZES))} students:")
    for name in columns[0]:
        show(name, *(column[name] for column in columns))


def main():
    parts = {part.__name__: part for part in (new_lab, platforms, at_home, a_class)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name, part in parts.items():
        if only in (None, name):
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))


if __name__ == "__main__":
    main()
