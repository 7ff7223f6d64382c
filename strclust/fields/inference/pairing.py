"""Pair up the columns of two tables that may be named, ordered and split differently."""

from collections import Counter
from collections.abc import Mapping, Set
from functools import lru_cache
from math import fsum, sqrt

from strclust.fields.inference.combined import leading_name
from strclust.fields.inference.headers import header_words, hints
from strclust.fields.inference.kinds import COMBINED, KINDS, PEOPLE
from strclust.fields.inference.profile import Profile

UNPAIRED = "no counterpart"
SAME_HEADER, SAME_KIND = 0.3, 0.15  # what each adds to the similarity of two columns' values
LEAST_SIMILARITY = 0.3
SURE_SIMILARITY = 0.7  # from which a column is paired outside the field that its kind would join
# Kinds that a column of names may be mistaken for, from the safest reading.
_WORDY = ("organisation", "text", "name", "place", "category")


def _spectrum(column: Profile) -> dict[str, float]:
    counts = Counter(word for words in column.words for word in words)
    return {word: sqrt(count / counts.total()) for word, count in counts.items()}


def _contents(
    profiles: Mapping[str, Profile], kinds: Mapping[str, str]
) -> dict[str, tuple[str, dict[str, float]]]:
    """Return each compared column's kind and words. A firm's name and address go by the name."""
    contents = {}
    for name, kind in kinds.items():
        if kind == COMBINED and (leading := leading_name(profiles[name]))[0] == "organisation":
            contents[name] = leading[0], _spectrum(leading[1])
        elif kind in KINDS:
            contents[name] = kind, _spectrum(profiles[name])
    return contents


@lru_cache(maxsize=1 << 14)  # Each header meets every one of the other table.
def _heading(header: str) -> tuple[list[str], list[str]]:
    return header_words(header), hints(header)


def _headed_alike(a: str, b: str) -> bool:
    (a_words, a_hints), (b_words, b_hints), titles = _heading(a), _heading(b), [["name"], ["text"]]
    return a_words == b_words or (a_hints[:1] in titles and b_hints[:1] in titles and a_hints != b_hints)


def pair_columns(
    left: Mapping[str, Profile],
    right: Mapping[str, Profile],
    left_kinds: dict[str, str],
    right_kinds: dict[str, str],
    typed: Set[str] = frozenset(),
) -> dict[str, str]:
    """Return the right column that continues each left one, and make the kinds of both sides agree.

    Parts of a name or an address need no partner, since their field unites them. A column whose kind
    the user has `typed` keeps it.
    """
    lefts, rights = _contents(left, left_kinds), _contents(right, right_kinds)
    offers, sole = [], len(lefts) == len(rights) == 1
    kind_counts = Counter(kind for kind, _ in (*lefts.values(), *rights.values()))
    for a, (kind, a_words) in lefts.items():
        for b, (b_kind, b_words) in rights.items():
            same_kind = kind == b_kind
            similarity = fsum(a_words[word] * b_words[word] for word in a_words.keys() & b_words.keys())
            similarity += SAME_HEADER * _headed_alike(a, b) + SAME_KIND * same_kind
            only_two = same_kind and kind_counts[kind] == 2 and kind not in ("category", "number", "date")
            if similarity >= LEAST_SIMILARITY or sole or only_two:
                offers.append((similarity, a, b))
    partners: dict[str, str] = {}
    for similarity, a, b in sorted(offers, reverse=True):
        if a in partners or b in partners.values():
            continue
        kinds = left_kinds[a], right_kinds[b]
        firms = {lefts[a][0], rights[b][0]} <= {"organisation", "text"}
        if COMBINED in kinds and typed.isdisjoint((a, b)) and (firms or _headed_alike(a, b)):
            left_kinds[a] = right_kinds[b] = COMBINED
        elif kinds[0] != kinds[1]:
            if KINDS[kinds[0]].field is not None and KINDS[kinds[0]].field == KINDS[kinds[1]].field:
                continue
            united = _has_field(right_kinds, kinds[0], b), _has_field(left_kinds, kinds[1], a)
            if a == b and {*kinds} <= {*_WORDY}:  # Names that both tables have elsewhere are another party's.
                united = (
                    _has_field(_unshared(right_kinds, left), kinds[0]),
                    _has_field(_unshared(left_kinds, right), kinds[1]),
                )
            said = [kind for kind, name in zip(kinds, (a, b), strict=True) if name in typed]
            if len(said) == 2 or all(united) or (any(united) and (said or similarity < SURE_SIMILARITY)):
                continue
            order = _WORDY if all(kind in _WORDY for kind in kinds) else list(KINDS)
            personal = "name" in kinds and left[a].look(*PEOPLE) + right[b].look(*PEOPLE) > 1
            left_kinds[a] = right_kinds[b] = min(said or (["name"] if personal else kinds), key=order.index)
        partners[a] = b
    for kinds_here, kinds_there, paired in (
        (left_kinds, right_kinds, partners),
        (right_kinds, left_kinds, partners.values()),
    ):
        for name, kind in kinds_here.items():
            if kind in KINDS and name not in paired and not _has_field(kinds_there, kind):
                kinds_here[name] = UNPAIRED
    return partners


def _unshared(kinds: Mapping[str, str], others: Mapping[str, Profile]) -> dict[str, str]:
    return {name: kind for name, kind in kinds.items() if name not in others}


def _has_field(kinds: Mapping[str, str], kind: str, but: str | None = None) -> bool:
    """Say whether some column, other than `but`, feeds the shared field of this kind."""
    fields = (
        {"birth date", "date"}
        if KINDS[kind].field in ("birth date", "date")
        else {KINDS[kind].field} - {None}
    )
    if COMBINED in kinds.values() and KINDS[kind].field == "name":
        return True
    return any(
        other in KINDS and KINDS[other].field in fields for name, other in kinds.items() if name != but
    )
