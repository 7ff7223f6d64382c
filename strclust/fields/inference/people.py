"""Group the columns of names by the person whom each names."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

import polars as pl

from strclust.fields.inference.agreement import name_keys
from strclust.fields.inference.headers import SECONDARY, roles
from strclust.fields.inference.kinds import HALVES, KINDS
from strclust.fields.inference.profile import Profile


@dataclass(frozen=True)
class NameColumns:
    rows: pl.DataFrame
    profiles: Mapping[str, Profile]
    kinds: Mapping[str, str]
    said: Set[str]  # the columns whose kind the user gave

    def by_person(self) -> list[list[str]]:
        """Return the name columns of each person that a row mentions."""
        names = [name for name, kind in self.kinds.items() if KINDS[kind].field == "name"]
        parts = [name for name in names if self.kinds[name] != "name"]
        groups: list[list[str]] = []
        for at, name in enumerate(parts):
            peers = [g for g in groups if (SECONDARY in roles(g[0])) == (SECONDARY in roles(name))]
            anew = (
                peers
                and self._is_whole(peers[-1])
                and (self._is_whole(parts[at : at + 2]) or self._stands_apart(name, peers[-1]))
            )
            if not peers or (anew and not self._continues(peers[-1], name)):
                groups.append([name])
            else:
                peers[-1].append(name)
        for name in sorted(set(names) - set(parts), key=names.index):
            home = next((group for group in groups if self._continues(group, name)), None)
            if home is None:
                groups.append([name])
            else:
                home.append(name)
        trimmings = [g for g in groups if all(self.kinds[n] in ("name affix", "middle name") for n in g)]
        groups = [group for group in groups if group not in trimmings]
        said = [group for group in groups if not self.said.isdisjoint(group)]
        if said:  # The names that the user gave are one person's.
            groups = [[name for group in said for name in group], *(g for g in groups if g not in said)]
        if groups:
            groups[0] += [name for group in trimmings for name in group]
        return groups

    def _is_whole(self, names: list[str]) -> bool:
        return set(HALVES) <= {self.kinds[name] for name in names}

    def _stands_apart(self, name: str, group: list[str]) -> bool:
        """Say whether half a name is another person's: a second surname stands next to the first."""
        order, column = list(self.profiles), self.profiles[name]
        far = order.index(name) - order.index(group[-1]) > 2
        return far and self.kinds[name] in HALVES and 2 * column.filled > column.sampled

    def _continues(self, group: list[str], name: str) -> bool:
        """Say whether a column names the group's person: in its words, or in the rows where it is blank."""
        known, own = (name_keys(self.rows, names, False).str.split(" ") for names in (group, [name]))
        both = pl.DataFrame({"known": known, "own": own}).drop_nulls()
        if 10 * len(both) < own.count():
            return True
        shared = both["known"].list.set_intersection(both["own"]).list.len().sum()
        return bool(shared >= 0.75 * min(int(words.list.len().sum()) for words in both))
