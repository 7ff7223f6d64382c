"""Export: whatever the command can write."""

import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from flask import Blueprint, abort, request, send_from_directory, url_for
from flask.typing import ResponseReturnValue

from strclust.web.library import ReviewJob
from strclust.web.screens.common import current, render, reply

screen = Blueprint("export", __name__)

TABLE = ("csv", "xlsx", "tsv", "parquet")


class Export(NamedTuple):
    """A file that the command writes to its option `output`, when it is given these other `options`."""

    title: str
    lead: str
    output: str
    options: Mapping[str, Any] = {}
    formats: tuple[str, ...] = TABLE
    needs: str | None = None  # an option that the command must have been given


_REPORT = Export("Report", "One page about the run, to keep or send.", "report", formats=("html",))
_SUMMARY = Export("Summary", "Counts, columns and warnings, for programs.", "summary", formats=("json",))
OF_DEDUPE = {
    "result": Export(
        "Every row",
        "In order and untouched, with its cluster and confidence.",
        "output",
        {"merge": False, "canonical": False},
    ),
    "merged": Export(
        "Merged list",
        "One row a cluster, with the surviving values.",
        "output",
        {"merge": True, "canonical": False},
    ),
    "canonical": Export(
        "Every row, with canonical values",
        "Beside each compared column, its cluster's surviving value.",
        "output",
        {"merge": False, "canonical": True},
    ),
    "plan": Export("Merge plan", "Each row that would be merged away, and the row that stays.", "plan"),
    "changes": Export(
        "Changes", "The merges and splits since the previous result.", "changes", needs="previous"
    ),
    "report": _REPORT,
    "summary": _SUMMARY,
    "index": Export("Saved list", "For strclust match, to look up new rows.", "save", formats=("strclust",)),
}
OF_LINK = {
    "pairs": Export(
        "Linked pairs",
        "One line a pair, with both rows' cells.",
        "output",
        {"keep_unmatched": None, "top": None},
    ),
    "all": Export(
        "All rows of both files",
        "The pairs, and a line for each row without a partner.",
        "output",
        {"keep_unmatched": "both", "top": None},
    ),
    "left": Export(
        "All left rows",
        "Each with its partner, if it has one.",
        "output",
        {"keep_unmatched": "left", "top": None},
    ),
    "right": Export(
        "All right rows",
        "Each with its partner, if it has one.",
        "output",
        {"keep_unmatched": "right", "top": None},
    ),
    "candidates": Export(
        "Best candidates",
        "Each left row's best three, however weak.",
        "output",
        {"top": 3, "keep_unmatched": None},
    ),
    "unmatched-left": Export("Left rows without a partner", "Untouched.", "unmatched_left"),
    "unmatched-right": Export("Right rows without a partner", "Untouched.", "unmatched_right"),
    "report": _REPORT,
    "summary": _SUMMARY,
}


@screen.get("/export")
def show() -> str:
    session = current()
    suffix = Path(session.job.names[0]).suffix.lower().lstrip(".")
    return render("export.html", exports=_offered(session.job), usual=suffix, run=session.run)


@screen.post("/export")
def prepare() -> ResponseReturnValue:
    session, name, suffix = current(), request.form["export"], request.form["format"]
    export = _offered(session.job).get(name)
    if export is None or suffix not in export.formats:
        abort(400, "There is no such export.")
    folder = session.downloads / secrets.token_hex(8)
    file = f"{Path(session.job.tables[0].source.name).stem}.{name}.{suffix}"
    folder.mkdir()
    session.write({export.output: folder / file}, **export.options)
    command = session.job.command_line(
        **dict.fromkeys(session.job.outputs) | {**export.options, export.output: file}
    )
    address = url_for(".download", path=f"{folder.name}/{file}")
    return reply(f"Downloaded {file}. This writes the same: {command}", download=address)


@screen.get("/export/<path:path>")
def download(path: str) -> ResponseReturnValue:
    return send_from_directory(current().downloads, path, as_attachment=True)


@screen.post("/save")
def save() -> ResponseReturnValue:
    session = current()
    session.save()
    return reply(f"Wrote {', '.join(session.job.outputs.values()) or 'nothing'}.")


def _offered(job: ReviewJob) -> dict[str, Export]:
    exports = OF_LINK if job.is_link else OF_DEDUPE
    return {
        name: export for name, export in exports.items() if not export.needs or job.options.get(export.needs)
    }
