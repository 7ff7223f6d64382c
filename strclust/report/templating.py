"""The templates and styles that the report and the review page share."""

from pathlib import Path

import jinja2

from strclust.tables.source import counted

FOLDER = Path(__file__).parent


def environment(*folders: Path) -> jinja2.Environment:
    """Return the shared templates and those in `folders`. Whatever they are given is escaped."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, FOLDER / "templates"]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters["counted"] = counted
    return templates


def static_text(name: str) -> str:
    return (FOLDER / "static" / name).read_text(encoding="utf-8")
