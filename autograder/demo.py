"""`python -m autograder.demo OUT`: grades and marks a synthetic class, made of the audit's model-written samples."""

import csv
import itertools
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

import click
from msgspec.structs import replace

from autograder import config, paths
from autograder.audit.catalogue import RIGHT, WRONG, changed, combined, mixtures
from autograder.classroom.command import grade_class
from autograder.errors import LabError
from autograder.release import zips

Files = dict[str, bytes]

MANUAL = {"comment": 3.0, "style": 5.0}
LEFT_TO_MARK = 5
OTHER_MARKS = "student,points,comment\nsample04,-5,One day late.\n"
COMMENTS = (
    "sample never repeats a position.",
    "I used sample because choices could pick the same\n# value twice, which leaves a cluster empty (sample {number}).",
    "It is random.",
    "",
)
COPIED_COMMENT = "Drawing without replacement means that no position of the list can ever be chosen for two labels."


def sample_class() -> list[Files]:
    """Return each synthetic student's files. As in a real class, some mistakes are more popular than others."""
    quick = [entry for entry in WRONG if not entry.hangs]
    popular = quick[:: max(1, len(quick) // 12)]
    chosen = [*((entry,) for entry in RIGHT[:3] + popular[1:4]), *itertools.islice(mixtures(popular, seed=1), 14)]
    chosen.append((next(entry for entry in WRONG if entry.hangs),))
    blocks = ["recolor", "plot_elbow", "variance_by_k", "variance", "settle", "recluster", "relabel"]
    submissions = [combined([entry.edits for entry in entries]) for entries in chosen]
    submissions += [changed(**dict.fromkeys(blocks[:left], "raise NotImplementedError")) for left in (3, 4, 7)]
    students = [own_version(dict(each.files), number) for number, each in enumerate([*submissions, changed()], 1)]

    # Each of these raises a flag.
    del students[1]["honorcode.txt"]
    students[2]["elbow.pdf"] = b"This is not a PDF."
    students[7]["elbow.pdf"] = students[0]["elbow.pdf"]
    for files in (students[4], students[8]):
        files["cluster.py"] = _with_comment(files["cluster.py"], COPIED_COMMENT)
    students[-1]["cluster.py"] = (paths.SOLUTION / "cluster.py").read_bytes()
    return students


def own_version(files: Files, number: int) -> Files:
    """The samples share one plot and one comment, which would be flagged. Give this student their own."""
    own = files | {
        "cluster.py": _with_comment(files["cluster.py"], COMMENTS[number % len(COMMENTS)].format(number=number))
    }
    if "elbow.pdf" in own:
        own["elbow.pdf"] += f"% Sample {number}\n".encode()
    if number % 3 == 0:
        own["honorcode.txt"] = own["honorcode.txt"].replace(b"if any:", b"if any: A TA explained ties in office hours.")
    return own


def _with_comment(code: bytes, comment: str) -> bytes:
    """Replace the comment lines under the task 1 prompt."""

    def rewritten(match: re.Match[str]) -> str:
        return match[1] + "".join(f"{match[2]}{line}\n" for line in f"# {comment}".split("\n") if comment)

    return re.sub(r"(( +)# Task 1.*\n)(?: +#.*\n)*", rewritten, code.decode(), count=1).encode()


def write_download(path: Path, students: list[Files]) -> None:
    """Write the class as Canvas would send it, with late work and a file that is no one's."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as download:
        for number, files in enumerate(students, 1):
            prefix = f"student{number:02}sample{'_LATE' * (number % 10 == 4)}_{1000 + number}"
            if number % 2:  # Half of the class hands in the zip that check.py writes, and half hands in loose files.
                files = {"hand-in.zip": zips.pack(files)}
            for place, (name, data) in enumerate(files.items()):
                download.writestr(f"{prefix}_{50_000 + 10 * number + place}_{name}", data)
        download.writestr("README.txt", "This class is synthetic. No student wrote any of it.\n")


def write_class_list(path: Path, submitted: int, assignment: str) -> None:
    """Write the gradebook as Canvas would export it, with one student who handed in nothing and one who is excused."""
    rows: list[list[object]] = [
        ["Student", "ID", "SIS Login ID", "Section", "Lab 5 (701)", f"{assignment} (702)"],
        ["    Points Possible", "", "", "", 100, 100 + sum(MANUAL.values())],
    ]
    for number in range(1, submitted + 3):
        excused = "EX" * (number == submitted + 2)
        rows.append([f"Student{number:02}, Sample", 1000 + number, f"sample{number:02}", "Demo", 90, excused])
    _write_csv(path, rows)


def write_marks(out: Path, submitted: int) -> None:
    """Write the files that a marker and the instructor would have, unless the user has edited them since."""
    rows: list[list[object]] = [["student", "id", "comment mark", "style", "points", "comment"]]
    for number in range(1, submitted + 1 - LEFT_TO_MARK):
        mark, remark = [(3, ""), (3, "A clear reason."), (1, "Say why."), (0, "There is no comment.")][number % 4]
        rows.append([f"Sample Student{number:02}", 1000 + number, mark, 5 - number % 3, "", remark])
    if not (out / "marks-synthetic.csv").exists():
        _write_csv(out / "marks-synthetic.csv", rows)
    if not (out / "marks-late.csv").exists():
        (out / "marks-late.csv").write_text(OTHER_MARKS, encoding="utf-8")


def _write_csv(path: Path, rows: Sequence[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


@click.command()
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
def main(out: Path) -> None:
    """Write a synthetic class to OUT, grade it there, and then add the marks that people gave."""
    out.mkdir(parents=True, exist_ok=True)
    download, roster = out / "synthetic-class.zip", out / "synthetic-gradebook.csv"
    students, settings = sample_class(), replace(config.load(), manual_parts=MANUAL)
    write_download(download, students)
    write_class_list(roster, len(students), settings.title)
    write_marks(out, len(students))
    try:
        click.echo("1. Grade the class. The parts 'comment' and 'style' are left for people to mark.\n")
        grade_class(download, out, settings, roster=roster, adjust=[], trust=True)
        click.echo("\n2. Run it again with --adjust for each marks file, such as those that marking.html saves.\n")
        sound = grade_class(download, out, settings, roster=roster, adjust=sorted(out.glob("marks*.csv")), trust=True)
    except LabError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"\n3. Mark the rest yourself in {out / 'marking.html'}, save the file into {out}, and run this again.")
    raise SystemExit(0 if sound else 1)


if __name__ == "__main__":
    main()
