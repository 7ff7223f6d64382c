"""Find the rows of a list that the lines of a review file stand for."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import numpy as np
import polars as pl

from strclust.engine.listing import Listing
from strclust.engine.shards import Frame
from strclust.jobs.choices import content_names
from strclust.jobs.recognition.first_format import row_hashes
from strclust.jobs.recognition.hints import Hints
from strclust.jobs.recognition.keys import Cells, parse_key
from strclust.jobs.recognition.pairing import recognise
from strclust.jobs.recognition.sides import Side, as_cells, cell_columns
from strclust.jobs.review.sheet import SIDES, Line
from strclust.tables.table import plain_name

SHOWN_CHARACTERS = 1_000
_FIRST_FORMAT = re.compile("k([0-9a-f]{16})-k([0-9a-f]{16})")
_CANDIDATES = 50  # rows that are fetched for one hash of format 1

type End = tuple[Line, str]  # a line, and its left or right side
type Sought = tuple[tuple[str, str], ...]


class Finder:
    """Finds rows in one list, and remembers what it found."""

    def __init__(self, listing: Listing, hints: Hints) -> None:
        self.listing, self.hints, self.names = listing, hints, content_names(listing.layout.empty)
        self.id = next((name for name in self.names if plain_name(name) == plain_name(hints.id or "")), None)
        self._found: dict[Sought, list[int]] = {}
        self._by_key: dict[str, list[int]] = {}

    def cells(self, rows: Iterable[int]) -> dict[int, Cells]:
        """Return the cells of a few rows."""
        layout, names, wanted = self.listing.layout, self.names, pl.Series(sorted(set(rows)), dtype=pl.Int64)
        if wanted.is_empty():
            return {}
        own = self.listing.rows.filter(pl.col("row").is_in(wanted.implode())).collect()
        return dict(zip(own["row"], layout.text(own)[names].to_dicts(), strict=True))

    def remember(self, key: str, rows: list[int]) -> None:
        self._by_key[key] = rows

    def locate(self, ends: Sequence[End], file: object) -> list[list[int]]:
        """Return the rows that each end stands for: one row and its copies, or none."""
        keys = {(line, side): line[f"{side}_key"].strip() for line, side in ends}
        unknown = [end for end, key in keys.items() if key not in self._by_key]
        sought = {end: cells for end in unknown if (cells := parse_key(keys[end], file))}
        keyed = set(sought)
        hashed = {end: key for end in unknown if (key := _FIRST_FORMAT.fullmatch(keys[end].lower()))}
        sought |= self._restore({end: (int(key[1], 16), int(key[2], 16)) for end, key in hashed.items()})
        sought |= self._read_typed([end for end in unknown if end not in sought])
        found = dict(zip(sought, self._recognise(sought.values()), strict=True))
        self._by_key |= {keys[end]: found[end] for end in (*keyed, *hashed)}
        return [found[end] if end in found else self._by_key[keys[end]] for end in ends]

    def is_keyed(self, line: Line, side: str) -> bool:
        """Say whether an end that was located names its row in a way that outlasts the row's absence."""
        return line[f"{side}_key"].strip() in self._by_key or self.id in self._typed(line, side)

    @cached_property
    def _side(self) -> Side:
        return Side.of(self.listing)

    def _recognise(self, rows: Collection[Cells]) -> list[list[int]]:
        sought = [tuple(sorted(cells.items())) for cells in rows]
        groups = defaultdict[tuple[str, ...], list[Sought]](list)
        for items in dict.fromkeys(sought):
            if items and items not in self._found:
                groups[tuple(name for name, _ in items)].append(items)
        grid = self.listing.rows.grid
        for names, group in groups.items():
            text = pl.DataFrame({name: [items[at][1] for items in group] for at, name in enumerate(names)})
            places = pl.int_range(len(group), eager=True)
            noted = grid.scatter(as_cells(text, places, places), "row", np.zeros_like)
            old = Side(noted, list(cell_columns(names).values()), np.zeros_like)
            pairs = recognise(old, self._side, self.hints, few=True).pairs.collect().drop_nulls()
            found = dict(pairs.group_by("place").agg(pl.col("row").sort()).iter_rows())
            self._found |= {items: found.get(place, []) for place, items in enumerate(group)}
        return [self._found.get(items, []) for items in sought]

    def _typed(self, line: Line, side: str) -> dict[str, str]:
        """Return the cells of a line without keys. A person who adds one leaves most of them blank."""
        own = {plain_name(name): name for name in self.names}
        own.setdefault("id", self.id or "id")
        filled_last = sorted(line.shown(side).items(), key=lambda item: bool(item[1]))
        shown = {own.get(plain_name(name), name): cell for name, cell in filled_last}
        if not any(shown.values()):
            return {}
        return {
            name: cell
            for name, cell in shown.items()
            if len(cell) != SHOWN_CHARACTERS and (cell or line["probability"])
        }

    def _read_typed(self, ends: Sequence[End]) -> dict[End, Cells]:
        """A row's number counts only where the row has all the cells that the line shows."""
        numbers = {(line, side): line[f"{side}_row"].strip().removesuffix(".0") for line, side in ends}
        rows = {end: int(n) - 1 for end, n in numbers.items() if n.isdecimal() and len(n) < 18}
        fetched, sought = self.cells(rows.values()), dict[End, Cells]()
        for line, side in ends:
            typed, numbered = self._typed(line, side), fetched.get(rows.get((line, side), -1), {})
            is_damaged = line[f"{side}_key"].strip() and not typed
            sought[line, side] = numbered if typed.items() <= numbered.items() and not is_damaged else typed
        return sought

    def _restore(self, hashes: dict[End, tuple[int, int]]) -> dict[End, Cells]:
        """Return the cells that lines of format 1 show, put right where a spreadsheet has changed them.

        The hash of the key cells alone names no row, since it leaves out numbers and dates.
        """
        key_names = {end: _key_columns(*end) for end in hashes}
        wholes = self._with_hashes(self.names, [whole for _, whole in hashes.values()])
        alike = {
            names: self._with_hashes(names, [hashes[end][0] for end in hashes if key_names[end] == names])
            for names in set(key_names.values())
        }
        sought = dict[End, Cells]()
        for (line, side), (key, whole) in hashes.items():
            names, shown = key_names[line, side], self._typed(line, side)
            # A blank outside the key may be in a column that was added after the line was.
            shown = {name: cell for name, cell in shown.items() if cell or name in names}
            if same := wholes.get(whole):
                sought[line, side] = max(same, key=lambda cells: len(cells.items() & shown.items()))
            else:
                keyed = alike[names].get(key, [{}])[0]
                sought[line, side] = shown | {name: cell for name, cell in keyed.items() if name in names}
        return sought

    def _with_hashes(self, names: Sequence[str], wanted: Sequence[int]) -> dict[int, list[Cells]]:
        layout, listed = self.listing.layout, pl.Series([key for key in wanted if key], dtype=pl.UInt64)
        if listed.is_empty():
            return {}

        def hashed(own: Frame) -> Frame:
            return own.select("row", key=row_hashes(layout.text(own), names)).filter(
                pl.col("key").is_in(listed.implode())
            )

        hits = self.listing.rows.map(hashed).reduce(
            lambda own: own.filter(pl.int_range(pl.len()).over("key") < _CANDIDATES)
        )
        cells, found = self.cells(hits["row"]), defaultdict(list)
        for row, key in hits.iter_rows():
            found[key].append(cells[row])
        return found


def _key_columns(line: Line, side: str) -> tuple[str, ...]:
    try:
        return tuple(map(str, json.loads(line["key_columns"])[-SIDES.index(side)]))
    except ValueError, TypeError, LookupError:
        return ()
