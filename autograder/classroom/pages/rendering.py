"""The Jinja2 environment. Whatever is put into a page is escaped, unless it is Markup."""

import base64
import json
import re
from collections.abc import Container, Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from autograder.classroom.evidence.work import Source
from autograder.classroom.pages.remarks import done_about
from autograder.classroom.totals.grades import counted, points
from autograder.harness import report
from autograder.harness.text import printable

INDENT = re.compile(r"(?:<span[^>]*>)?( {1,20})")  # More would leave no room on a phone.


def _prose(text: str) -> Markup:
    """Show what a message puts in `backticks` as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(printable(text)))))


def _picture(png: bytes) -> Markup:
    return Markup(f"data:image/png;base64,{base64.b64encode(png).decode()}")


@cache
def _included(name: str) -> Markup:
    """Return a style sheet or a script as it is. It is no template, so Jinja need not compile it."""
    return Markup((Path(__file__).parent / "templates" / name).read_text("utf-8").removesuffix("\n"))


def _spelt_out(value: object) -> object:
    return printable(value) if type(value) is str else value


_TEMPLATES = Environment(
    loader=PackageLoader("autograder.classroom.pages"),
    autoescape=True,
    finalize=_spelt_out,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    optimized=False,  # The optimiser takes longer than it saves.
)
_TEMPLATES.filters |= {"points": points, "counted": counted, "picture": _picture, "prose": _prose}
_TEMPLATES.globals |= {"report": report, "done_about": done_about, "included": _included}


def fragment(template: str, **values: object) -> Markup:
    return Markup(_TEMPLATES.get_template(template).render(values))


def write(path: Path, template: str, **values: object) -> None:
    """Write a page that is too large to hold in memory."""
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(_TEMPLATES.get_template(template).generate(values))


def json_in_script(html: str) -> str:
    """Return a JSON string in which nothing can end the script element around it."""
    return json.dumps(html).replace("</", "<\\/").replace("<!", "\\u003c!")


def code(source: Source, highlighted: Container[int], *, name: str = "", numbers: Sequence[int] = ()) -> Markup:
    """Return the lines with these numbers, or else the whole file. Given the file's name, each line has an id."""
    # A loop in a template would take most of a rerun's time.
    items, name = [], str(escape(name))
    for number in numbers or range(1, len(source.lines) + 1):
        line = source.lines[number - 1]
        indent = len(match[1]) if (match := INDENT.match(line)) else 0
        classes = ("own " * (number in source.own) + "highlighted" * (number in highlighted)).strip()
        attributes = f' id="{name}-{number}"' if name else ""
        attributes += f' class="{classes}"' if classes else ""
        attributes += f' style="--indent:{indent}"' if indent else ""
        items.append(f'<li data-line="{number}"{attributes}>{line}</li>\n')
    return Markup("".join(items))
