"""The pairs of sampled rows that are very likely one subject, and how each column behaves on them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.fields.inference.agreement import (
    GRADED,
    MOST_PAIRS,
    Floats,
    RowPairs,
    Stability,
    agreement,
    alike_pairs,
    equal_pairs,
    name_keys,
    neighbours,
    plain,
    stability,
    strangers,
)
from strclust.fields.inference.kinds import is_amount
from strclust.fields.inference.profile import MOST_INSPECTED, PROFILED, SHORT_LIST, Profile
from strclust.fields.inference.subject import (
    CONTACTS,
    FEW_VALUES,
    OWN_VARIETY,
    PERSON,
    THING,
    Subject,
    is_plain_to_see,
)
from strclust.fields.kinds.legal_forms import has_legal_form

# Steps on the scale of kappa.
FAINT, HELPFUL, USUAL, STEADY, NEARLY_ALWAYS, ALWAYS = 0.15, 0.3, 0.65, 0.8, 0.9, 0.95
ENOUGH = 12  # pairs, from which the list is believed against a column's header
SIGNIFICANT = 3.0  # standard errors
LONG_LINK = 200  # rows, from which a column that two tables share must prove itself too
PRIOR_PAIRS = 4.0  # what the prior about a column is worth in pairs
SHORT_LIST_PAIRS = 12.0  # and in a short list, whose few pairs of one name may well be namesakes
SAME_NAME = 0.7  # the agreement from which two rows that share a value are taken for one subject
RECURRING = 0.4  # the share of rows that repeat a name, from which they are taken for transactions
REGISTERED = 0.15  # the share of names with a legal form, from which the list is one of firms
MOST_WITNESSES = 4


@dataclass(frozen=True)
class SurePairs:
    sample: pl.DataFrame
    profiles: Mapping[str, Profile]
    kinds: Mapping[str, str]  # of the columns that could be compared, less the subject's
    subject: Subject
    sides: NDArray[np.bool_] | None = None  # which rows are the second table's, when linking

    @property
    def short(self) -> bool:
        return len(self.sample) < SHORT_LIST

    @property
    def linking(self) -> bool:
        return self.sides is not None

    @property
    def numbers_are_codes(self) -> bool:
        """Whether a steady number is a code, which is copied exactly, rather than a measure."""
        return not (self.linking or self.short or self.subject.sort == THING)

    @cached_property
    def keys(self) -> pl.Series:
        return name_keys(self.sample, self.subject.columns, self.subject.sort == PERSON)

    @cached_property
    def recurring(self) -> bool:
        """Whether rows are transactions: names repeat often, and more than namesakes account for."""
        keys = self.keys.head(PROFILED).drop_nulls()
        if self.linking or self.short or keys.n_unique() >= (1 - RECURRING) * len(keys):
            return False
        return self.subject.sort != PERSON or keys.n_unique() < (1 - RECURRING) * self._chance_names()

    @cached_property
    def unique_names(self) -> bool:
        """Whether rows repeat the names of registered firms, which no two firms share."""
        keys, column = self.keys.head(PROFILED).drop_nulls(), self.profiles[self.subject.columns[0]]
        if self.linking or self.short or self.subject.sort == PERSON:
            return False
        if keys.n_unique() > (1 - RECURRING / 3) * len(keys):
            return False
        names = column.cells.unique(maintain_order=True).head(MOST_INSPECTED)
        return bool(has_legal_form(names).sum() >= REGISTERED * len(names))

    def _chance_names(self) -> int:
        """Return how many different names there would be if their halves were dealt out at random."""
        rows, columns = self.sample.head(PROFILED), self.subject.columns
        if len(columns) == 1 and self.profiles[columns[0]].look("given name", "family name") > 0.5:
            return 0
        names = pl.select(
            pl.concat_str([rows[n] for n in columns], separator=" ", ignore_nulls=True)
        ).to_series()
        halves = names.drop_nulls().str.to_lowercase().str.extract_groups(r"([^ ]+ |.)(.*)").struct.unnest()
        return (halves["1"] + halves["2"].reverse()).n_unique()

    def is_own_contact(self, name: str) -> bool:
        """Say whether a column is plainly a contact, and about as varied as the subjects are."""
        column, kind = self.profiles[name], self.kinds[name]
        return kind in CONTACTS and is_plain_to_see(column, kind) and self.is_varied(name)

    def is_varied(self, name: str) -> bool:
        names = self.keys.head(PROFILED).filter(self.sample[name].head(PROFILED).fill_null("") != "")
        return self.short or self.profiles[name].distinct >= OWN_VARIETY * names.n_unique()

    @cached_property
    def street(self) -> str | None:
        """A column with the subject's street."""
        return next(
            (n for n, kind in self.kinds.items() if kind == "address" and self.is_own_contact(n)), None
        )

    @cached_property
    def _alike(self) -> RowPairs:
        return alike_pairs(self.keys, self.sides).only(slice(2 * MOST_PAIRS))

    @cached_property
    def _equal(self) -> NDArray[np.bool_]:
        return (self.keys[self._alike.left] == self.keys[self._alike.right]).to_numpy()

    @cached_property
    def _witnesses(self) -> dict[str, NDArray[np.bool_]]:
        """For each contact column, the pairs of like names that it confirms."""
        born = self.subject.sort == PERSON
        names = [
            n for n, kind in self.kinds.items() if self.is_own_contact(n) or (born and kind == "birth date")
        ]
        return {n: agreement(self.sample[n], self.kinds[n], self._alike) == 1 for n in names[:MOST_WITNESSES]}

    def confirmed(self, but: str) -> NDArray[np.bool_]:
        """Say which pairs of like names agree in some contact other than this column."""
        votes = [agreed for name, agreed in self._witnesses.items() if name != but]
        return np.asarray(np.any(votes, axis=0)) if votes else np.zeros_like(self._equal)

    def on(self, name: str, pairs: RowPairs) -> Stability:
        """Return how a column behaves on these pairs."""
        kind = "category" if self.kinds[name] == "number" and self.numbers_are_codes else self.kinds[name]
        pairs, chance = pairs.only(slice(MOST_PAIRS)), strangers(len(self.sample), self.sides)
        agreed = agreement(
            self.sample[name], kind, RowPairs(*map(np.concatenate, zip(pairs, chance, strict=True)))
        )
        return stability(*np.split(agreed, [len(pairs.left)]))

    def on_equal_names(self, name: str) -> Stability:
        return self.on(name, self._alike.only(self._equal))

    @cached_property
    def _measured(self) -> dict[str, Stability]:
        return {}

    def stability(self, name: str) -> Stability:
        """Return how a column behaves on the surest pairs of which there are enough."""
        if name not in self._measured:
            tiers = self.confirmed(name), self._equal, np.ones_like(self._equal)
            sure = next((tier for tier in tiers if tier.sum() >= ENOUGH), tiers[-1])
            if self.short:
                sure = tiers[0] if self._witnesses.keys() - {name} else tiers[1]
            self._measured[name] = self.on(name, self._alike.only(sure))
        return self._measured[name]

    def kappa(self, name: str) -> float:
        """Return a column's kappa, drawn towards a prior. Only a short list trusts a column without proof."""
        found, kind, sort = self.stability(name), self.kinds[name], self.subject.sort
        amount = is_amount(self.profiles[name])
        if self.linking and len(self.sample) >= LONG_LINK:
            if len(self._equal) < ENOUGH:  # as across two scripts
                return float(kind == "identifier" and self._is_shared(name))
            graded = kind in GRADED and self.profiles[name].distinct >= FEW_VALUES  # whose noise is far less
            if not graded and found.pairs >= ENOUGH and found.kappa < SIGNIFICANT * found.noise:
                return 0.0
        if self.linking:  # Two tables share a column because it describes what they share.
            return found.shrunk(USUAL if self.short and not amount else HELPFUL, PRIOR_PAIRS)
        if not self.short or amount or (sort != THING and kind in ("date", "year")):
            return found.shrunk(0.0, PRIOR_PAIRS)
        return found.shrunk(1.0, SHORT_LIST_PAIRS if sort != PERSON or kind == "number" else PRIOR_PAIRS / 2)

    def _is_shared(self, name: str) -> bool:
        """Say whether many of a column's values stand in both tables."""
        cells = plain(self.sample[name])
        pairs = neighbours(cells, self.sides, 1)
        return bool((cells[pairs.left] == cells[pairs.right]).sum() >= max(ENOUGH, cells.count() / 20))

    def sharing(self, name: str, every: bool = False) -> tuple[RowPairs, Floats]:
        """Return pairs of rows that share a column's value, and how alike their names are.

        A common value gives a few pairs, unless `every` row is to count.
        """
        cells = plain(self.sample[name].head(PROFILED))
        pairs = equal_pairs(cells, PROFILED) if every else equal_pairs(cells)
        alike = agreement(self.keys, "name", pairs)
        return pairs.only(~np.isnan(alike)), alike[~np.isnan(alike)]
