"""Doubtful pairs: one question at a time."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from strclust.report.records import Group
from strclust.web.decided import Decided, Edit
from strclust.web.grouping import Grouping
from strclust.web.library import Question, Snapshot
from strclust.web.screens.common import current, render, reply, rows_in, tab, unchanged

screen = Blueprint("pairs", __name__)

CANDIDATES = 3  # shown beside a left row; more would not fit a laptop
LATEST_ANSWERS, MATES = 10, 20
_SAID = {"yes": "the same", "no": "different", "unsure": "left open"}


class Candidate(NamedTuple):
    """A row that may be the same as the one asked about. A `rival` is another row that it is linked to."""

    row: int
    probability: float
    joined: bool
    answer: str | None
    findings: Sequence[Any]
    rival: int | None


@screen.get("/pairs")
def show() -> str:
    session = current()
    grouping, decided = session.grouping, session.decided()
    run, values = grouping.run, dict[str, Any]()
    rows = _asked(run) if "rows" in request.args else _next_rows(grouping, decided)
    if rows:
        group = Group("", "", run.lineup.headings, [run.record(row) for row in rows])
        candidates = [_candidate(grouping, decided, rows[0], other) for other in rows[1:]]
        values = {"group": group, "candidates": candidates, "seen": decided.digest(rows)}
        values |= {"blocks": _blocks(run, group), "cells": _marked(group)}
        values["mates"] = [] if run.job.is_link else [_mates(grouping, decided, row, rows) for row in rows]
    return render("pairs.html", rows=rows, **values, **_tally(run, decided))


@screen.get("/pairs/tally")
def tally() -> str:
    session = current()
    return render("tally.html", **_tally(session.run, session.decided()))


@screen.post("/pairs")
def answer() -> ResponseReturnValue:
    """Take `answer`: "no" or "unsure" for all the candidates, "yes ROW" for one, or "clear"."""
    session = current()
    run, (word, _, chosen) = session.run, request.form["answer"].partition(" ")
    row, *others = rows = _asked(run)
    if word not in (*_SAID, "clear") or (word == "yes" and chosen not in map(str, others)):
        abort(400, "There is no such answer.")
    words: dict[int, str | None] = dict.fromkeys(others, word if word in _SAID else None)
    if word == "yes":  # Where a row has one partner, choosing it turns the others down.
        words = dict.fromkeys(others if run.one_partner else [], "no")
        words[int(chosen)] = word
        others = [int(chosen)]
    named = f"{run.name(row)} and {', '.join(map(run.name, others))}"
    description = f"Rows {named} are {_SAID.get(word, 'unanswered')}."
    with session.lock:
        decided = unchanged(rows)
        edit = Edit({decided.pair(row, other): said for other, said in words.items()})
        session.decide(tab(), description, edit, url_for(".show", rows=request.form["rows"]))
    return reply(description, url_for(".show"))


def _asked(run: Snapshot) -> list[int]:
    rows = rows_in("rows")
    sides = [run.place(row)[0] for row in rows]
    if not 2 <= len({*rows}) == len(rows) <= CANDIDATES + 1 or sides != [
        0,
        *[run.job.is_link] * len(rows[1:]),
    ]:
        abort(400, "These rows are no question.")
    return rows


def _open_questions(run: Snapshot, decided: Decided) -> Iterator[Question]:
    for row, other in run.questions:
        if run.job.is_link:
            settled = decided.answer(row, other) or (run.one_partner and decided.marked([row], "yes"))
        else:
            settled = decided.settles(row, other)
        if not settled:
            yield Question(row, other)


def _next_rows(grouping: Grouping, decided: Decided) -> list[int]:
    """Return the row to ask about, then its candidates: in a link, the likeliest few."""
    question = next(_open_questions(grouping.run, decided), None)
    if question is None or not grouping.run.job.is_link:
        return list(question or ())
    scored = [
        other for other in grouping.candidates([question.row]) if not decided.answer(question.row, other)
    ]
    shown = {question.other, *islice((other for other in scored if other != question.other), CANDIDATES - 1)}
    return [question.row, *(other for other in scored if other in shown)]


def _candidate(grouping: Grouping, decided: Decided, row: int, other: int) -> Candidate:
    run, rival = grouping.run, None
    probability, findings = run.evidence(row, other)
    joined = bool(run.labels[row] == run.labels[other])
    if run.job.is_link:
        partners = run.links[run.links[:, 1] == other, 0].tolist()
        joined, probability = row in partners, grouping.candidates([row]).get(other, probability)
        rival = None if joined else next(iter(partners), None)
    return Candidate(other, probability, joined, decided.answer(row, other), findings, rival)


def _marked(group: Group) -> list[list[Markup]]:
    """Mark how each candidate differs from the first row, and how that differs from the likeliest."""
    first, *others = group.rows
    pairs = [group._replace(rows=[first, other]).marked() for other in others]
    return [pairs[0][0], *(cells for _, cells in pairs)]


def _mates(grouping: Grouping, decided: Decided, row: int, shown: Sequence[int]) -> list[str]:
    """Return what some other rows of a row's cluster are called: an answer moves them too."""
    others = grouping.members(row, decided)[:MATES].tolist()
    return list(dict.fromkeys(grouping.run.title(other) for other in others if other not in shown))


def _blocks(run: Snapshot, group: Group) -> dict[tuple[str, ...], list[int]]:
    """Return the places of the filled columns, by the fields that they feed."""
    by_fields = groupby(group.filled(), key=lambda at: run.lineup.slots[at].fields)
    return {fields: list(places) for fields, places in by_fields}


def _tally(run: Snapshot, decided: Decided) -> dict[str, Any]:
    latest = list(islice(reversed(decided.answers.items()), LATEST_ANSWERS))
    return {"run": run, "answered": len(decided.answers), "latest": latest, "said": _SAID}
