"""Decide which columns say who a row is, from how they behave on pairs that the names make sure."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cached_property, partial
from math import sqrt

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.fields.inference.agreement import (
    MOST_PAIRS,
    RowPairs,
    Stability,
    agreement,
    alike_pairs,
    equal_pairs,
    name_keys,
    plain,
    stability,
    strangers,
)
from strclust.fields.inference.headers import AMOUNT, OFFICIAL, SUBJECT, VARIANT, hints, roles
from strclust.fields.inference.kinds import KINDS, MEASURE, is_amount
from strclust.fields.inference.profile import PROFILED, SHORT_LIST, Profile
from strclust.fields.inference.subject import CONTACTS, OWN_VARIETY, PERSON, THING, Subject, is_plain_to_see

ENOUGH = 12  # pairs, from which the list is believed against a column's header
PRIOR_PAIRS = 4.0  # what the prior about a column is worth in pairs
SHORT_LIST_PAIRS = 12.0  # and in a short list, whose few pairs of one name may well be namesakes
# The kappa from which a column counts. Beside contacts or a firm's name, a column that often changes does
# more harm than good; a title or a person's name alone needs whatever help there is.
STEADY, HELPFUL, FAINT = 0.8, 0.3, 0.15
NEARLY_ALWAYS, ALWAYS = 0.9, 0.95
REPEATS = 0.85  # the kappa, on rows that share another column's value, from which a column only repeats it
MOST_DESCRIPTIONS, MOST_BESIDE_CONTACTS, MOST_OF_A_KIND = 8, 3, 4  # more add time and little evidence
SAME_NAME = 0.7  # the agreement from which two rows that share a code are taken for one subject
RECURRING = 0.4  # the share of rows that repeat a name, from which they are taken for transactions
_ADDRESS_PARTS = ("house number", "unit", "place", "postcode")
_DATE_PARTS = ("year", "month", "day")
_POSITION = ("latitude", "longitude")


@dataclass(frozen=True)
class Evidence:
    """What a sample shows about the columns beside a subject."""

    sample: pl.DataFrame
    profiles: Mapping[str, Profile]
    kinds: Mapping[str, str]  # of the columns that could be compared, less the subject's
    subject: Subject
    sides: NDArray[np.bool_] | None = None  # which rows are the second table's, when linking

    def earned(self, said: Set[str]) -> dict[str, str]:
        """Return the kinds of the columns that count. Those that the user has `said` always do."""
        kinds = self.kinds
        if said >= kinds.keys():
            return dict(kinds)
        needed = self._needed([name for name in kinds if name in said or self._identifies(name)])
        identifying = [name for name in kinds if name in said or name in needed]
        full = [name for name in identifying if 2 * self.profiles[name].filled > self.profiles[name].sampled]
        contacts = any(kinds[name] in (*CONTACTS, *_ADDRESS_PARTS, "birth date") for name in full)
        others = [name for name in kinds if name not in identifying and not self._is_constant(name)]
        variants = self._parting_neighbours(others) if contacts else [*filter(self._is_variant, others)]
        steady = [name for name in others if name not in variants and self._describes(name, contacts)]
        most = MOST_BESIDE_CONTACTS if contacts else MOST_DESCRIPTIONS
        descriptions = self._unrepeated(steady, [n for n in identifying if kinds[n] in _ADDRESS_PARTS], most)
        earned = {name: kinds[name] for name in identifying}
        for name in variants:
            earned[name] = "variant" if contacts else "size" if self._is_size(name) else kinds[name]
        return earned | {name: self._as_description(name) for name in descriptions}

    @cached_property
    def _keys(self) -> pl.Series:
        return name_keys(self.sample, self.subject.columns, self.subject.sort == PERSON)

    @cached_property
    def _short(self) -> bool:
        return len(self.sample) < SHORT_LIST

    @property
    def _has_codes(self) -> bool:
        """Whether a steady number is a code, which is copied exactly, rather than a measure."""
        return self.sides is None and not self._short and self.subject.sort != THING

    @cached_property
    def _alike(self) -> RowPairs:
        return alike_pairs(self._keys, self.sides).only(slice(2 * MOST_PAIRS))

    @cached_property
    def _equal(self) -> NDArray[np.bool_]:
        return (self._keys[self._alike.left] == self._keys[self._alike.right]).to_numpy()

    @cached_property
    def _witnesses(self) -> dict[str, NDArray[np.bool_]]:
        """For each contact column, the pairs of like names that it confirms."""
        names = [
            n for n, kind in self.kinds.items() if kind in (*CONTACTS, "birth date") and self._trusted(n)
        ]
        return {n: agreement(self.sample[n], self.kinds[n], self._alike) == 1 for n in names[:MOST_OF_A_KIND]}

    def _confirmed(self, but: str) -> NDArray[np.bool_]:
        votes = [agreed for name, agreed in self._witnesses.items() if name != but]
        return np.asarray(np.any(votes, axis=0)) if votes else np.zeros_like(self._equal)

    def _on(self, name: str, pairs: RowPairs) -> Stability:
        cells, kind = self.sample[name], self.kinds[name]
        if kind == "number" and self._has_codes:
            kind = "category"
        by_chance = agreement(cells, kind, strangers(len(cells), self.sides))
        return stability(agreement(cells, kind, pairs.only(slice(MOST_PAIRS))), by_chance)

    @cached_property
    def _stabilities(self) -> dict[str, Stability]:
        """How each column behaves on the surest pairs of which there are enough."""
        found = {}
        for name in self.kinds:
            tiers = self._confirmed(name), self._equal, np.ones_like(self._equal)
            sure = next((tier for tier in tiers if tier.sum() >= ENOUGH), tiers[-1])
            if self._short:
                sure = tiers[0] if self._witnesses.keys() - {name} else tiers[1]
            found[name] = self._on(name, self._alike.only(sure))
        return found

    def _kappa(self, name: str) -> float:
        """Return a column's kappa. Without pairs to show it, only a short list trusts the column."""
        found, kind, sort = self._stabilities[name], self.kinds[name], self.subject.sort
        amount = is_amount(self.profiles[name])
        if self.sides is not None:  # Two tables share a column because it describes what they share.
            return found.shrunk(HELPFUL * (1 if amount else 2), PRIOR_PAIRS)
        if not self._short or amount or (sort != THING and kind in ("date", "year")):
            return found.shrunk(0.0, PRIOR_PAIRS)
        return found.shrunk(1.0, SHORT_LIST_PAIRS if sort != PERSON or kind == "number" else PRIOR_PAIRS / 2)

    def _is_constant(self, name: str) -> bool:
        column = self.profiles[name]
        return column.distinct == 1 and column.filled > 2

    def _beside(self, name: str, kinds: tuple[str, ...]) -> bool:
        order = list(self.profiles)
        at = order.index(name)
        near = order[max(at - 2, 0) : at + 3]
        return any(other != name and self.kinds.get(other) in kinds for other in near)

    def _trusted(self, name: str) -> bool:
        """Say whether a column's kind alone shows that it identifies, with no pairs to prove it."""
        column, kind, headed = self.profiles[name], self.kinds[name], self.kinds[name] in hints(name)
        if kind in CONTACTS:
            names = (
                self._keys.head(PROFILED).filter(self.sample[name].head(PROFILED).is_not_null()).n_unique()
            )
            own = self._short or column.distinct >= OWN_VARIETY * names
            return own and is_plain_to_see(column, kind)
        if kind in _ADDRESS_PARTS:
            lone = not self._is_constant(name) and (
                headed or (kind == "place" and is_plain_to_see(column, kind))
            )
            return lone or self._beside(name, ("address",)) or (headed and "address" in self.kinds.values())
        if kind == "identifier":
            return OFFICIAL in roles(name) and self._is_own_number(name, 0.5)
        if kind in (*_POSITION, "coordinates"):
            return not self._has_street
        if self.subject.sort != PERSON:
            return False
        if kind in _DATE_PARTS:
            years = [n for n, other in self.kinds.items() if other == "year" and abs(self._gap(name, n)) <= 2]
            return any(SUBJECT in roles(n) or self.profiles[n].within(1000, 1999) >= 0.5 for n in years)
        return kind in ("birth date", "sex")

    def _gap(self, a: str, b: str) -> int:
        order = list(self.profiles)
        return order.index(a) - order.index(b)

    @cached_property
    def _has_street(self) -> bool:
        return any(self.kinds[name] == "address" for name in self._witnesses)

    @cached_property
    def _recurring(self) -> bool:
        keys = self._keys.drop_nulls()
        return self.sides is None and not self._short and keys.n_unique() < (1 - RECURRING) * len(keys)

    def _identifies(self, name: str) -> bool:
        """Say whether a column is one of the subject's own contacts, numbers or personal details."""
        kind, found = self.kinds[name], self._stabilities[name]
        if self._trusted(name):
            return found.pairs < ENOUGH or not self._refuted(name, found.kappa)
        if kind == "identifier" or (kind == "web address" and self.subject.sort == PERSON):
            return self._kappa(name) >= HELPFUL and self._is_own_number(name, 0.5 if self._short else STEADY)
        personal = self.subject.sort == PERSON and kind in _DATE_PARTS
        own = kind in (*CONTACTS, "web address", "postcode") and not self._is_constant(name)
        return (personal or own) and self._kappa(name) >= HELPFUL

    def _refuted(self, name: str, kappa: float) -> bool:
        """Say whether a column that looks like the subject's is the transaction's or another party's."""
        kind, confirmed = self.kinds[name], self._confirmed(name).sum()
        if kind in ("phone", "mail", "birth date") and (kind == "mail" or kind in hints(name)):
            return False  # These have more spellings than `agreement` sees through.
        if kind in (*_ADDRESS_PARTS, *_POSITION, "coordinates") and self.subject.sort != PERSON:
            return bool(confirmed >= ENOUGH or self._recurring) and kappa < (HELPFUL + STEADY) / 2
        if kind == "address" and self._has_several_doors(name, kappa):
            return True
        if kind == "postcode" and kind not in hints(name) and kappa < FAINT:  # a count, of that length
            return True
        # A few confirmed pairs may be fathers and sons, who differ in all else.
        many = 10 * confirmed >= min(len(self.sample), PROFILED)
        return bool(many or (self._recurring and kind not in ("address", "birth date"))) and kappa < FAINT

    def _has_several_doors(self, street: str, kappa: float) -> bool:
        """Say whether recurring bodies give several streets in one postcode. A chain's branches lie apart."""
        if not self._recurring or self.subject.sort == PERSON or kappa >= NEARLY_ALWAYS:
            return False
        postcodes = [self._stabilities[name].kappa for name, kind in self.kinds.items() if kind == "postcode"]
        # Where names are spelt in many ways, the street is still needed to bring them together.
        pairs = equal_pairs(plain(self.sample[street].head(PROFILED)))
        spelt_alike = (self._keys[pairs.left] == self._keys[pairs.right]).sum() >= STEADY * len(pairs.left)
        return bool(spelt_alike) and 3 * (1 - max(postcodes, default=0)) < 1 - kappa

    def _is_own_number(self, name: str, least: float) -> bool:
        """Say whether a code stands for one subject, and not for its district or its parent."""
        pairs = equal_pairs(plain(self.sample[name].head(PROFILED)), most=PROFILED)
        names = agreement(self._keys, "name", pairs)
        names = names[~np.isnan(names)]
        return len(names) < (3 if self._short else ENOUGH) or bool(np.mean(names >= SAME_NAME) >= least)

    def _steadiest(self, names: list[str]) -> list[str]:
        """Return those of these like columns that stay with a recurring subject: its own, not its buyer's."""
        if len(names) < 2 or not self._recurring:
            return names
        found = {name: self._on(name, self._alike.only(self._equal)) for name in names}
        kappas = {name: kappa for name, (kappa, pairs, _) in found.items() if pairs >= ENOUGH}
        return [name for name in names if kappas.get(name, 1) >= max(kappas.values(), default=0) - HELPFUL]

    def _needed(self, names: list[str]) -> list[str]:
        """Return these columns, less second addresses and others that one of their kind makes needless."""
        kept: list[str] = []
        for kind in sorted({self.kinds[name] for name in names}, key=lambda kind: (kind != "address", kind)):
            peers = self._steadiest([name for name in names if self.kinds[name] == kind])
            street = next((name for name in kept if self.kinds[name] == "address"), None)
            peers.sort(key=partial(self._rank, street=street))
            if kind not in ("address", *_ADDRESS_PARTS, *_DATE_PARTS, *_POSITION):
                kept += peers[:MOST_OF_A_KIND]
                continue
            chosen = peers[:1]
            for name in sorted(peers[1:], key=lambda name: abs(self._gap(name, peers[0]))):
                headed = kind == "address" or (kind == "place" and kind in hints(name))
                next_line = headed and any(abs(self._gap(name, other)) == 1 for other in chosen)
                if next_line or self._fills_in(name, peers[0]):
                    chosen.append(name)
            kept += chosen
        return kept

    def _rank(self, name: str, street: str | None) -> tuple[float, ...]:
        """Order the columns of one kind: the full, the clearly headed, and those nearest the street first."""
        column, kind = self.profiles[name], self.kinds[name]
        away = abs(self._gap(name, street)) if street and kind in _ADDRESS_PARTS else 0
        varied = kind != "address" or column.distinct > OWN_VARIETY * column.filled
        return (
            -round(3 * column.filled / column.sampled),
            not varied,
            kind not in hints(name)[:1],
            max(away, 2),
            -column.distinct * (kind == "postcode"),
        )

    def _fills_in(self, name: str, main: str) -> bool:
        """Say whether a column is mostly filled where another is blank, as in two files stacked."""
        own, other = (self.sample[column].head(PROFILED).fill_null("") != "" for column in (name, main))
        return bool(2 * (own & other).sum() <= own.sum())

    def _is_variant(self, name: str) -> bool:
        """Say whether a column tells apart things of one name, as a pack size does."""
        if self.subject.sort == PERSON or AMOUNT in roles(name):
            return False
        if VARIANT in roles(name) or self.profiles[name].matching(MEASURE) >= 0.7:
            return True
        # Each name is listed once in each size, so its rows agree less than strangers do.
        kappa, pairs, chance = self._stabilities[name]
        shunned = kappa * sqrt(pairs * (1 - chance)) < -3 * sqrt(chance)
        return (
            self.subject.sort == THING
            and self.kinds[name] in ("number", "category")
            and chance > 0
            and shunned
        )

    def _is_size(self, name: str) -> bool:
        """Say whether a variant is a figure. Two tables round such figures differently, and words vary."""
        column = self.profiles[name]
        figures = column.matching(rf"{MEASURE}|[\d.,]+") >= 0.7
        return (
            self.sides is None and figures and (self._short or column.distinct <= RECURRING * column.filled)
        )

    def _parting_neighbours(self, names: list[str]) -> list[str]:
        """Return the label, if any, that duplicates keep and that tells apart the bodies at one address."""
        street = next((name for name in self._witnesses if self.kinds[name] == "address"), None)
        if street is None or self.subject.sort == PERSON or self.sides is not None or self._short:
            return []
        pairs = equal_pairs(plain(self.sample[street].head(PROFILED)))
        neighbours = pairs.only(agreement(self._keys, "name", pairs) < NEARLY_ALWAYS)
        if len(neighbours.left) < max(2 * ENOUGH, len(pairs.left) / 5):
            return []
        labels = [
            n for n in names if self.kinds[n] in ("category", "number") and self.profiles[n].distinct < 100
        ]
        kept = [n for n in labels if self._stabilities[n].shrunk(0.0, 1.0) >= ALWAYS]
        parted = {name: np.mean(agreement(self.sample[name], "category", neighbours) == 0) for name in kept}
        return [name for name in sorted(parted, key=parted.__getitem__)[-1:] if parted[name] >= HELPFUL]

    def _describes(self, name: str, contacts: bool) -> bool:
        if self.kinds[name] in (*_POSITION, "coordinates", "house number", "unit"):
            return False
        if self.sides is not None:
            return self._kappa(name) >= (HELPFUL if contacts else FAINT)
        lenient = not contacts and self.subject.sort in (PERSON, THING)
        return self._kappa(name) >= (HELPFUL if lenient else STEADY)

    def _unrepeated(self, names: list[str], known: list[str], most: int) -> list[str]:
        """Return the most telling of these columns, less those that repeat one, as a county does a town."""
        if self._short:
            return names[:MOST_DESCRIPTIONS]

        def worth(name: str) -> float:
            column = self.profiles[name]
            return self._kappa(name) * (1 - self._stabilities[name].chance) * column.filled / column.sampled

        def sharing(name: str) -> RowPairs:
            pairs = equal_pairs(plain(self.sample[name].head(PROFILED)))
            return pairs.only(agreement(self._keys, "name", pairs) < SAME_NAME)

        kept: list[str] = []
        groups = [sharing(name) for name in known]
        for name in sorted(names, key=worth, reverse=True):
            found = (self._on(name, pairs) for pairs in groups)
            if len(kept) < most and not any(f.pairs >= ENOUGH and f.kappa >= REPEATS for f in found):
                kept.append(name)
                groups.append(sharing(name))
        return kept

    def _as_description(self, name: str) -> str:
        """Return the kind by which a column is compared that describes the subject but is not its own."""
        kind = self.kinds[name]
        if kind in ("identifier", "postcode", "phone", "mail", "web address") or (
            kind == "number" and self._has_codes
        ):
            return "category"
        if kind == "birth date":
            return "date"
        return "text" if KINDS[kind].field in ("name", "address") else kind
