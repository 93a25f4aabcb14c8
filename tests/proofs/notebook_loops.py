"""Plant an endless loop in each task in turn, and run every cell of lab.ipynb with the real limits.

Each cell must show something within five seconds. One that meets the loop must name its line, and no other. The stop
button is pressed as soon as it has, so this takes about six minutes. It needs a machine that is otherwise idle.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from apps.kernel import code_cells, kernel_in
from apps.mistakes import lines_named, with_tasks
from autograder import paths
from autograder.config import load
from autograder.release import contents
from uploads import as_folder

SECONDS = 5
HEADER, BODY = "while True:", "sum(range(99))"
# The words that find each solution block, and the name of the check that must meet a loop there.
BLOCKS = {
    "values[:k]": "task1",
    "task 2": "task2",
    "task 3": "task3",
    "task 4": "task4",
    "task 5": "task5",
    "Extra 1": "extra1",
    "extra 2": "extra2",
    "variance_by_k": "extra3",
    "plot_elbow": "extra3",
}


def try_cell(execute, cell, files, check):
    """Return the seconds until the cell showed something and until it named the loop, and what is wrong."""
    first = named = None

    def has_named_the_loop(shown):
        nonlocal first, named
        first = first or shown.seconds
        if named is None and HEADER in lines_named(files, shown.text):
            named = shown.seconds
        return named is not None and "check" not in cell

    shown = execute(cell, stop_when=has_named_the_loop)
    if "check" in cell:  # The checks stop a loop by themselves, and name the line of it that was running.
        must_meet_it = check in cell or "--zip" in cell
        right = not must_meet_it or {HEADER, BODY} & set(lines_named(files, shown.text))
    elif named is None:
        right = shown.status == "ok" and "ran far too long" not in shown.text
    else:
        last_words = shown.text.rpartition("stop button.")[2]
        right = lines_named(files, last_words) == [HEADER] and "You stopped it." in last_words
    if not right:
        return first, named, f"names the wrong line:\n{shown.text[-600:]}"
    return first, named, "" if first and first <= SECONDS else f"showed nothing for {first or shown.seconds:.1f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("blocks", nargs="*", default=BLOCKS, help=f"some of: {', '.join(BLOCKS)} (default: all)")
    blocks, problems = parser.parse_args().blocks, 0
    with tempfile.TemporaryDirectory() as name:
        folder = as_folder(Path(name), contents.student(load()) | contents.folder(paths.SOLUTION, ""))
        _, set_up, *cells = code_cells(folder)
        with kernel_in(folder) as execute:
            execute(set_up)
            for block in blocks:
                as_folder(folder, files := with_tasks(f"{HEADER}\n    {BODY}", block))
                tried = {cell.splitlines()[-1]: try_cell(execute, cell, files, BLOCKS[block]) for cell in cells}
                firsts, names = ([each[n] for each in tried.values() if each[n]] for n in (0, 1))
                print(
                    f"{block:14} {len(tried)} cells, all showing something by {max(firsts):.1f} s; "
                    f"{len(names)} name the loop's first line, by {max(names, default=0):.1f} s",
                    flush=True,
                )
                for cell, (*_, problem) in tried.items():
                    if problem:
                        problems += 1
                        print(f"    {cell} {problem}")
    sys.exit(f"{problems} problems." if problems else 0)


if __name__ == "__main__":
    main()
