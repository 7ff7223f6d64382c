"""Warn of the other ways to read a table, each with the option that takes it."""

import shlex
from collections.abc import Sequence

import numpy as np

from strclust.fields.inference.profile import PROFILED, SHORT_LIST
from strclust.fields.inference.subject import AREAS, PERSON, RECURS, THING, Subject
from strclust.fields.inference.sure_pairs import ENOUGH, FAINT, NEARLY_ALWAYS, STEADY, SurePairs

CLOSE = 3.0  # a rival whose values come within these log odds of the subject's is worth a warning


def rival_of(ranked: Sequence[Subject], table: SurePairs) -> Subject | None:
    """Return another party that recurs in the list, and that the values make about as likely a subject."""
    for rival in ranked[1:]:
        column = max((table.profiles[name] for name in rival.columns), key=lambda column: column.distinct)
        recurs = column.filled >= SHORT_LIST and 1 < column.distinct < RECURS * column.filled
        named = rival.sort != THING and rival.plausible
        close = named and recurs and rival.by_values > ranked[0].by_values - CLOSE
        if close and not _is_alias(table, column.header):
            return rival
    return None


def _is_alias(table: SurePairs, name: str) -> bool:
    """Say whether a column would group the rows as the subject does, as a trading name would."""
    _, alike = table.sharing(name, every=True)
    return len(alike) > 0 and min(table.on_equal_names(name).kappa, np.mean(alike >= NEARLY_ALWAYS)) >= STEADY


def other_subject(subject: Subject, rival: Subject, compared: Sequence[str]) -> list[str]:
    """Name a rival, and the columns that would be `compared` for it."""
    option = _option([name for name in compared if name not in subject.columns])
    return [
        f"A row could be about {_quoted(rival)} as well as {_quoted(subject)}. "
        f"To match that instead: {option}"
    ]


def rejected_name(ranked: Sequence[Subject]) -> list[str]:
    if not ranked or ranked[0].plausible or ranked[0].sort == THING:
        return []
    return [
        f"Rows that share {_quoted(ranked[0])} differ in all their contacts, so it was not taken to name "
        "them. If it does, give its kind with --kind."
    ]


def parted_names(table: SurePairs, compared: Sequence[str]) -> list[str]:
    """Say if many rows of one name are kept apart by their places, which may be branches or sites of work."""
    places = [name for name in compared if table.kinds.get(name) in ("address", *AREAS)]
    if table.subject.sort == PERSON or not places:
        return []
    place = table.street if table.street in places else places[0]
    kappa, pairs, _ = table.on_equal_names(place)
    if pairs < max(ENOUGH, min(len(table.sample), PROFILED) / 20) or kappa >= FAINT:
        return []
    option = _option([name for name in compared if name not in places])
    return [
        f'Rows that share {_quoted(table.subject)} differ in "{place}", so they were taken for branches. '
        f"To join them: {option}"
    ]


def _option(columns: Sequence[str]) -> str:
    return f"--columns {shlex.quote(','.join(columns))}"


def _quoted(subject: Subject) -> str:
    return " and ".join(f'"{name}"' for name in subject.columns)
