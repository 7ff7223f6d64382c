"""Clusters: search them, accept one, take a row out, join two, and choose the values that survive."""

from collections.abc import Sequence

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue

from strclust.errors import StrclustError
from strclust.web.cards import MANY_ROWS, accepting, describe
from strclust.web.decided import Decided, Edit
from strclust.web.grouping import ORDERS, Grouping
from strclust.web.library import Pair, Snapshot
from strclust.web.screens.common import current, parse_rows, render, reply, rows_in, tab, unchanged

screen = Blueprint("clusters", __name__)

CARDS = 20  # that are listed at a time
MOST_EQUALS = 1_000  # rows of one spelling that can be taken out: each needs a line of the file


@screen.get("/clusters")
def show() -> str:
    session = current()
    grouping, decided = session.grouping, session.decided()
    query, order = request.args.get("q", "").strip(), request.args.get("order", "doubt")
    if order not in ORDERS:
        abort(400, "There is no such order.")
    start = max(request.args.get("start", 0, type=int), 0)
    generation = request.args.get("generation", session.generation, type=int)
    listing = session.listing(query, order, generation)
    cards = describe(grouping, decided, listing[start : start + CARDS].tolist())
    onward = url_for(".show", q=query, order=order, generation=generation, start=start + CARDS)
    more = onward if len(listing) > start + CARDS else None
    values = {"query": query, "order": order, "orders": ORDERS, "total": len(listing), "more": more}
    return render("clusters.html", grouping=grouping, cards=cards, **values)


@screen.get("/cluster")
def card() -> str:
    session = current()
    grouping = session.grouping
    (card,) = describe(grouping, session.decided(), rows_in("row")[:1], expanded="all" in request.args)
    return render("cluster.html", grouping=grouping, card=card)


@screen.post("/cluster")
def decide() -> ResponseReturnValue:
    """Take `do`, a verb and perhaps a row, on the card of cluster `row`, which shows `rows`."""
    session, rows, anchor = current(), rows_in("rows"), rows_in("row")[0]
    verb, _, target = request.form["do"].partition(" ")
    with session.lock:
        grouping, decided = session.grouping, unchanged(rows)
        run, stays = grouping.run, anchor
        match verb:
            case "accept" | "values":
                answers = accepting(run, decided, rows) if verb == "accept" else {}
                edit = Edit(answers, _choosing(grouping, decided, anchor))
                said = f"Accepted {_listed(run, rows)}." if verb == "accept" else "Saved the values."
                said += "".join(f' Kept "{text[:80]}".' for text in edit.choices.values() if text)
            case "out":
                leaving = parse_rows(target or " ".join(request.form.getlist("ticked")))
                answers, stays = _taking_out(grouping, decided, [anchor, *rows], leaving)
                edit, said = Edit(answers), f"Took {_listed(run, leaving)} out."
            case "refuse":
                other = parse_rows(target)[0]
                edit, said = Edit(decided.linking(rows, [other], "no")), f"Kept row {run.name(other)} out."
            case "add" | "join":
                other = parse_rows(target)[0]
                edit = Edit(_joining(grouping, decided, anchor, other, alone=verb == "add"))
                said = f"{'Linked' if run.job.is_link else 'Joined'} {_listed(run, [anchor, other])}."
            case _:
                abort(400, "There is no such decision.")
        session.decide(tab(), said, edit, url_for(".card", row=anchor))
    return reply(said, url_for(".card", row=stays, all=request.form.get("all")))


def _choosing(grouping: Grouping, decided: Decided, anchor: int) -> dict[tuple[int, str], str | None]:
    """Return the choices that the form makes. An emptied box leaves a column to the rules again."""
    form, run = request.form, grouping.run
    earlier = decided.chosen(grouping.members(anchor, decided).tolist())
    choices: dict[tuple[int, str], str | None] = {}
    for column, text, was in zip(*map(form.getlist, ("column", "value", "was")), strict=False):
        if column not in run.job.tables[0].names or run.job.is_link:
            abort(400, "There is no such column.")
        if text.splitlines() != was.splitlines() or grouping.spelled:
            choices |= {key: None for key in earlier if key[1] == column}
            choices |= {(decided.distinct([anchor])[0], column): text} if text.strip() else {}
    return choices


def _taking_out(
    grouping: Grouping, decided: Decided, rows: Sequence[int], leaving: Sequence[int]
) -> tuple[dict[Pair, str | None], int]:
    """Return the marks that part some of a card's `rows` from their cluster, and a row that stays."""
    members, answers = grouping.members(rows[0], decided), dict[Pair, str | None]()
    spellings = [decided.distinct(grouping.equals(row, members)) for row in leaving]
    gone = {row for equals in spellings for row in equals}
    if len(gone) > MOST_EQUALS:
        raise StrclustError(f"Over {MOST_EQUALS:,} different rows have this spelling. Take the others out.")
    others = [*rows, *_rows_to_mark(grouping, decided, rows[0])]
    staying = [row for row in decided.distinct(others) if row not in gone]
    if not staying:
        raise StrclustError("No row would stay: rows that are equal in every cell leave together.")
    for equals in spellings:
        answers |= decided.linking(equals[:1], equals[1:], "yes")
    return answers | decided.parting(leaving, staying[: MANY_ROWS // len(leaving) + 1], gone), staying[0]


def _joining(
    grouping: Grouping, decided: Decided, row: int, other: int, alone: bool
) -> dict[Pair, str | None]:
    ours, theirs = (_rows_to_mark(grouping, decided, end) for end in (row, other))
    if other in grouping.members(row, decided):
        raise StrclustError("These rows are together already.")
    if not grouping.run.job.is_link:
        return decided.joining(ours, theirs)
    if alone:  # That very row, whatever it is linked to now.
        theirs = [other]
    if len(ours) > 1 and len(theirs) > 1:
        raise StrclustError("Both are linked already. Take a row out of one of the links first.")
    if not (answers := decided.linking(ours, theirs, "yes")):
        raise StrclustError("Both rows are of one file. A link is between a left row and a right row.")
    return answers


def _rows_to_mark(grouping: Grouping, decided: Decided, row: int) -> list[int]:
    """Return a row, then others of its cluster that differ from it and from each other."""
    return decided.distinct([row, *grouping.variants(grouping.members(row, decided))])[:MANY_ROWS]


def _listed(run: Snapshot, rows: Sequence[int]) -> str:
    names = ", ".join(map(run.name, rows[:4]))
    return f"row{'s' * (len(rows) > 1)} {names}" + (f" and {len(rows) - 4} more" if rows[4:] else "")
