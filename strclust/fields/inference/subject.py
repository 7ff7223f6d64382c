"""Choose what a row is about, and the columns that name it."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from math import log
from typing import NamedTuple

import polars as pl

from strclust.fields.inference.agreement import name_keys, plain
from strclust.fields.inference.headers import SECONDARY, SUBJECT, hints, is_one_hint, roles, says_name
from strclust.fields.inference.kinds import HALVES, KINDS, PEOPLE, has_amounts
from strclust.fields.inference.people import NameColumns
from strclust.fields.inference.profile import PROFILED, SHORT_LIST, Profile
from strclust.fields.kinds.legal_forms import has_legal_form

PERSON, ORGANISATION, THING = "person", "organisation", "thing"
CONTACTS = ("address", "phone", "mail")  # each belongs to one subject or to a few
AREAS = ("postcode", "place")

# What speaks for a reading, in log odds.
BY_SORT = {PERSON: 1.8, ORGANISATION: 1.5, THING: 0.0}
BY_SUBJECTS_HEADER, BY_HEADER, BY_VAGUE_HEADER, BY_OTHERS_HEADER = 2.5, 2.0, 0.7, -3.0
BY_SUBJECTS_WORD = 1.5  # in a longer header, such as "Supplier remarks"
BY_USER = 20.0
BY_PERSONAL_DETAILS = 1.5  # a birth date, a sex, or a mailbox that spells the name
BY_COMING_FIRST = 0.5  # in the table, among those that are this close to the best
BY_OTHER_KIND = -1.5  # its values were taken for towns or labels
FEW_VALUES, BY_FEW_VALUES = 25, -2.5  # as a team's staff or a firm's plans have
LONGEST_NAME, BY_PROSE = 20, -4.0  # words
LEAST_LOOK = 0.1  # of being names, whatever the classifier says of the values
BY_LEGAL_FORMS, BY_EXPLAINING = 3.0, 3.0  # these multiply a share, up to a half
# These multiply the logarithm of a share.
BY_FILLING, BY_VARIETY, BY_PURITY = 3.0, 1.0, 2.0
BY_COVERAGE = {PERSON: 1.0, ORGANISATION: 2.0, THING: 2.0}  # people share an address more often

# A reading is implausible where one name stands, on average, for more than this many different contacts.
MOST_CONTACTS = 4.0
RECURS = 0.8  # a party recurs if it has fewer names than this share of its rows
OUTNUMBERING = 3  # times as many names
SURE_OF_PHONE = 0.9
OWN_VARIETY = 0.2  # contacts that are fewer than this share of the names may be someone else's


class Subject(NamedTuple):
    sort: str
    columns: tuple[str, ...]
    merit: float
    by_values: float  # the part of its merit that owes nothing to headers
    plausible: bool


def is_plain_to_see(column: Profile, kind: str) -> bool:
    """Say whether a contact or an area is beyond doubt, for a case number can pass for a phone."""
    if kind in hints(column.header) or kind not in ("phone", "place", "address"):
        return True
    return column.look(kind) > (SURE_OF_PHONE if kind == "phone" else 0.5) and not (
        column.is_label or column.is_sparse
    )


@dataclass(frozen=True)
class Candidates:
    """The ways to read a table whose columns' kinds are known."""

    sample: pl.DataFrame
    profiles: Mapping[str, Profile]
    kinds: Mapping[str, str]
    said: Set[str]  # the columns whose kind the user gave

    def ranked(self) -> list[Subject]:
        """Return each possible subject, the likeliest first."""
        people = NameColumns(self._rows, self.profiles, self.kinds, self.said).by_person()
        readings = [(PERSON, tuple(group)) for group in people]
        readings += [(sort, (name,)) for name in self.kinds if (sort := self._sort_named_by(name))]
        order = list(self.kinds)
        readings.sort(key=lambda reading: min(map(order.index, reading[1])))
        keys = {reading: name_keys(self._rows, reading[1], reading[0] == PERSON) for reading in readings}
        fullest = max((key.count() for key in keys.values()), default=1)
        most = max((key.n_unique() for key in (*keys.values(), *self._contacts)), default=1)
        subjects = [
            self._judged(*reading, key, fullest, most) for reading, key in keys.items() if key.count()
        ]
        subjects = [self._pardoned(subject, subjects) for subject in subjects]
        best = max((subject.merit for subject in subjects), default=0.0)
        if first := next((subject for subject in subjects if subject.merit >= best - BY_COMING_FIRST), None):
            subjects[subjects.index(first)] = first._replace(
                merit=first.merit + BY_COMING_FIRST, by_values=first.by_values + BY_COMING_FIRST
            )
        return sorted(subjects, key=lambda subject: (not subject.plausible, -subject.merit))

    def _pardoned(self, subject: Subject, others: list[Subject]) -> Subject:
        """Forget a header such as "Teacher" where those people recur, and outnumber all other names."""
        column = self.profiles[subject.columns[0]]
        if subject.sort != PERSON or subject.merit >= subject.by_values:
            return subject
        rivals = (
            self.profiles[name]
            for other in others
            if other.merit >= other.by_values
            for name in other.columns
        )
        most = max((rival.distinct for rival in rivals if rival.look("prose") < 0.5), default=0)
        if max(OUTNUMBERING * most, FEW_VALUES) < column.distinct < RECURS * column.filled:
            return subject._replace(merit=subject.by_values + BY_HEADER)
        return subject

    def _sort_named_by(self, name: str) -> str | None:
        kind, column = self.kinds[name], self.profiles[name]
        if kind in (ORGANISATION, "text"):
            return ORGANISATION if kind == ORGANISATION else THING
        # Without contacts, what looks like a town or a label may be a club or a brand.
        varied = column.distinct >= FEW_VALUES and KINDS["text"].plausible(column) and name not in self.said
        return THING if kind in ("place", "category") and varied and not self._contacts else None

    def _judged(
        self, sort: str, columns: tuple[str, ...], key: pl.Series, fullest: int, most: int
    ) -> Subject:
        fit, plausible = self._fit(sort, key, columns)
        headed = self._by_headers(sort, columns)
        variety = BY_VARIETY * log(key.n_unique() / most)
        variety += BY_FEW_VALUES * (key.n_unique() < min(FEW_VALUES, key.count() / 4))
        if headed >= BY_SUBJECTS_HEADER:  # A ledger may have few suppliers.
            variety = max(variety, -BY_SUBJECTS_HEADER)
        merit = (
            self._by_values(sort, columns, headed) + fit + variety + BY_FILLING * log(key.count() / fullest)
        )
        return Subject(sort, columns, merit + headed, merit, plausible or not self.said.isdisjoint(columns))

    @cached_property
    def _rows(self) -> pl.DataFrame:
        return self.sample.head(PROFILED)

    def _filled_columns(self, kinds: tuple[str, ...]) -> list[pl.Series]:
        names = [
            name
            for name, kind in self.kinds.items()
            if kind in kinds and is_plain_to_see(self.profiles[name], kind)
        ]
        return [plain(self._rows[n]) for n in names if 3 * self.profiles[n].filled > self.profiles[n].sampled]

    @cached_property
    def _contacts(self) -> list[pl.Series]:
        return self._filled_columns(CONTACTS)

    @cached_property
    def _areas(self) -> list[pl.Series]:
        return self._filled_columns(AREAS)

    @cached_property
    def _legal_forms(self) -> dict[str, float]:
        """Where several columns could be firms and no header says whose: the share with a legal form."""
        firms = [name for name, kind in self.kinds.items() if kind == "organisation"]
        if len(firms) < 2 or any(SUBJECT in roles(name) for name in firms):
            return {}
        values = pl.DataFrame({"name": firms, "value": [self.profiles[n].values for n in firms]}).explode(
            "value"
        )
        shares = values.with_columns(has_legal_form(values["value"]).alias("value")).group_by("name").mean()
        return dict(shares.rows())

    @cached_property
    def _is_ledger(self) -> bool:
        """Whether rows have amounts. Without them, people who share a firm's address are the subject."""
        return has_amounts(self.profiles, self.kinds)

    def _by_headers(self, sort: str, columns: tuple[str, ...]) -> float:
        played = set().union(*map(roles, columns))
        named = [name for name in columns if {"name", "organisation", *HALVES} & set(hints(name)[:1])]
        merit = 0.0
        if SECONDARY in played:
            merit += BY_OTHERS_HEADER
        elif SUBJECT in played:
            whole = any(is_one_hint(name) or says_name(name) for name in columns)
            whole &= sort != THING or not self._contacts  # A product has no address; its maker has.
            merit += BY_SUBJECTS_HEADER if whole else BY_SUBJECTS_WORD
        elif any(
            is_one_hint(name) or (says_name(name) and (sort == PERSON or len(hints(name)) > 1))
            for name in named
        ):
            merit += BY_HEADER
        elif named:
            merit += BY_VAGUE_HEADER
        if sort != THING and not self.said.isdisjoint(columns):
            merit += BY_USER if sort == PERSON else BY_HEADER
        return merit

    def _by_values(self, sort: str, columns: tuple[str, ...], headed: float) -> float:
        column = max((self.profiles[name] for name in columns), key=lambda column: column.filled)
        naming = column.look(*PEOPLE, "organisation", "title") + column.look("place", "prose") / 4
        doubted = len(columns) == 1 and headed < BY_SUBJECTS_HEADER
        merit = BY_SORT[sort] + log(naming + LEAST_LOOK) * doubted
        merit += BY_OTHER_KIND * (self.kinds[columns[0]] in ("place", "category"))
        merit += BY_LEGAL_FORMS * min(self._legal_forms.get(columns[0], 0.0), 0.5)
        if sort == PERSON and (len(columns) > 1 or self._has_personal_details(columns[0])):
            merit += BY_PERSONAL_DETAILS
        return merit + BY_PROSE * (self.profiles[columns[0]].mean_words > LONGEST_NAME)

    def _has_personal_details(self, name: str) -> bool:
        if any(kind == "sex" or kind == "birth date" in hints(other) for other, kind in self.kinds.items()):
            return True
        last_word = name_keys(self._rows, [name], False).str.extract(r"(\w{3,})$")
        mails = (self._rows[other].str.to_lowercase() for other, kind in self.kinds.items() if kind == "mail")
        spelt = (mail.str.extract("^([^@]*)").str.contains(pl.lit(last_word), literal=True) for mail in mails)
        return any(3 * found.sum() > found.count() for found in spelt)

    def _fit(self, sort: str, key: pl.Series, own: tuple[str, ...]) -> tuple[float, bool]:
        """Group the rows by `key`. Say how well the contacts bear the groups out, and if they do at all."""
        fits, fine, crowded = [], [], []
        for column in (*self._contacts, *self._areas):
            both = pl.DataFrame({"key": key, "other": column}).drop_nulls()
            if not len(both) or column.name in own:
                continue
            keys, values, pairings = both["key"].n_unique(), both["other"].n_unique(), both.n_unique()
            fit = BY_PURITY * log(keys / pairings)
            # A name that recurs with its town or its street explains it, as one that never recurs does not.
            explains = BY_EXPLAINING * min(1 - pairings / len(both), 0.5) * (keys >= 0.7 * values)
            if any(column is contact for contact in self._contacts) and values >= OWN_VARIETY * keys:
                fine.append(fit + BY_COVERAGE[sort] * log(values / pairings) + explains * self._is_ledger)
                crowded.append(values > MOST_CONTACTS * keys)
            else:  # A town that a name does not explain may be another party's.
                fits.append(max(fit + explains, 0.0))
        plausible = len(key) < SHORT_LIST or not (crowded and all(crowded))
        return max(fine or fits, default=0.0), plausible
