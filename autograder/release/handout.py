"""Makes the handout from student/README.md, which is Markdown or a Jinja2 template of it, and turns that into HTML."""

import base64
import itertools
import mimetypes
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import unquote

from jinja2 import TemplateError
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from autograder import late_policy
from autograder.config import Config
from autograder.errors import LabError
from autograder.harness.assignment import Task
from autograder.harness.lab import LONG
from autograder.harness.scoring import task_points
from autograder.harness.text import decode
from autograder.release.otter import notebook
from autograder.release.rendering import JINJA, render

NAME = "README.md"
# Every lab's handout has these, from templates/sections/. Each is a field, and goes at the end if it is not used.
SECTIONS = ("setting_up", "finding_a_bug", "rules", "marking", "handing_in")
MARKDOWN = MarkdownIt("commonmark").enable("table")


def markdown(config: Config, files: Mapping[str, bytes]) -> str:
    """The handout for a student's folder that has these files."""
    if NAME not in files:
        raise LabError(f"the lab has no handout: write {config.assignment.student / NAME}")
    fields = _fields(config, files)
    sections = {name: render(f"sections/{name}.md", **fields).decode().strip() for name in SECTIONS}
    text = _filled_in(decode(files[NAME]), fields | sections, config)
    present = {title.casefold() for _, title in _headings(MARKDOWN.parse(text))}
    missing = [each for each in sections.values() if each.partition("\n")[0].lstrip("# ").casefold() not in present]
    return _with_contents("\n\n".join([text.rstrip(), *missing]) + "\n")


def _filled_in(template: str, fields: dict[str, Any], config: Config) -> str:
    assignment, described = config.assignment, set()

    def task(name: str) -> str:
        """The line that opens a task's section."""
        found = next((each for each in assignment.tasks if each.name == name), None)
        if not found:
            raise LabError(f"student/{NAME} describes {name!r}, which is skipped or is not one of the tasks")
        described.add(name)
        points = task_points(found, assignment)
        worth = f"{points:g} point{'s' * (points != 1)}. " * bool(points)
        return f"{worth}Check with `python check.py {name}`."

    # The braces in plain Markdown belong to its code.
    if not re.search(rf"\{{(\{{|% if) *({'|'.join(['task', *fields])})\b", template):
        return template
    try:
        text = JINJA.from_string(template).render(fields, task=task)
    except TemplateError as error:
        line = f" line {error.lineno}" if hasattr(error, "lineno") else ""
        advice = "Braces that are not a field go between {% raw %} and {% endraw %}"
        raise LabError(f"student/{NAME}{line}: {error}. {advice}") from error
    for missing in (each.name for each in assignment.tasks if described and each.name not in described):
        raise LabError(f'student/{NAME} has no section for {missing}; begin one with {{{{ task("{missing}") }}}}')
    return text


def _fields(config: Config, files: Mapping[str, bytes]) -> dict[str, Any]:
    """What a handout can use. docs/handout.md lists them."""
    assignment, settings = config.assignment, config.settings
    due = late_policy.assess(config, None).due
    modules = [name.removesuffix(".py") for name in assignment.skeletons]
    return {
        "title": _as_text(config.title),
        "course": _as_text(config.course),
        "due": late_policy.shown(due) if due else "",
        "late_policy": [_as_text(sentence) for sentence in late_policy.sentences(config)],
        "points": {part: f"{points:g}" for part, points in settings.points.items()},
        "manual": {_as_text(name): f"{points:g}" for name, points in config.manual.items()},
        "rubrics": {
            _as_text(name): [(_as_text(item.text), f"{item.points:g}") for item in items.values()]
            for name, items in config.rubrics.items()
        },
        "table": list(_table_of_points(config)),
        "out_of": f"{config.out_of:g}" if config.out_of else "",
        "slip_percent": f"{settings.slip_percent:g}",
        "hidden": any(task.hidden for task in assignment.tasks),
        "known_mistakes": (assignment.checks / "mistakes").is_dir(),
        "extras": [task.name for task in assignment.tasks if task.extra],
        "bonus": settings.bonus,
        "first_task": assignment.tasks[0].name,
        "files": assignment.files,
        "files_to_edit": list(dict.fromkeys(task.file for task in assignment.tasks)),
        "importable": [*assignment.libraries.allowed, *assignment.given_modules, *modules * (len(modules) > 1)],
        "notebook": notebook.NAME in files,
        "python": settings.python,
        "seconds": f"{settings.seconds:g}",
        "long_seconds": f"{LONG * settings.seconds:g}",
        "megabytes": settings.megabytes,
        "listed": _listed,
    }


def _table_of_points(config: Config) -> Iterator[tuple[str, str]]:
    assignment = config.assignment
    points = {task: task_points(task, assignment) for task in assignment.tasks}
    tasks = sorted(filter(points.get, points), key=lambda task: (task.extra, len(task.heading), task.heading))
    bonus = [task for task in tasks if task.extra and config.settings.bonus]
    required = [task for task in tasks if task not in bonus]

    def name(task: Task) -> str:
        return f"{task.heading.capitalize()}: `{task.name}`" + f", in the part `{task.part}`" * (task.part != task.name)

    yield from ((name(task), f"{points[task]:g}") for task in required)
    yield from ((f"Marked by hand: {_as_text(part)}", f"{worth:g}") for part, worth in config.manual.items())
    yield "**Total**", f"**{sum(points[task] for task in required) + config.settings.by_hand:g}**"
    yield from ((f"{name(task)}, a bonus", f"+{points[task]:g}") for task in bonus)


def _listed(names: Sequence[str], first: str = "") -> str:
    """The names as code, joined as a sentence would join them."""
    *others, last = filter(None, [first, *(f"`{name}`" for name in names)])
    return f"{', '.join(others)} and {last}" if others else last


def _as_text(text: str) -> str:
    """Escape what Markdown would act on."""
    return re.sub(r"[\\`*_\[\]<>&#|~$]", r"\\\g<0>", " ".join(text.split()))


def _headings(tokens: Sequence[Token]) -> Iterator[tuple[Token, str]]:
    """Each heading's opening token and its plain text. The token is given the id that GitHub would give it."""
    used: list[str] = []
    for opening, inline in itertools.pairwise(tokens):
        if opening.type == "heading_open":
            title = "".join(child.content for child in inline.children or () if child.type in ("text", "code_inline"))
            id = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            opening.attrSet("id", f"{id}-{used.count(id)}" if id in used else id)
            used.append(id)
            yield opening, title


def _with_contents(text: str) -> str:
    """Put a list of the sections, each with its subsections, before the first of them."""
    tokens = MARKDOWN.parse(text)
    entries: list[list[str]] = []
    for opening, title in _headings(tokens):
        link = f"[{_as_text(title)}](#{opening.attrs['id']})"
        if opening.tag == "h2":
            entries.append([link])
        elif opening.tag == "h3" and entries:
            entries[-1].append(link)
    contents = [f"- {first}{': ' * bool(rest)}{' · '.join(rest)}" for first, *rest in entries]
    place = next((token.map[0] for token in tokens if token.tag == "h2" and token.map), 0)
    lines = text.split("\n")
    return "\n\n".join(
        ["\n".join(lines[:place]).rstrip(), "**Contents**", "\n".join(contents), "\n".join(lines[place:])]
    )


def as_html(handout: str, files: Mapping[str, bytes]) -> bytes:
    """The handout as a page that needs no other file. `files` holds its pictures."""
    tokens = MARKDOWN.parse(handout)
    titles = [title for _, title in _headings(tokens)]
    for image in (child for token in tokens for child in token.children or () if child.type == "image"):
        if (name := unquote(str(image.attrs["src"])).removeprefix("./")) in files:
            image.attrSet(
                "src", f"data:{mimetypes.guess_type(name)[0]};base64,{base64.b64encode(files[name]).decode()}"
            )
        elif "://" not in name:
            raise LabError(f"student/{NAME} shows the picture {name}, which is not in the student zip")
    return render("handout.html", title=titles[0], body=Markup(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})))
