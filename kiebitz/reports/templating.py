"""The HTML templates. Whatever is filled in is escaped."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from kiebitz.i18n.phrases import phrase


def template(name: str, language: str, **helpers: Any) -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "language": language,
        "say": lambda key, **values: phrase(key, **values).text(language),
        **helpers,
    }
    return environment.get_template(name)
