"""Decide what each column holds, from its values, its header and its neighbours."""

import re
from collections.abc import Mapping, Sequence

from strclust.errors import StrclustError, suggest
from strclust.fields.inference.headers import (
    SECONDARY,
    SUBJECT,
    header_words,
    hints,
    is_one_hint,
    roles,
    says_name,
)
from strclust.fields.inference.kinds import COMBINED, HALVES, KINDS, PEOPLE, REGION, look_of_people
from strclust.fields.inference.neighbouring import TableKinds, read_together
from strclust.fields.inference.profile import FEW_NAMES, SHORT_LIST, Profile
from strclust.fields.kinds.address.postcodes import is_postcode
from strclust.fields.kinds.person.signs import is_personal
from strclust.fields.kinds.phones import is_phone

# What a column may be taken for that is not compared.
EMPTY, CONSTANT, FLAG, ROW_ID, TIMESTAMP, BOOKKEEPING, IGNORED = (
    "empty", "constant", "flag", "row id", "timestamp", "bookkeeping", "ignored"
)  # fmt: skip
SURE, UNLIKELY = 0.8, 0.02  # of the classifier's probabilities
# The odds that a column headed as names holds people's: where it has many values, and where it has few.
PEOPLE_FIRST = (3.0, 12.0)
WHOLE_NAME, LONGEST_NAME = 1.8, 6  # words of a person's name, on average
# Where a hint is only part of a header, the values must have some look of one of these.
_AKIN = {
    "organisation": ("organisation", "title", "label", "place", *PEOPLE),
    "address": ("address", "place", "postcode", "organisation"),
    "place": ("place", "region", "address", "family name"),
}
_LABELS = ("category", "number", "sex", "date", "year")  # kinds that say nothing when all rows agree
_YES_OR_NO = r"y(es)?|no?n?|true|false|x|s[ií]m?|n[aã]o|oui|ja|nein|vrai|faux|wahr|falsch|[01]"
_YEAR = r"\b(1[89]\d|20[0-4])\d\b"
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


def _is_borne_out(column: Profile, kind: str) -> bool:
    """Say whether a column that has no header to vouch for it has the values of this kind."""
    if kind == "postcode":
        return column.passing(is_postcode) >= 0.85 and not (column.is_label or column.alone)
    if kind == "phone":
        return column.passing(is_phone) >= 0.7
    if kind == "identifier":
        fraction = column.matching(r"-?\d+[.,]\d+") >= 0.7
        return column.containing(r"\d") >= 0.6 and column.mean_words < 6 and not (column.is_label or fraction)
    if kind == "address":
        # Events have years, and a text that is all a list holds is safer compared as one.
        if column.containing(_YEAR) >= 0.6 or (column.alone and column.look(kind) < SURE):
            return False
        return KINDS[kind].plausible(column) and (column.containing(r"\d") >= 0.3 or column.look(kind) > SURE)
    return KINDS[kind].plausible(column) and not (column.is_label and kind in ("given name", "family name"))


def _evident(column: Profile) -> str:
    """Return the kind that the values alone show."""
    if patterned := next((name for name, kind in KINDS.items() if kind.evident(column)), None):
        return patterned
    for found in sorted(column.looks, key=column.looks.__getitem__, reverse=True):
        if found not in KINDS and KINDS["text"].plausible(column):
            break
        if found == "identifier" and column.look("phone") > 0.2 and _is_borne_out(column, "phone"):
            return "phone"  # The safer reading, since strangers may share one.
        if found in KINDS and column.looks[found] > UNLIKELY and _is_borne_out(column, found):
            return found
    return next((kind for kind in ("number", "category") if KINDS[kind].plausible(column)), "text")


def _named(column: Profile) -> tuple[str, bool]:
    """Return the kind of a wordy column whose header says that it holds names, and whether that is sure."""
    people, others = look_of_people(column), column.look("organisation", "title", "place", "region")
    if PEOPLE_FIRST[column.distinct < FEW_NAMES] * people > others and column.mean_words < LONGEST_NAME:
        whole = column.mean_words > WHOLE_NAME and 2 * column.look("name") > column.look(*HALVES)
        kind = "name" if whole else max(PEOPLE, key=column.look)
        if kind != "name" and column.alone and column.passing(is_personal) > SURE:
            kind = "name"  # A whole Korean name is one short word.
        if kind == "name" or not column.is_label or is_one_hint(column.header):
            return kind, kind == "name"
    if SECONDARY in roles(column.header) or not (is_one_hint(column.header) or roles(column.header)):
        return _evident(column), False
    titles = SURE if SUBJECT in roles(column.header) else column.look("organisation")
    return "text" if column.look("title") > titles else "organisation", False


def _is_so(column: Profile, kind: str) -> bool:
    """Say whether a header's word for a region or for bookkeeping is meant, unlike in "Registered name"."""
    if is_one_hint(column.header) or column.is_label or not KINDS["text"].plausible(column):
        return True
    if kind == REGION:
        return column.look("region", "place", "label") > UNLIKELY
    return not says_name(column.header) and "address" not in hints(column.header)


def _is_akin(column: Profile, kind: str) -> bool:
    """Say whether the values bear out a hint that is only part of a header, as in "First payment"."""
    if kind in PEOPLE:
        return column.filled < SHORT_LIST or column.look(*PEOPLE, "place") > 0.4
    return kind not in _AKIN or column.look(*_AKIN[kind]) > UNLIKELY


def _alone(column: Profile) -> tuple[str, bool]:
    """Return a column's kind, and whether its header vouches for it."""
    if not column.filled:
        return EMPTY, True
    hinted = hints(column.header)
    if _is_row_id(column, hinted):
        return ROW_ID, True
    timed = column.containing(r"[ T](?!00:00|12:00:00)\d\d?:\d\d") >= 0.5
    if timed and hinted[:1] != ["birth date"] and KINDS["date"].evident(column):
        return TIMESTAMP, True
    if column.matching(_YES_OR_NO) >= 0.98 and hinted[:1] not in (["sex"], ["middle name"]):
        return FLAG, True
    for kind in ("name affix", COMBINED, "mail"):  # Headers mislead about these: "Title", "Address".
        if KINDS[kind].evident(column):
            return kind, True
    for kind in hinted:
        if (
            kind in (BOOKKEEPING, REGION)
            and (kind == hinted[0] or hinted[0] == "date")
            and _is_so(column, kind)
        ):
            return kind, True
        if kind in KINDS and KINDS[kind].plausible(column) and not (kind == "date" and BOOKKEEPING in hinted):
            if kind == "name":
                return _named(column)
            if kind == "text" and not is_one_hint(column.header) and column.look("name") > SURE:
                break  # "Project leader"
            if kind == "organisation" and column.look("title") > SURE:
                return "text", True
            if is_one_hint(column.header) or _is_akin(column, kind):
                return kind, True
    return _evident(column), False


def recognise(columns: Sequence[Profile], given: Mapping[str, str], insist: bool = False) -> dict[str, str]:
    """Return each column's kind. `given` holds those that the user named; to `insist` is to compare all."""
    found = [(given[column.header], True) if column.header in given else _alone(column) for column in columns]
    loose = {index for index, (_, vouched) in enumerate(found) if not vouched}
    kinds = {}
    for column, kind in zip(
        columns, read_together(TableKinds(columns, [kind for kind, _ in found], loose)), strict=True
    ):
        if column.is_constant and kind in _LABELS:
            kind = CONSTANT
        if kind not in KINDS and column.filled and (insist or len(columns) == 1):
            kind = _evident(column)
        kinds[column.header] = given.get(column.header, kind)
    return kinds
