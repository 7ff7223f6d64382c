"""Warn of the other ways to read a table, each with the option that takes it."""

import shlex
from collections.abc import Mapping, Sequence

from strclust.fields.inference.profile import SHORT_LIST, Profile
from strclust.fields.inference.subject import AREAS, PERSON, THING, Subject
from strclust.fields.inference.sure_pairs import ENOUGH, FAINT, SurePairs

CLOSE = 3.0  # a rival whose values come within these log odds of the subject's is worth a warning
RECURS = 0.8  # a party recurs if it has fewer names than this share of its rows


def rival_of(ranked: Sequence[Subject], profiles: Mapping[str, Profile]) -> Subject | None:
    """Return another party that recurs in the list, and that the values make about as likely a subject."""
    for rival in ranked[1:]:
        column = max((profiles[name] for name in rival.columns), key=lambda column: column.distinct)
        recurs = column.filled >= SHORT_LIST and 1 < column.distinct < RECURS * column.filled
        named = rival.sort != THING and rival.plausible
        if named and recurs and rival.by_values > ranked[0].by_values - CLOSE:
            return rival
    return None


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
    """Say if a body's rows are all kept apart by their streets, which may be branches or sites of work."""
    street = table.street
    if table.subject.sort == PERSON or not table.recurring or street is None or street not in compared:
        return []
    kappa, pairs, _ = table.on_equal_names(street)
    if pairs < ENOUGH or kappa >= FAINT:
        return []
    option = _option([name for name in compared if table.kinds.get(name) not in ("address", *AREAS)])
    return [
        f'Rows that share {_quoted(table.subject)} differ in "{street}", so they were taken for '
        f"branches. To join them: {option}"
    ]


def _option(columns: Sequence[str]) -> str:
    return f"--columns {shlex.quote(','.join(columns))}"


def _quoted(subject: Subject) -> str:
    return " and ".join(f'"{name}"' for name in subject.columns)
