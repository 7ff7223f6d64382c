"""Line the columns of one table, or of two, up by field, the identifying ones first."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from strclust.fields.inference.schema import RecognisedColumn
from strclust.jobs.choices import is_ours
from strclust.matching.records.whole_record import typed_fields
from strclust.matching.scoring.matcher import Matcher
from strclust.report.page import ColumnUse
from strclust.report.records import Heading
from strclust.tables import SOURCE_COLUMN, Table

MOST_COLUMNS = 300  # that a page shows
_TELLING = 2.0  # bits, from which a field comes early; sorting by weight would reorder them with each re-run
_EXAMPLES, _EXAMPLE_ROWS, _EXAMPLE_CHARACTERS = 3, 200, 70


class Slot(NamedTuple):
    """Cells that are shown together: each table's columns, and the fields that they feed."""

    names: tuple[list[str], ...]
    fields: tuple[str, ...]

    @property
    def heading(self) -> Heading:
        sides = dict.fromkeys(", ".join(names) for names in self.names if names)
        return Heading(" / ".join(sides), self.fields[0] if self.fields else None)


class Lineup:
    """How to show rows of the `tables`. `right_names` are the matcher's names for a second one's columns."""

    def __init__(
        self,
        tables: Sequence[Table],
        columns: Sequence[Sequence[RecognisedColumn]],
        matcher: Matcher,
        right_names: Mapping[str, str] | None = None,
    ) -> None:
        self._tables, self._columns, self._matcher = tables, columns, matcher
        self._known_as = [
            {name: name for name in tables[0].names},
            *([right_names] if right_names is not None else []),
        ]
        self.slots = [*self._compared(), *self._others()][:MOST_COLUMNS]
        self.headings = [slot.heading for slot in self.slots]

    def cells(self, side: int, row: int) -> list[str]:
        """Return a row's text under each of the headings."""
        cells = self._tables[side].text.row(row, named=True)
        return [", ".join(filter(None, (cells[n].strip() for n in slot.names[side]))) for slot in self.slots]

    def uses(self, side: int) -> list[ColumnUse]:
        """Say how each column of a table was read, the identifying ones first."""
        table, uses = self._tables[side], []
        order = {name: at for at, slot in enumerate(self.slots) for name in slot.names[side]}
        own = [column for column in self._columns[side] if not is_ours(column.name)]
        for column in sorted(own, key=lambda column: order.get(column.name, len(order)))[:MOST_COLUMNS]:
            filled = table.text[column.name].filter(table.text[column.name] != "")
            examples = filled.head(_EXAMPLE_ROWS).unique(maintain_order=True).head(_EXAMPLES).to_list()
            while examples[1:] and sum(map(len, examples)) > _EXAMPLE_CHARACTERS:
                examples.pop()
            weight = float(self._matcher.importance.get(column.field or "", 0))
            share = len(filled) / max(len(table), 1)
            uses.append(ColumnUse(column.name, column.kind, column.field, weight, share, examples))
        return uses

    def _compared(self) -> Iterator[Slot]:
        schema, importance = self._matcher.schema, self._matcher.importance
        blocks: list[tuple[set[str], list[str]]] = []  # Fields that share a column stand together.
        for field in sorted(
            typed_fields(schema), key=lambda f: (f is not schema.head, importance.get(f.name, 0) < _TELLING)
        ):
            sources = {source.column for source in field.sources}
            if shared := next((block for block in blocks if block[0] & sources), None):
                shared[0].update(sources)
                shared[1].append(field.name)
            else:
                blocks.append((sources, [field.name]))
        for sources, fields in blocks:
            sides = [{known[n]: n for n in known if known[n] in sources} for known in self._known_as]
            if sides[0].keys() == sides[-1].keys():
                yield from (Slot(tuple([side[n]] for side in sides), tuple(fields)) for n in sides[0])
            else:  # The tables split the field differently.
                yield Slot(tuple([*side.values()] for side in sides), tuple(fields))

    def _others(self) -> Iterator[Slot]:
        compared = {source.column for field in typed_fields(self._matcher.schema) for source in field.sources}
        sides = [
            [n for n in known if known[n] not in compared and (n == SOURCE_COLUMN or not is_ours(n))]
            for known in self._known_as
        ]
        for name in dict.fromkeys(name for side in sides for name in side):
            yield Slot(tuple([name] if name in side else [] for side in sides), ())
