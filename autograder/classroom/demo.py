"""`python -m autograder.classroom.demo OUT`: grades a made-up class, built from the audit's samples."""

import zipfile
from pathlib import Path

import click

from autograder import config
from autograder.audit.catalogue import RIGHT, WRONG, changed
from autograder.classroom.command import grade_class
from autograder.errors import LabError

MARKS = """student,points,comment
sample06,2,Your task 1 comment explains the choice very clearly.
sample04,-5,One day late.
"""


def sample_class() -> list[dict[str, bytes]]:
    """Each made-up student's files. As in a real class, some mistakes are more popular than others."""
    right = [dict(entry.submission().files) for entry in RIGHT[:3]]
    quick = [entry for entry in WRONG if not entry.hangs]
    spread = quick[:: max(1, len(quick) // 7)]
    chosen = [*spread, *spread[1:4], *spread[1:3], spread[1], next(entry for entry in WRONG if entry.hangs)]
    unsigned = {name: data for name, data in right[0].items() if name != "honorcode.txt"}
    bad_pdf = right[0] | {"elbow.pdf": b"This is not a PDF."}
    blocks = ["labels", "plot", "table", "variance", "settle", "recluster", "relabel"]
    unfinished = [changed(**dict.fromkeys(blocks[:left], "raise NotImplementedError")) for left in (3, 4, 7)]
    wrong = [dict(submission.files) for submission in [*(entry.submission() for entry in chosen), *unfinished]]
    return [*right, *wrong, unsigned, bad_pdf]


def write_download(path: Path) -> None:
    """The class as Canvas would send it, with late work and a file that is no one's."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as download:
        for number, files in enumerate(sample_class(), 1):
            prefix = f"sample{number:02}{'_LATE' * (number % 10 == 4)}_{1000 + number}"
            for place, (name, data) in enumerate(files.items()):
                download.writestr(f"{prefix}_{50_000 + 10 * number + place}_{name}", data)
        download.writestr("README.txt", "This class is synthetic. No student wrote any of it.\n")


@click.command()
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
def main(out: Path) -> None:
    """Write a synthetic class to OUT and grade it there."""
    out.mkdir(parents=True, exist_ok=True)
    download, marks = out / "synthetic-class.zip", out / "synthetic-marks.csv"
    write_download(download)
    if not marks.exists():  # It is there to be edited.
        marks.write_text(MARKS, encoding="utf-8")
    try:
        sound = grade_class(download, out, config.load(), adjust=marks, trust=True)
    except LabError as error:
        raise click.ClickException(str(error)) from error
    raise SystemExit(0 if sound else 1)


if __name__ == "__main__":
    main()
