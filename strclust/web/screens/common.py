"""What the screens share: the session, the request's values, and the two kinds of response."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from flask import abort, current_app, g, request, url_for

from strclust.report.templating import environment
from strclust.web.decided import Decided
from strclust.web.session import OutOfDateError, Session

FOLDER = Path(__file__).parent.parent


def current() -> Session:
    session: Session = current_app.extensions["session"]
    return session


def tab() -> str:
    """Return what tells the requesting tab from others. Each undoes only its own decisions."""
    return request.headers.get("X-Tab", "")


def is_decision() -> bool:
    """Say whether the request is answered with a `reply`, not with a page."""
    return request.method == "POST" or request.endpoint == "frame.status"


def parse_rows(text: str) -> list[int]:
    """Return the rows that a request lists. It must list one at least."""
    words, count = text.split(), len(current().run.labels)
    if not words or not all(word.isdecimal() and len(word) < 12 and int(word) < count for word in words):
        abort(400, "That is not a list of rows.")
    return [int(word) for word in words]


def rows_in(name: str) -> list[int]:
    return parse_rows(request.values.get(name, ""))


def unchanged(rows: list[int]) -> Decided:
    """Return the decisions, if those on `rows` are still the ones that the page showed."""
    decided = current().decided()
    if decided.digest(rows) != request.form["seen"]:
        raise OutOfDateError
    return decided


def render(template: str, **values: Any) -> str:
    session = current()
    shared = {"session": session, "job": session.job, "screen": request.blueprint, "generation": g.generation}
    return _templates().get_template(template).render(shared | values)


def reply(message: str, show: str | None = None, download: str | None = None) -> dict[str, str | None]:
    """Tell the script what to say, and which address to `show` or `download`."""
    return {"message": message, "show": show, "download": download}


@cache
def _templates() -> jinja2.Environment:
    templates = environment(FOLDER / "templates")
    templates.globals["url_for"] = url_for
    templates.filters["chance"] = _chance
    return templates


def _chance(probability: float) -> str:
    """Word a probability, never as a certainty.

    >>> _chance(0.9996), _chance(0.37), _chance(0)
    ('over 99%', '37%', 'under 1%')
    """
    return "over 99%" if probability > 0.99 else "under 1%" if probability < 0.01 else f"{probability:.0%}"
