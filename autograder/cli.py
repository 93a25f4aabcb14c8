"""The `kmeans-lab` command. Each subcommand imports its own code, so that --help is quick."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from autograder.errors import LabError

if TYPE_CHECKING:
    from autograder.config import Config

Command = TypeVar("Command", bound=Callable[..., None])
PATH = click.Path(path_type=Path)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LabError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if not error.filename:
                raise
            raise click.ClickException(f"{error.filename}: {error.strerror}") from error


def _load(context: click.Context, option: click.Parameter, paths: tuple[Path, ...]) -> "Config":
    from autograder.config import choose

    return choose(_only_one(context, option, paths), grades_depend=context.info_name != "run")


def _only_one(_context: click.Context, _option: click.Parameter, paths: tuple[Path, ...]) -> Path | None:
    """Click would silently keep only the last of several."""
    if len(paths) > 1:
        raise click.BadParameter("give only one")
    return paths[0] if paths else None


config_option = click.option(
    "--config", type=PATH, multiple=True, callback=_load, help="Your lab.toml, in place of the kit's."
)
trust_option = click.option(
    "--trust-submissions", "trust", is_flag=True, help="Run student code even where it cannot be confined."
)


def out_option(default: str) -> Callable[[Command], Command]:
    return click.option("--out", type=PATH, default=default, show_default=True, help="The folder to write to.")


@click.group(cls=_Commands)
@click.version_option(package_name="kmeans-lab")
def main() -> None:
    """Build, grade and audit a programming lab: the one that comes with the kit, or one of your own."""


@main.command()
@click.argument("folder", type=PATH)
def new(folder: Path) -> None:
    """Write a small working lab, to turn into your own."""
    from autograder.new import new

    new(folder)


@main.command()
@out_option("build")
@config_option
def build(out: Path, config: "Config") -> None:
    """Write the zips for students, Gradescope and Otter."""
    from autograder.release.command import build

    build(out, config)


@main.command()
@click.argument("path", type=PATH)
@out_option("results")
@click.option("--metadata", type=PATH, help="Gradescope's submission_metadata.json, to say whether the work is late.")
@config_option
@trust_option
def grade(path: Path, out: Path, metadata: Path | None, config: "Config", trust: bool) -> None:
    """Grade one submission: a folder, a zip, a tar file or a .py file."""
    from autograder.grading.command import grade

    sys.exit(int(grade(path, out, config, trust=trust, metadata=metadata).faulty))


@main.command("grade-class")
@click.argument("download", type=PATH, required=False)
@out_option("results")
@click.option(
    "--roster",
    type=PATH,
    multiple=True,
    callback=_only_one,
    help="The class list: your gradebook export, or Moodle's grading worksheet.",
)
@click.option(
    "--adjust", type=PATH, multiple=True, help="A file of marks, comments or extensions. You may give several."
)
@click.option("--forget", type=PATH, multiple=True, help="Take a marks file, a download or the class list out.")
@click.option("--config", "settings", type=PATH, multiple=True, callback=_only_one, help="Your lab.toml.")
@trust_option
def grade_class(out: Path, trust: bool, **inputs: Any) -> None:
    """Grade a whole download from Canvas, Moodle, Blackboard, Brightspace or Gradescope.

    The --out folder holds the class, and remembers every input. A later download adds to it. With no download, the
    class is run again.
    """
    from autograder.classroom.command import Request, grade_class

    sys.exit(int(not grade_class(out, Request(**inputs), trust=trust)))


@main.command()
@click.argument("names", nargs=-1)
@click.option("--mixtures", default=0, help="Also grade this many pairs and triples of the mistakes.")
@config_option
def audit(names: tuple[str, ...], mixtures: int, config: "Config") -> None:
    """Grade known wrong and right solutions, to test the checks.

    With NAMES, grade only the entries whose task or name contains one of them.
    """
    from autograder.audit.command import audit

    sys.exit(int(not audit(config, names, mixtures)))


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("script")
@click.argument("args", nargs=-1, type=click.UNPROCESSED)
@config_option
def run(script: str, args: tuple[str, ...], config: "Config") -> None:
    """Run one of the students' programs with the solution.

    For the program's own help, put -- before --help.
    """
    import runpy

    folders = [config.assignment.solution, config.assignment.student]
    scripts = sorted({path.stem for folder in folders for path in folder.glob("*.py")} - {"check"})
    script = click.Choice(scripts).convert(script, None, click.get_current_context())
    sys.path[:0] = map(str, folders)
    sys.argv = [f"{script}.py", *args]
    runpy.run_module(script, run_name="__main__")
