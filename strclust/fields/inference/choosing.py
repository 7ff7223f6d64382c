"""Choose the columns to compare: those that name the subject, and those that earn a place beside them."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.fields.inference.alternatives import other_subject, parted_names, rejected_name, rival_of
from strclust.fields.inference.describing import describing_columns
from strclust.fields.inference.headers import SECONDARY, hints, is_one_hint, roles
from strclust.fields.inference.identifying import identifying_columns, name_suffices
from strclust.fields.inference.kinds import KINDS
from strclust.fields.inference.profile import Profile
from strclust.fields.inference.recognise import CONSTANT
from strclust.fields.inference.subject import (
    AREAS,
    CONTACTS,
    ORGANISATION,
    PERSON,
    THING,
    Candidates,
    Subject,
    is_plain_to_see,
)
from strclust.fields.inference.sure_pairs import FAINT, SurePairs

NAMELESS = -2.5  # the merit under which a table's contacts say more about its rows than any name in it
_DECISIVE = ("identifier", "size")


class Said(NamedTuple):
    """What the user said about columns."""

    typed: frozenset[str] = frozenset()  # those whose kind was given
    wanted: frozenset[str] = frozenset()  # those that are to be compared


NOTHING_SAID = Said()


class ChosenColumns(NamedTuple):
    subject: str | None
    head: str | None  # a column that names it
    kinds: dict[str, str]  # of the columns that are compared
    left_out: dict[str, str]  # what the others hold
    warnings: tuple[str, ...]
    stand_in: str | None = None  # a column of firms that names the rows without a person


def choose_columns(
    sample: pl.DataFrame,
    profiles: Mapping[str, Profile],
    kinds: Mapping[str, str],
    said: Said,
    sides: NDArray[np.bool_] | None,
) -> ChosenColumns:
    """Say what a row is, and which of the columns with these kinds are compared."""
    if not kinds:
        return ChosenColumns(None, None, {}, {}, ())

    insisted = said.typed | said.wanted

    @cache
    def sure_pairs(subject: Subject) -> SurePairs:
        # Any other person is a director, an author or a parent.
        others = {
            name: "text" if KINDS[kind].field == "name" else kind
            for name, kind in kinds.items()
            if name not in subject.columns
        }
        return SurePairs(sample, profiles, others, subject, sides)

    def compared(subject: Subject) -> dict[str, str]:
        table = sure_pairs(subject)
        own = list(table.kinds) if insisted >= table.kinds.keys() else identifying_columns(table, insisted)
        earned = {name: table.kinds[name] for name in own} | describing_columns(table, own)
        if name_suffices(table, earned):
            earned = {name: kind for name, kind in earned.items() if name in insisted or kind in _DECISIVE}
        named = {name: kinds[name] for name in subject.columns}
        if subject.sort == THING:  # Towns or labels, if they name the rows, are texts.
            named = dict.fromkeys(named, "text")
        return {name: (earned | named)[name] for name in kinds if name in earned or name in named}

    ranked = Candidates(sample, profiles, kinds, said.typed).ranked()
    contacts = [
        name for name, kind in kinds.items() if kind in CONTACTS and is_plain_to_see(profiles[name], kind)
    ]
    subject = nameless = _nameless(profiles, kinds, contacts)
    if ranked and (not contacts or _outweighs(ranked[0], sure_pairs(nameless))):
        subject = ranked[0]
    named = subject is not nameless
    chosen = compared(subject)
    if named and subject.sort != PERSON and sides is None and "address" not in chosen.values():
        # Many bodies share a town, so without a street it only describes them.
        areas = [name for name, kind in chosen.items() if kind in AREAS and name not in said.typed]
        areas.sort(key=lambda name: -profiles[name].distinct)
        chosen = {n: kind for n, kind in chosen.items() if n not in areas[1:] or n in said.wanted}
        chosen |= dict.fromkeys(chosen.keys() & areas, "area")
    left_out = {
        name: CONSTANT if profiles[name].distinct == 1 else kind
        for name, kind in kinds.items()
        if name not in chosen
    }
    warnings = rejected_name(ranked)
    if named and sides is None and not said.wanted:
        if rival := rival_of(ranked, sure_pairs(subject)):
            warnings += other_subject(subject, rival, [n for n in compared(rival) if n in sample.columns])
        warnings += parted_names(sure_pairs(subject), [name for name in chosen if name in sample.columns])
    if not named:
        return ChosenColumns(
            PERSON if subject.sort == PERSON else None, None, chosen, left_out, tuple(warnings)
        )
    head = max(subject.columns, key=lambda name: profiles[name].distinct)
    sort = ORGANISATION if subject.sort == THING and not set(chosen).isdisjoint(contacts) else subject.sort
    stand_in = _stand_in(sample, subject, [profiles[n] for n in kinds if kinds[n] == ORGANISATION])
    return ChosenColumns(sort, head, chosen, left_out, tuple(warnings), stand_in)


def _outweighs(subject: Subject, by_contact: SurePairs) -> bool:
    """Say whether a table's best name is a name at all, and not a note that changes at one contact."""
    name = subject.columns[0]
    doubtful = subject.sort == THING and subject.merit == subject.by_values
    if doubtful and by_contact.profiles[name].look("prose", "other") > 0.5 and by_contact.kappa(name) < FAINT:
        return by_contact.short
    return subject.plausible and subject.merit > NAMELESS


def _stand_in(sample: pl.DataFrame, subject: Subject, columns: list[Profile]) -> str | None:
    """In a list of people, return the column of firms that is filled in most rows that name no person."""
    firms = [
        column.header
        for column in columns
        if not (column.is_label or SECONDARY in roles(column.header))
        and (is_one_hint(column.header) or column.look(ORGANISATION) > 0.5)
    ]
    if subject.sort != PERSON or not firms:
        return None
    filled = sample.select((sample[name].fill_null("") != "") for name in (*subject.columns, *firms))
    unnamed = filled.filter(~pl.any_horizontal(filled[name] for name in subject.columns))
    fullest = max(firms, key=lambda name: unnamed[name].sum())
    return fullest if 2 * unnamed[fullest].sum() > len(unnamed) else None


def _nameless(profiles: Mapping[str, Profile], kinds: Mapping[str, str], contacts: list[str]) -> Subject:
    """Return the column that stands in for a name: the most varied contact, or else of all columns."""
    telling = [name for name, kind in kinds.items() if KINDS[kind].field or kind == "identifier"]
    column = max(contacts or telling or kinds, key=lambda name: profiles[name].distinct)
    return Subject(
        PERSON if any(kind == "birth date" in hints(n) for n, kind in kinds.items()) else ORGANISATION,
        (column,),
        0.0,
        0.0,
        True,
    )
