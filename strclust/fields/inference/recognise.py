"""Decide what each column holds, from its values, its header and its neighbours."""

import re
from collections.abc import Mapping, Sequence

from strclust.errors import StrclustError, suggest
from strclust.fields.inference.headers import header_words, hints
from strclust.fields.inference.kinds import COMBINED, DATE, KINDS, REGION
from strclust.fields.inference.neighbouring import VAGUE, Reading, read_together
from strclust.fields.inference.profile import Profile

# What a column may be taken for that is not compared.
EMPTY, CONSTANT, FLAG, ROW_ID, TIMESTAMP, BOOKKEEPING, IGNORED = (
    "empty", "constant", "flag", "row id", "timestamp", "bookkeeping", "ignored"
)  # fmt: skip
_LABELS = ("category", "number", "sex", "date", "year")  # kinds that say nothing when all rows agree
_YES_OR_NO = r"y(es)?|no?n?|true|false|x|s[ií]m?|n[aã]o|oui|ja|nein|vrai|faux|wahr|falsch|[01]"
_SERIAL = r"\D{0,8}([0-9]{1,18})"
_UUID = r"\{?[\da-f]{8}-?([\da-f]{4}-?){3}[\da-f]{12}\}?"
_SPELLINGS = {"organization": "organisation", "company": "organisation", "email": "mail", "full name": "name"}


def kind_named(name: str) -> str:
    """Return the kind that a user means by `name`.

    >>> kind_named("Family_Name"), kind_named("zip")
    ('family name', 'postcode')
    """
    spelt = " ".join(header_words(name))
    spelt = _SPELLINGS.get(spelt, spelt)
    for kind in (spelt, *hints(name)[:1], f"{spelt} name"):
        if kind in KINDS:
            return kind
    raise StrclustError(f'There is no kind of column "{name}". {suggest(name, sorted(KINDS))}')


def _is_row_id(column: Profile, hinted: Sequence[str]) -> bool:
    if column.distinct < column.filled or column.containing(r"\d") < 0.9:
        return False
    serials = [int(found[1]) for value in column.values if (found := re.fullmatch(_SERIAL, value))]
    if len(serials) == len(column.values) > 1 and max(serials) - min(serials) < 2 * column.rows:
        return hinted[:1] in ([ROW_ID], ["identifier"]) or (
            len(serials) > 2 and hinted[:1] in ([], ["name"], ["organisation"])
        )
    words = header_words(column.header)
    labelled = hinted[:1] == [ROW_ID] or (hinted[:1] == ["identifier"] and "id" in words and len(words) < 3)
    return (labelled or column.matching(_UUID) >= 0.9) and not column.recurs


def _evident(column: Profile) -> str:
    return next(name for name, kind in KINDS.items() if kind.evident(column))


def _alone(column: Profile) -> tuple[str, bool]:
    """Return a column's kind, and whether its header vouches for it."""
    if not column.filled:
        return EMPTY, True
    hinted = hints(column.header)
    if _is_row_id(column, hinted):
        return ROW_ID, True
    if column.matching(DATE) >= 0.7 and column.containing(r"[ T](?!00:00|12:00:00)\d\d?:\d\d") >= 0.5:
        return TIMESTAMP, True
    if column.matching(_YES_OR_NO) >= 0.98 and hinted[:1] not in (["sex"], ["middle name"]):
        return FLAG, True
    for kind in ("name affix", COMBINED):  # Headers mislead about these: "Title", "Address".
        if KINDS[kind].evident(column):
            return kind, True
    for kind in hinted:
        if kind in (BOOKKEEPING, REGION) and (kind == hinted[0] or hinted[0] == "date"):
            return kind, True
        if kind in KINDS and KINDS[kind].plausible(column) and not (kind == "date" and BOOKKEEPING in hinted):
            return kind, True
    kind = _evident(column)
    if "name" in hinted and kind in (*VAGUE, "place"):
        return "organisation", False
    return kind, False


def recognise(columns: Sequence[Profile], given: Mapping[str, str], insist: bool = False) -> dict[str, str]:
    """Return each column's kind. `given` holds those that the user named; to `insist` is to compare all."""
    found = [(given[column.header], True) if column.header in given else _alone(column) for column in columns]
    loose = {index for index, (_, vouched) in enumerate(found) if not vouched}
    kinds = {}
    for column, kind in zip(
        columns, read_together(Reading(columns, [kind for kind, _ in found], loose)), strict=True
    ):
        if column.distinct == 1 and column.filled > 2 and kind in _LABELS:
            kind = CONSTANT
        if kind not in KINDS and column.filled and (insist or len(columns) == 1):
            kind = _evident(column)
        kinds[column.header] = given.get(column.header, kind)
    return kinds
