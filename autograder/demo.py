"""`python -m autograder.demo OUT`: grades and marks a synthetic class, made of the audit's model-written samples."""

import itertools
import re
import zipfile
from pathlib import Path

import click

from autograder import paths
from autograder.audit.catalogue import RIGHT, WRONG, changed, combined, mixtures
from autograder.classroom.command import Request, grade_class
from autograder.classroom.table import as_csv
from autograder.errors import LabError
from autograder.release import zips

Files = dict[str, bytes]

SETTINGS = """\
assignment = "Lab 6"
timezone = "America/New_York"
due = 2027-03-04T23:59:00

[late]
percent_per_day = 10

[manual]
comment = 3
style = 5
"""
STEPS = (
    "1. Grade the class. The parts 'comment' and 'style' are left for people to mark.",
    "2. Add the marks files, such as those that marking.html saves. The folder remembers the rest.",
    "3. Add a second download, with a straggler and a resubmission from a student who is already marked.",
)
LEFT_TO_MARK = 5
RESUBMITS = 6  # This student's number.
# Canvas says which work is late, but not by how much.
TIMES = "student,submitted\nsample04,2027-03-05 09:30\nsample14,2027-03-06 12:00\nsample24,2027-03-05 00:20\n"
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
        own["honorcode.txt"] = own["honorcode.txt"].replace(
            b"if any:", b"if any: A TA explained ties in office hours.", 1
        )
    return own


def _with_comment(code: bytes, comment: str) -> bytes:
    """Replace the comment lines under the task 1 prompt."""

    def rewritten(match: re.Match[str]) -> str:
        return match[1] + "".join(f"{match[2]}{line}\n" for line in f"# {comment}".split("\n") if comment)

    return re.sub(r"(( +)# Task 1.*\n)(?: +#.*\n)*", rewritten, code.decode(), count=1).encode()


def write_download(path: Path, students: dict[int, Files], *, second: bool = False) -> None:
    """Write these students, by their numbers, as Canvas would send them, with a file that is no one's."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as download:
        for number, files in students.items():
            prefix = f"student{number:02}sample{'_LATE' * (second or number % 10 == 4)}_{1000 + number}"
            if number % 2:  # Half of the class hands in the zip that check.py writes, and half hands in loose files.
                files = {"hand-in.zip": zips.pack(files)}
            for place, (name, data) in enumerate(files.items()):
                download.writestr(f"{prefix}_{50_000 + 1_000 * second + 10 * number + place}_{name}", data)
        download.writestr("README.txt", "This class is synthetic. No student wrote any of it.\n")


def write_class_list(path: Path, submitted: int) -> None:
    """Write the gradebook as Canvas would export it, with a straggler, an absent student and an excused one."""
    rows: list[list[object]] = [
        ["Student", "ID", "SIS Login ID", "Section", "Lab 5 (701)", "Lab 6 (702)"],
        ["    Points Possible", "", "", "", 100, 108],
    ]
    for number in range(1, submitted + 4):
        excused = "EX" * (number == submitted + 3)
        rows.append([f"Student{number:02}, Sample", 1000 + number, f"sample{number:02}", "Demo", 90, excused])
    path.write_text(as_csv(rows), encoding="utf-8", newline="")


def editable_files(submitted: int) -> dict[str, str]:
    """Return the settings, and the marks files that a marker and the instructor would have."""
    rows: list[list[object]] = [["student", "id", "comment mark", "style", "points", "comment"]]
    for number in range(1, submitted + 1 - LEFT_TO_MARK):
        mark, remark = [(3, ""), (3, "A clear reason."), (1, "Say why."), (0, "There is no comment.")][number % 4]
        rows.append([f"Sample Student{number:02}", 1000 + number, mark, 5 - number % 3, "", remark])
    second: list[list[object]] = [
        ["student", "comment mark", "style", "submitted"],
        [f"sample{submitted + 1:02}", 3, 4, "2027-03-06 18:00"],
        [f"sample{RESUBMITS:02}", "", "", "2027-03-05 11:00"],
    ]
    marks = {"marks-synthetic.csv": as_csv(rows), "marks-times.csv": TIMES, "late.csv": as_csv(second)}
    return {"lab.toml": SETTINGS, **marks}


@click.command()
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
def main(out: Path) -> None:
    """Write a synthetic class to OUT, and take it through grading, marking, a straggler and a resubmission."""
    out.mkdir(parents=True, exist_ok=True)
    first, second, roster = out / "synthetic-class.zip", out / "synthetic-late.zip", out / "synthetic-gradebook.csv"
    students = dict(enumerate(sample_class(), 1))
    late = {number: own_version(dict(changed().files), number) for number in (RESUBMITS, len(students) + 1)}
    write_download(first, students)
    write_download(second, late, second=True)
    write_class_list(roster, len(students))
    for name, text in editable_files(len(students)).items():
        if not (out / name).exists():  # The user may have edited it.
            (out / name).write_text(text, encoding="utf-8", newline="")
    requests = [
        Request(first, out / "lab.toml", roster),
        Request(adjust=sorted(out.glob("marks*.csv"))),
        Request(second, adjust=[out / "late.csv"]),
    ]
    try:
        for title, request in zip(STEPS, requests, strict=True):
            click.echo(f"\n{title}\n")
            sound = grade_class(out, request, trust=True)
    except LabError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"\n4. Mark the rest yourself in {out / 'marking.html'}, save the file into {out}, and run this again.")
    raise SystemExit(0 if sound else 1)


if __name__ == "__main__":
    main()
