"""The program behind a student's check.py."""

import argparse
import contextlib
import json
import sys
from dataclasses import replace
from pathlib import Path

from autograder.harness import report
from autograder.harness.contract import EXTRAS, HANDED_IN, PARTS, TOPICS
from autograder.harness.hosts import Hosts
from autograder.harness.line import HostError
from autograder.harness.result import Result
from autograder.harness.settings import Settings
from autograder.harness.submission import Submission

CHECKS = Path(__file__).parents[1] / "checks"
HAND_IN = "hand-in.zip"


def check(folder: Path, part: str | None = None) -> Result:
    """Run the public checks of a part or topic, or all of them, on the files in the folder."""
    topics = [name for name, topic in TOPICS.items() if part in (None, name, topic.part)]
    settings = Settings(**json.loads((CHECKS / "settings.json").read_bytes()))
    # With no hidden checks here, the public ones would share out all the points.
    halves = {part: points if part == "honor" else points / 2 for part, points in settings.points.items()}
    settings = replace(settings, points=halves)
    files = {name: (folder / name).read_bytes() for name in HANDED_IN if (folder / name).is_file()}
    with contextlib.closing(Hosts(folder)) as hosts:
        hosts.start(drawing=False)  # They start up while pytest does.
        if {"elbow", "recolor"} & set(topics):
            hosts.start(drawing=True)
        from autograder.harness.judge import Judge
        from autograder.harness.suite import with_suite

        return with_suite(
            [CHECKS / "public"],
            0,
            lambda suite: Judge(suite, hosts, settings).judge(Submission(files), topics),
        )


def summary(result: Result) -> str:
    passed = sum(verdict.passed for verdict in result.verdicts)
    public = sum(verdict.points for verdict in result.verdicts)
    text = f"{passed} of {len(result.verdicts)} public checks pass: {result.score:g} of {public:g} public points."
    if any(verdict.bonus for verdict in result.verdicts):
        text += f"\nIn this course, the extras ({', '.join(EXTRAS)}) are a bonus."
    return text


def write_hand_in(folder: Path) -> str:
    """Zip the files to hand in, and say what was done."""
    import zipfile

    present = [name for name in HANDED_IN if (folder / name).is_file()]
    with zipfile.ZipFile(folder / HAND_IN, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in present:
            archive.write(folder / name, name)
    missing = [f"\n{name} is missing, so it is not in there." for name in HANDED_IN if name not in present]
    return f"Wrote {HAND_IN} with {', '.join(present)}.{''.join(missing)}"


def main(folder: Path) -> int:
    parser = argparse.ArgumentParser(description="Run the lab's public checks on your files.")
    parts = list(dict.fromkeys([*TOPICS, *PARTS]))
    parser.add_argument("part", nargs="?", choices=parts, type=str.lower, help="check only this part")
    parser.add_argument("--zip", action="store_true", help=f"also write {HAND_IN}, the file to hand in")
    arguments = parser.parse_args()
    try:
        written = write_hand_in(folder) if arguments.zip else ""
        result = check(folder, arguments.part)
    except ModuleNotFoundError as error:
        sys.exit(f"{error.name} is not installed. Run: python -m pip install -r requirements.txt")
    except (HostError, OSError) as error:
        sys.exit(f"The checks could not run: {error}")
    print(f"{report.render(result, sys.stdout.encoding)}\n\n{summary(result)}")
    if written:
        print(written)
    return 0 if written or all(verdict.passed for verdict in result.verdicts) else 1
