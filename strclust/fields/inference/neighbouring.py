"""Read doubtful columns by those beside them: the town after a street, the surname after a given name."""

from collections.abc import Sequence
from dataclasses import dataclass

from strclust.fields.inference.headers import hints
from strclust.fields.inference.kinds import (
    COMBINED,
    DEGREES,
    KINDS,
    REGION,
    family_share,
    given_share,
    is_name_sized,
)
from strclust.fields.inference.profile import Profile

VAGUE = ("category", "text")
_NAMES = ("given name", "family name", "name")
_NUMBERED_STREET = r"\d+\w? +\D{2}.*"


@dataclass
class Reading:
    """The kinds of a table's columns, while they are being settled."""

    columns: Sequence[Profile]
    kinds: list[str]
    loose: set[int]  # the columns that no header vouches for

    def doubtful(self, *kinds: str) -> list[int]:
        return [index for index in sorted(self.loose) if self.kinds[index] in kinds]

    def kind_at(self, index: int) -> str | None:
        return self.kinds[index] if 0 <= index < len(self.kinds) else None

    def has(self, *kinds: str) -> bool:
        return any(kind in self.kinds for kind in kinds)

    def settle(self, index: int, *kinds: str) -> None:
        self.kinds[index : index + len(kinds)] = kinds
        self.loose -= set(range(index, index + len(kinds)))


def _date_parts(table: Reading) -> None:
    for kind, most in (("month", 12), ("day", 31)):
        for index in table.doubtful("number") if table.has("year") else ():
            near = abs(index - table.kinds.index("year")) <= 2
            if near and not table.has(kind) and table.columns[index].within(1, most) >= 0.9:
                table.settle(index, kind)


def _coordinates(table: Reading) -> None:
    for index in table.doubtful("number"):
        pair = table.columns[index : index + 2]
        if index in table.loose and len(pair) == 2 and all(c.matching(DEGREES) >= 0.9 for c in pair):
            beyond_the_poles = pair[0].matching(r"-?(9\d|1\d\d)\D.*") > 0
            table.settle(index, *("latitude", "longitude")[:: -1 if beyond_the_poles else 1])


def _house_number(table: Reading) -> None:
    for index in table.doubtful("number", "postcode"):
        following = table.kind_at(index + 1)
        if following is None or table.has("house number") or not table.columns[index].integers:
            continue
        unclaimed = index + 1 in table.doubtful(*VAGUE, "family name") and not table.has("address")
        guessed = unclaimed and table.kinds[index] == "number" and table.has("name", "given name")
        street = table.columns[index + 1]
        if (following == "address" or guessed) and street.matching(
            _NUMBERED_STREET
        ) < 0.5 < street.distinct / 12:
            table.settle(index, "house number", "address")


def _town(table: Reading) -> None:
    for index in table.doubtful(*VAGUE, *_NAMES):
        column, kind = table.columns[index], table.kinds[index]
        if not KINDS["place"].plausible(column) or (kind in _NAMES and table.kinds.index(kind) == index):
            continue
        before, after = table.kind_at(index - 1), table.kind_at(index + 1)
        follows = before in ("address", COMBINED, "postcode") and table.kind_at(index + 2) != "postcode"
        if column.matching(r"\w{2,3}") >= 0.8 and before in ("place", "postcode"):
            table.settle(index, REGION)
        elif (
            (follows or after == "postcode")
            and not table.has("place")
            and column.mean_words < 2.5
            and given_share(column) < 0.35
        ):
            table.settle(index, "place")


def _other_half_of_name(table: Reading) -> None:
    for have, lack in (("given name", "family name"), ("family name", "given name")):
        if not table.has(have) or table.has(lack):
            continue
        at = table.kinds.index(have)
        named = [
            i for i, column in enumerate(table.columns) if i != at and hints(column.header)[:1] == ["name"]
        ]
        near = [i for i in (at + 1, at - 1, at + 2) if i in table.loose and table.kinds[i] != "place"]
        for index in named + near:
            column = table.columns[index]
            short = column.mean_words < (3.2 if index in named else 1.6)
            spelt_out = column.mean(lambda words: len("".join(words))) > 2
            if (
                KINDS[lack].plausible(column)
                and short
                and spelt_out
                and column.mentioning(table.columns[at].vocabulary) <= 0.6
            ):
                table.settle(index, lack)
                break


def _stray_names(table: Reading) -> None:
    if table.has("given name") and table.has("family name"):
        last = max(table.kinds.index("given name"), table.kinds.index("family name"))
        for index in table.doubtful(*VAGUE):
            column = table.columns[index]
            if index <= last + 1 and column.matching(r"[^\W\d]\.?") >= 0.9 and column.distinct > 6:
                table.settle(index, "middle name")
    elif not table.has("name"):  # A lone word is more often a brand or a town than half a name.
        for index in table.doubtful("family name"):
            if family_share(table.columns[index]) < 0.3:
                table.settle(index, "text")


def _unfamiliar_names(table: Reading) -> None:
    """Without a known name among them, two or three words are a person beside a sex or a birth date."""
    if not table.has(*_NAMES) and table.has("sex", "birth date"):
        for index in table.doubtful("text", "organisation")[:1]:
            if is_name_sized(table.columns[index]):
                table.settle(index, "name")
    elif table.has("web address") and not table.has("sex", "birth date", "organisation"):
        for index, column in enumerate(table.columns):
            if table.kinds[index] == "name" and given_share(column) + family_share(column) < 0.1:
                table.kinds[index] = "organisation"


def _other_people(table: Reading) -> None:
    """Beside a person's name, another full name is someone else's, unless it repeats the first."""
    fullest = max((column.filled for column in table.columns), default=0)
    parts = [index for index, kind in enumerate(table.kinds) if kind in _NAMES]
    parts.sort(key=lambda i: (table.kinds[i] == "name", 2 * table.columns[i].filled < fullest))
    for place, index in enumerate(parts):
        whole = place > 1 or table.kinds[parts[0]] == "name"
        if place and whole and table.kinds[index] == "name":
            known = set().union(*(table.columns[earlier].vocabulary for earlier in parts[:place]))
            own = [word in known for words in table.columns[index].words for word in words]
            table.kinds[index] = "name" if sum(own) >= 0.75 * len(own) else "text"


def _bare_words(table: Reading) -> None:
    """Towns or surnames that are all a list names are the things to be matched."""
    for kind in ("place", "family name", "given name"):
        others = {*table.kinds} & {*KINDS} - {kind, "category", "number"}
        if table.kinds.count(kind) == 1 and not others:
            table.kinds[table.kinds.index(kind)] = "text"


def _region(table: Reading) -> None:
    """A state or a country only repeats a finer address, but says something where there is none."""
    if not table.has("address", COMBINED, "place", "postcode"):
        taken = "state or country" if len(table.kinds) > 1 else "text"
        table.kinds = [taken if kind == REGION else kind for kind in table.kinds]


def read_together(table: Reading) -> list[str]:
    """Return the kinds, once each column has been seen beside the others."""
    for step in (
        _date_parts, _coordinates, _house_number, _town, _other_half_of_name, _stray_names, _unfamiliar_names,
        _other_people, _bare_words, _region,
    ):  # fmt: skip
        step(table)
    return table.kinds
