"""Fills in the Jinja2 templates of the files that the build writes."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

JINJA = Environment(
    loader=FileSystemLoader([Path(__file__).with_name(name) for name in ("templates", "gradescope")]),
    autoescape=select_autoescape(["html"], default_for_string=False),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def render(name: str, /, **values: Any) -> bytes:
    return JINJA.get_template(name).render(values).encode()
