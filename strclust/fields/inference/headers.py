"""What a header hints that its column holds."""

import re
from functools import cache
from itertools import combinations

from strclust.fields.tokens.wordlists import word_lists
from strclust.folding import fold

SHORTEST_INSIDE = 5  # letters that a hint needs before it counts inside a longer word
LONGEST_HEADER = 40  # letters that are searched for one
# These say whose or what sort a value is, so they yield to a hint of the value itself: "Customer phone".
_OWNERS = ("name", "organisation", "text", "row id", "identifier", "date", "birth date", "address")


@cache
def _phrases() -> dict[str, str]:
    return {
        entry[0].replace("_", ""): kind.removeprefix("official ")
        for kind, entries in word_lists("headers").items()
        for entry in entries
    }


def header_words(header: str) -> list[str]:
    """Return a header's words, folded.

    >>> header_words("BillingZIP_Code2")
    ['billing', 'zip', 'code']
    """
    return re.findall(r"[^\W\d]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)))


def hints(header: str) -> list[str]:
    """Return the kinds that a header hints at, the likeliest first.

    >>> hints("Customer e-mail address")[0], hints("Fecha de nacimiento")[0]
    ('mail', 'birth date')
    """
    words, ranks = header_words(header), dict[str, tuple[int, int, int]]()
    for start in range(len(words)):
        for stop in range(start + 1, min(start + 4, len(words)) + 1):
            phrase = "".join(words[start:stop])
            # A short word such as "day" or "line" hints only where it is most of the header.
            if (kind := _phrases().get(phrase)) and (
                len(words) <= 2 * (stop - start) or len(phrase) > 4 or len(words) < 4
            ):
                yields = _OWNERS.index(kind) if kind in _OWNERS else len(_OWNERS)
                ranks[kind] = max(ranks.get(kind, (0, 0, 0)), (stop - start, yields, stop))
    if "family name" in ranks and "given name" in ranks:
        return ["name", *sorted(ranks)]
    if not ranks:
        joined = "".join(words)
        for start, stop in combinations(range(min(len(joined), LONGEST_HEADER) + 1), 2):
            if stop - start >= SHORTEST_INSIDE and (kind := _phrases().get(joined[start:stop])):
                ranks[kind] = max(ranks.get(kind, (0, 0, 0)), (stop - start, 0, 0))
    return sorted(ranks, key=ranks.__getitem__, reverse=True)
