"""Columns: what each was taken for, and corrections."""

from typing import Any

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue

from strclust.errors import StrclustError
from strclust.web.library import KIND_NAMES, ReviewJob
from strclust.web.screens.common import current, render, reply

screen = Blueprint("columns", __name__)

AUTOMATIC, IGNORE = "", "ignore"


@screen.get("/columns")
def show() -> str:
    session = current()
    run, job = session.run, session.job
    tables = []
    for name, uses, order in zip(job.names, run.uses(), session.column_order, strict=True):
        places = {column: at for at, column in enumerate(order)}
        tables.append((name, sorted(uses, key=lambda use: places.get(use.name, len(places)))))
    return render("columns.html", run=run, tables=tables, kinds=KIND_NAMES, corrections=_corrections(job))


@screen.post("/columns")
def correct() -> ResponseReturnValue:
    session, name, kind = current(), request.form["column"], request.form["kind"]
    with session.lock:
        job = session.job
        if kind not in (AUTOMATIC, IGNORE, *KIND_NAMES) or not any(name in t.names for t in job.tables):
            abort(400, "There is no such column or kind.")
        session.correct(**_corrected(job, name, kind))
    said = {AUTOMATIC: "is recognised from its values", IGNORE: "is not compared"}
    return reply(f'"{name}" {said.get(kind, f"is taken for: {kind}")}.', url_for(".show"))


def _corrections(job: ReviewJob) -> dict[str, str]:
    """Return what the options say of each column that they speak of: its kind, or to ignore it."""
    settings = job.settings()
    names = [name for table in job.tables for name in table.names]
    unwanted = [name for name in names if name in settings.ignore or name not in (settings.columns or names)]
    return {**settings.kinds, **dict.fromkeys(unwanted, IGNORE)}


def _corrected(job: ReviewJob, name: str, kind: str) -> dict[str, Any]:
    """Return the options that say what the job's do, but take column `name` for `kind`."""
    settings = job.settings()
    kinds = {column: given for column, given in settings.kinds.items() if column != name}
    columns, ignore = (
        [other for other in names if other != name] for names in (settings.columns, settings.ignore)
    )
    if kind == IGNORE and settings.columns and not columns:
        raise StrclustError(f'"{name}" is the only column that is compared. Add another first.')
    if kind == IGNORE and not settings.columns:
        ignore.append(name)
    if kind != IGNORE and settings.columns:
        columns.append(name)
    if kind not in (AUTOMATIC, IGNORE):
        kinds[name] = kind
    assigned = tuple(f"{column}={given}" for column, given in kinds.items())
    return {"columns": tuple(columns), "ignore": tuple(ignore), "kind": assigned}
