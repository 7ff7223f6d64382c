"""Decide what each column holds, from its values, its header and its neighbours."""

import re
from collections.abc import Mapping, Sequence

from strclust.errors import StrclustError, suggest
from strclust.fields.headers import header_words, hints
from strclust.fields.kinds import DATE, DEGREES, KINDS, family_share, given_share
from strclust.fields.profile import Profile

# What a column may be taken for that is not compared.
EMPTY, CONSTANT, ROW_ID, TIMESTAMP, BOOKKEEPING, REGION, IGNORED = UNCOMPARED = (
    "empty", "constant", "row id", "timestamp", "bookkeeping", "region", "ignored"
)  # fmt: skip
_VAGUE = ("category", "text")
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
    if hinted[:1] == [ROW_ID] or (
        hinted[:1] == ["identifier"]
        and "id" in header_words(column.header)
        and len(header_words(column.header)) < 3
    ):
        return True
    if column.matching(r"\{?[\da-f]{8}-?([\da-f]{4}-?){3}[\da-f]{12}\}?") >= 0.9:
        return True
    serials = [
        int(found[1]) for value in column.values if (found := re.fullmatch(r"\D{0,8}([0-9]{1,18})", value))
    ]
    counted = len(serials) == len(column.values) > 2 and max(serials) - min(serials) < 2 * column.rows
    return counted and hinted[:1] in ([], ["identifier"], ["name"], ["organisation"])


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
    if KINDS["name affix"].evident(column):
        return "name affix", True
    for kind in hinted:
        if kind in (BOOKKEEPING, REGION) and (kind == hinted[0] or hinted[0] == "date"):
            return kind, True
        if kind in KINDS and KINDS[kind].plausible(column) and not (kind == "date" and BOOKKEEPING in hinted):
            return kind, True
    kind = _evident(column)
    if "name" in hinted and kind in (*_VAGUE, "place"):
        return "organisation", False
    return kind, False


def _complete_names(kinds: list[str], columns: Sequence[Profile], loose: set[int]) -> None:
    """Read a short wordy column beside one part of a name as the other part."""
    for have, lack in (("given name", "family name"), ("family name", "given name")):
        if have not in kinds or lack in kinds:
            continue
        at = kinds.index(have)
        named = [i for i, column in enumerate(columns) if i != at and hints(column.header)[:1] == ["name"]]
        near = [i for i in (at + 1, at - 1, at + 2) if i in loose and kinds[i] != "place"]
        for index in named + near:
            column = columns[index]
            if KINDS[lack].plausible(column) and column.mean_words < (2.3 if index in named else 1.6):
                repeats = column.mentioning({word for words in columns[at].words for word in words}) > 0.6
                if column.mean(lambda words: len("".join(words))) > 2 and not repeats:
                    kinds[index] = lack
                    break
    if "given name" in kinds and "family name" in kinds:
        last = max(kinds.index("given name"), kinds.index("family name"))
        for index in loose:
            initials = columns[index].matching(r"[^\W\d]\.?") >= 0.9 and columns[index].distinct > 6
            if index <= last + 1 and kinds[index] in _VAGUE and initials:
                kinds[index] = "middle name"
    elif "name" not in kinds:  # A lone word is more often a brand or a town than half a name.
        for index in loose:
            if kinds[index] == "family name" and family_share(columns[index]) < 0.3:
                kinds[index] = "text"
    # Beside a full name, a second one is someone else, unless it repeats the first.
    parts = [i for i, kind in enumerate(kinds) if kind in ("given name", "family name", "name")]
    parts.sort(
        key=lambda i: (kinds[i] == "name", -round(5 * columns[i].filled / max(c.filled for c in columns)))
    )
    for index in parts[1:]:
        others = [
            i for i in parts if i != index and (kinds[i] != "name" or parts.index(i) < parts.index(index))
        ]
        known = {word for i in others for words in columns[i].words for word in words}
        if (
            kinds[index] == "name"
            and columns[index].mean(
                lambda words, known=known: sum(w in known for w in words) / max(len(words), 1)
            )
            < 0.75
        ):
            kinds[index] = "text" if len(others) > 1 or kinds[others[0]] == "name" else kinds[index]


def _complete_numbers(kinds: list[str], columns: Sequence[Profile], loose: set[int]) -> None:
    """Read bare numbers by their neighbours: a month and a day, a house number, coordinates."""
    numbers = sorted(index for index in loose if kinds[index] in ("number", "postcode"))
    if "year" in kinds:
        near = [index for index in numbers if abs(index - kinds.index("year")) <= 2]
        for kind, most in (("month", 12), ("day", 31)):
            for index in near:
                if kind not in kinds and kinds[index] == "number" and columns[index].within(1, most) >= 0.9:
                    kinds[index] = kind
    for index in numbers:
        beside = columns[index + 1 : index + 2]
        if kinds[index] not in ("number", "postcode") or not beside:
            continue
        if min(column.matching(DEGREES) for column in (columns[index], *beside)) >= 0.9:
            swapped = columns[index].matching(r"-?(9\d|1\d\d)\D.*") > 0
            kinds[index : index + 2] = ("longitude", "latitude") if swapped else ("latitude", "longitude")
        elif (
            columns[index].integers
            and beside[0].matching(r"\d+\w? +\D{2}.*") < 0.5
            and "house number" not in kinds
        ):
            street = kinds[index + 1] == "address" or (
                index + 1 in loose
                and kinds[index + 1] in (*_VAGUE, "family name")
                and "address" not in kinds
                and kinds[index] == "number"
                and any(k in kinds for k in ("name", "given name"))
            )
            if street and beside[0].distinct > 6:
                kinds[index : index + 2] = "house number", "address"


def _complete_address(kinds: list[str], columns: Sequence[Profile], loose: set[int]) -> None:
    """Read a short wordy column beside a street or a postcode as the town."""
    for index in sorted(loose):
        column = columns[index]
        if kinds[index] not in (*_VAGUE, "family name", "name", "given name") or not KINDS["place"].plausible(
            column
        ):
            continue
        if kinds[index] not in _VAGUE and kinds.index(kinds[index]) == index:
            continue
        before, after = kinds[max(index - 1, 0)], kinds[min(index + 1, len(kinds) - 1)]
        if column.matching(r"\w{2,3}") >= 0.8 and before in ("place", "postcode"):
            kinds[index] = REGION
        elif "place" not in kinds and column.mean_words < 2.5 and given_share(column) < 0.35:
            if after == "postcode" or (
                before in ("address", "postcode") and kinds[index + 2 : index + 3] != ["postcode"]
            ):
                kinds[index] = "place"


def recognise(columns: Sequence[Profile], given: Mapping[str, str], insist: bool = False) -> dict[str, str]:
    """Return each column's kind. `given` holds those that the user named; to `insist` is to compare all."""
    found = [(given[column.header], True) if column.header in given else _alone(column) for column in columns]
    kinds, loose = [kind for kind, _ in found], {index for index, (_, sure) in enumerate(found) if not sure}
    guessed = list(kinds)
    for complete in (_complete_numbers, _complete_address, _complete_names):
        complete(kinds, columns, loose)
        loose = {index for index in loose if kinds[index] == guessed[index]}
    for index, column in enumerate(columns):
        if (
            column.distinct == 1
            and column.filled > 2
            and kinds[index] in ("category", "number", "sex", "date", "year")
        ):
            kinds[index] = CONSTANT if len(columns) > 1 else kinds[index]
        if kinds[index] not in KINDS and column.filled and (insist or len(columns) == 1):
            kinds[index] = _evident(column)
    return {
        column.header: given.get(column.header, kind) for column, kind in zip(columns, kinds, strict=True)
    }
