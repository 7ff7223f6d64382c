"""Read doubtful columns by those beside them: the town after a street, the surname after a given name."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from strclust.fields.inference.headers import hints
from strclust.fields.inference.kinds import COMBINED, DEGREES, HALVES, KINDS, PEOPLE, REGION
from strclust.fields.inference.profile import FEW_NAMES, SHORT_LIST, Profile
from strclust.fields.kinds.address.postcodes import is_postcode
from strclust.fields.kinds.person.signs import is_personal
from strclust.fields.kinds.phones import is_phone
from strclust.tables.numbers import read_numbers

POSSIBLE = 0.02  # the probability from which a neighbour may settle a kind
PLAINLY_HALF = 0.8  # the same from which half a name needs no neighbour
VAGUE = ("category", "text")
_NUMBERED_STREET = r"\d+\w? +\D{2}.*"


@dataclass
class TableKinds:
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


def _date_parts(table: TableKinds) -> None:
    """A month and a day stand beside a year, and in a long list run through nearly all their values."""
    years = [index for index, kind in enumerate(table.kinds) if kind == "year"]
    for kind, most in (("month", 12), ("day", 31)):
        for index in table.doubtful("number", "category"):
            column, near = table.columns[index], any(abs(index - year) <= 2 for year in years)
            spread = column.filled < SHORT_LIST or column.distinct >= 0.8 * min(most, column.filled / 2)
            if near and spread and not table.has(kind) and column.within(1, most) >= 0.9:
                table.settle(index, kind)


def _are_sums(columns: Sequence[Profile]) -> bool:
    """Say whether figures spread upwards from nothing, as sums and shares do. Places lie close together."""
    figures = np.array([np.nanquantile(read_numbers(column.cells), (0, 0.1, 0.9)) for column in columns])
    least, low, high = figures.T
    return bool(np.all((least >= 0) & (low < high / 3)))


def _coordinates(table: TableKinds) -> None:
    for index in table.doubtful("number"):
        pair = table.columns[index : index + 2]
        if index in table.loose and len(pair) == 2 and all(c.matching(DEGREES) >= 0.9 for c in pair):
            if _are_sums(pair):
                continue
            beyond_the_poles = pair[0].matching(r"-?(9\d|1\d\d)\D.*") > 0
            table.settle(index, *("latitude", "longitude")[:: -1 if beyond_the_poles else 1])


def _house_number(table: TableKinds) -> None:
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


def _postcode(table: TableKinds) -> None:
    for index in table.doubtful("number", "identifier"):
        column, beside = table.columns[index], (table.kind_at(index - 1), table.kind_at(index + 1))
        located = "place" in beside or "address" in (beside[0], table.kind_at(index - 2))
        if located and not table.has("postcode") and column.passing(is_postcode) >= 0.85:
            table.settle(index, "postcode")


def _could_be_town(column: Profile) -> bool:
    return column.mean_words < 2.5 and column.look("place", "region") > POSSIBLE


def _town(table: TableKinds) -> None:
    for index in table.doubtful(*VAGUE, *PEOPLE, "organisation", "place"):
        column, kind = table.columns[index], table.kinds[index]
        first_name = kind in (*PEOPLE, "organisation") and table.kinds.index(kind) == index
        before, after = table.kind_at(index - 1), table.kind_at(index + 1)
        if not KINDS["place"].plausible(column) or (first_name and before not in ("address", "postcode")):
            continue
        follows = before in ("address", COMBINED, "postcode") and table.kind_at(index + 2) != "postcode"
        if column.matching(r"\w{2,3}") >= 0.8 and before in ("place", "postcode"):
            table.settle(index, REGION)
        elif (follows or after == "postcode") and not table.has("place") and _could_be_town(column):
            table.settle(index, "place")


def _could_be_half(column: Profile, kind: str) -> float:
    """Return the probability that a column is this half of people's names."""
    spelt_out = column.mean(lambda words: len("".join(words))) > 2
    fits = KINDS[kind].plausible(column) and spelt_out and not column.is_label and column.mean_words < 3.2
    return column.look(kind) + 0.3 * column.look(*PEOPLE) if fits else 0.0


def _both_halves_of_name(table: TableKinds) -> None:
    """Two columns side by side are a given and a family name sooner than either is alone."""
    vouched = any(kind in HALVES and index not in table.loose for index, kind in enumerate(table.kinds))
    if vouched or all(map(table.has, HALVES)):
        return
    free = table.doubtful(*VAGUE, *HALVES, "place", "organisation")
    offers = [
        (
            _could_be_half(table.columns[at], first) * _could_be_half(table.columns[at + 1], second),
            at,
            first,
            second,
        )
        for at in free
        if at + 1 in free
        for first, second in (HALVES, HALVES[::-1])
    ]
    chance, at, *halves = max(offers, default=(0.0, 0))
    if chance > 5 * POSSIBLE:
        table.settle(at, *halves)


def _other_half_of_name(table: TableKinds) -> None:
    for have, lack in (HALVES, HALVES[::-1]):
        if not table.has(have) or table.has(lack):
            continue
        at = table.kinds.index(have)
        sure = at not in table.loose or _could_be_half(table.columns[at], have) > PLAINLY_HALF
        named = [
            i
            for i, column in enumerate(table.columns)
            if i != at and hints(column.header)[:1] == ["name"] and (sure or column.look("name") < 0.5)
        ]
        near = [i for i in (at + 1, at - 1, at + 2) if i in table.loose and table.columns[i].mean_words < 1.6]
        for index in named + near:
            column = table.columns[index]
            least = 0 if index in named else POSSIBLE if table.kinds[index] != "place" else 10 * POSSIBLE
            if (
                _could_be_half(column, lack) > least
                and column.mentioning(table.columns[at].vocabulary) <= 0.6
            ):
                table.settle(index, lack)
                break


def _stray_names(table: TableKinds) -> None:
    """A lone word is more often a brand or a town than half a name, unless the other half is there too."""
    halves = table.doubtful(*HALVES)
    plain = [at for at in halves if _could_be_half(table.columns[at], table.kinds[at]) > PLAINLY_HALF]
    fullest = {table.kinds[at]: at for at in sorted(plain, key=lambda at: table.columns[at].distinct)}
    if len(fullest) == len(HALVES):
        halves = [at for at in halves if at not in fullest.values()]
    for index in halves:
        column = table.columns[index]
        beside = {table.kind_at(index - 1), table.kind_at(index + 1)}
        lone = beside.isdisjoint((*HALVES, "middle name")) and table.kind_at(index + 2) not in HALVES
        if lone and (table.has("name") or all(map(table.has, HALVES)) or column.look(*HALVES) < 0.9):
            table.kinds[index] = "place" if column.look("place") > 0.2 else "text"
    if table.has("given name") and table.has("family name"):
        last = max(table.kinds.index("given name"), table.kinds.index("family name"))
        for index in table.doubtful(*VAGUE):
            column = table.columns[index]
            if index <= last + 1 and column.matching(r"[^\W\d]\.?") >= 0.9 and column.distinct > 6:
                table.settle(index, "middle name")


def _unfamiliar_names(table: TableKinds) -> None:
    """Beside a sex or a birth date, what could be a person's name is one."""
    if not table.has(*PEOPLE) and table.has("sex", "birth date"):
        for index in table.doubtful("text", "organisation")[:1]:
            column = table.columns[index]
            # An old date under no telling header may be a firm's founding.
            guessed = not table.has("sex") and table.kinds.index("birth date") in table.loose
            if column.look("name") > max(POSSIBLE, guessed * column.look("organisation") / 5):
                table.settle(index, "name")


def _firms_with_sites(table: TableKinds) -> None:
    """A few names say little by their looks, but one that a web address spells is a firm's."""
    sites = [c for c, kind in zip(table.columns, table.kinds, strict=True) if kind == "web address"]
    hosts = {word for site in sites for word in site.vocabulary}
    for index, column in enumerate(table.columns):
        few = hosts and table.kinds[index] == "name" and column.distinct < FEW_NAMES
        if few and column.mean(lambda words: "".join(words) in hosts) > 0.5 > column.passing(is_personal):
            table.settle(index, "organisation")


def _phones(table: TableKinds) -> None:
    """Beside the address of a body, bare digits are safer taken for a phone, which neighbours may share."""
    if table.has("address") and not table.has(*PEOPLE):
        for index in table.doubtful("identifier"):
            if table.columns[index].passing(is_phone) >= 0.7:
                table.settle(index, "phone")


def _bare_words(table: TableKinds) -> None:
    """Towns, surnames or numbers that are all a list holds are the things to be matched."""
    if table.kinds == ["number"]:
        table.kinds = ["identifier"]
    for kind in ("place", "family name", "given name"):
        others = {*table.kinds} & {*KINDS} - {kind, "category", "number"}
        if table.kinds.count(kind) == 1 and not others:
            table.kinds[table.kinds.index(kind)] = "text"


def _region(table: TableKinds) -> None:
    """A state or a country only repeats a finer address, but says something where there is none."""
    if not table.has("address", COMBINED, "place", "postcode"):
        taken = "state or country" if len(table.kinds) > 1 else "text"
        table.kinds = [taken if kind == REGION else kind for kind in table.kinds]


def read_together(table: TableKinds) -> list[str]:
    """Return the kinds, once each column has been seen beside the others."""
    for step in (
        _date_parts, _coordinates, _house_number, _postcode, _town, _both_halves_of_name,
        _other_half_of_name, _stray_names, _unfamiliar_names, _firms_with_sites, _phones, _bare_words,
        _region,
    ):  # fmt: skip
        step(table)
    return table.kinds
