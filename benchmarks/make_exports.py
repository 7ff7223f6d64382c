"""Write made-up exports of many shapes and languages, as a collection of labelled sets.

    python -m benchmarks.make_exports OUT [--seed N] [--rows N]

Each shape in exports.toml is a register with a few duplicates, transactions in which each party recurs, or a
catalogue. Its length and its width are drawn by lot.
"""

import argparse
import json
import random
import tomllib
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import Path

import polars as pl

from benchmarks.clutter import clutter
from benchmarks.labelled import LabelledSet
from training.column_kinds.values import Writer

type Row = dict[str, str]

_LISTED = tomllib.loads(Path(__file__).with_name("exports.toml").read_text(encoding="utf-8"))
SHAPES, HEADERS = _LISTED["shapes"], _LISTED["headers"]
ROLES = HEADERS.pop("roles").split("|")
SAME_HEADER = {"filed": "person", "signer": "person", "item": "product"}
LENGTHS, FILLERS = (30, 100, 300, 800, 800, 2500), (0, 0, 5, 15, 40)
POOLED = 1500  # different values of a column that each row draws anew


class Maker:
    """Makes the rows of one locale's exports."""

    def __init__(self, locale: str, seed: int) -> None:
        self.writer, self.chance = Writer(locale, seed), random.Random(seed)
        self.locale, self.fake, self.styles = locale, self.writer.fake, self.writer.styles()
        self.towns = [(self.fake.postcode(), self.writer.town(), self.writer.region()) for _ in range(150)]
        self.employers = [self.styles["organisation"][2]() for _ in range(60)]
        self.jobs = [self.fake.job() for _ in range(40)]

    def contacts(self) -> Row:
        postcode, town, _ = self.chance.choice(self.towns)
        street = self.fake.street_address().replace("\n", " ")
        return {"street": street, "postcode": postcode, "town": town, "phone": self.fake.phone_number()}

    def date(self, first: int, last: int) -> str:
        draw = self.chance.randint
        return f"{draw(first, last)}-{draw(1, 12):02}-{draw(1, 28):02}"

    def _located(self) -> Row:
        row, draw = self.contacts(), self.chance.uniform
        region = next(region for _, town, region in self.towns if town == row["town"])
        return row | {"region": region, "latitude": f"{draw(48, 49):.5f}", "longitude": f"{draw(9, 11):.5f}"}

    def firm(self) -> Row:
        name = f"{self.writer.coined()} {self.chance.choice(self.styles['organisation'][:3])()}"
        row = {"firm": name, "person": self.writer.full_name(), "trade": self.chance.choice(self.jobs[:12])}
        return row | {"tax": self.writer.code("%##########")} | self._located()

    def person(self) -> Row:
        sex, born, pick = self.chance.choice("FM"), self.date(1940, 2004), self.chance.choice
        given = self.fake.first_name_female() if sex == "F" else self.fake.first_name_male()
        family = self.fake.last_name()
        whole = f"{family} {given}" if self.writer.family_first else f"{given} {family}"
        names = {"given": given, "family": family, "person": whole, "filed": f"{family}, {given}".upper()}
        details = {"sex": sex, "born": born, "birth_year": born[:4], "mail": self.fake.email()}
        work = {
            "employer": pick(self.employers),
            "job": pick(self.jobs),
            "number": self.writer.code("%#####"),
        }
        return names | details | work | self._located()

    def products(self) -> Iterator[Row]:
        brands, sizes = [self.writer.coined() for _ in range(30)], ("250", "500", "1000")
        while True:
            name = {"product": self.writer.product(), "brand": self.chance.choice(brands)}
            yield from (
                name | {"size": size} for size in self.chance.sample(sizes, self.chance.randint(1, 3))
            )

    @cached_property
    def _events(self) -> list[Row]:
        return [
            {"project": self.writer.words(3, 9).capitalize(), "signer": self.writer.full_name()}
            | {f"site_{role}": value for role, value in self.contacts().items()}
            for _ in range(POOLED)
        ]

    def _parties(self, role: str, name: Callable[[], str], count: int) -> list[Row]:
        return [
            {role: name()} | {f"{role}_{part}": value for part, value in self.contacts().items()}
            for _ in range(count)
        ]

    def _transactions(self, parties: int) -> Iterator[Row]:
        """Yield what belongs to one row: an event, its sums, and the other parties to it."""
        buyers = self._parties("buyer", self.styles["organisation"][1], parties)
        officials = self._parties("official", self.writer.full_name, parties)
        items = [{"item": self.writer.product()} for _ in range(3 * parties)]
        while True:
            paid = self.chance.lognormvariate(2.5, 0.9)
            row = {"sum": f"{100 * paid:.2f}", "rate": f"{paid:.6f}", "converted": f"{1.3 * paid:.6f}"}
            for pool in (self._events, buyers, officials, items):
                row |= self.chance.choice(pool)
            yield row | {"date": self.date(2015, 2024)}

    def retyped(self, row: Row) -> Row:
        """Return a row as someone else would enter it: a slip, capitals, a blank."""
        row = dict(row)
        for role in sorted(row.keys() & {"firm", "person", "filed", "family", "street", "product"}):
            at, lot = self.chance.randrange(len(row[role])), self.chance.random()
            slipped = row[role][:at] + row[role][at + 1 :] if len(row[role]) > 8 else row[role]
            row[role] = slipped if lot < 0.2 else row[role].upper() if lot < 0.4 else row[role]
        return row | {role: "" for role in ("phone", "mail") if role in row and self.chance.random() < 0.2}

    def rows(self, subject: str, again: float, length: int, parties: int) -> list[Row]:
        """Return rows in which each subject comes `again` with this chance."""
        make = {"firm": self.firm, "person": self.person, "product": self.products().__next__}[subject]
        rows, transactions = list[Row](), self._transactions(parties)
        while len(rows) < length:
            own = make() | {"entity": str(len(rows))}
            rows.append(own | next(transactions))
            while self.chance.random() < again:
                rows.append(self.retyped(own) | next(transactions))
        self.chance.shuffle(rows)
        return rows

    def filler(self, entities: list[str]) -> pl.Series:
        """Return a column of labels, codes, figures or notes. Some are sparse, or stay with a subject."""
        pick = self.chance.choice
        style = pick(
            self.styles[pick(("label", "label", "number", "number", "identifier", "prose", "other"))]
        )
        values = [style() for _ in range(pick((2, 5, 30, min(len(entities), POOLED))))]
        values += [""] * len(values) * pick((0, 0, 0, 1, 9))
        steady = cache(lambda _: pick(values)) if self.chance.random() < 0.2 else lambda _: pick(values)
        return pl.Series(self.writer.words(1, 2), [steady(entity) or None for entity in entities], pl.String)

    def header(self, role: str) -> str:
        words = dict(zip(ROLES, HEADERS[self.locale].split("|"), strict=True))
        parts = [role] if role in words else role.split("_")
        return " ".join(words[SAME_HEADER.get(part, part)] for part in parts)

    def export(self, shape: str, length: int = 800, parties: int = 40, fillers: int = 0) -> LabelledSet:
        """Return an export, with clutter before and after its own columns."""
        subject, again, roles = SHAPES[shape]
        rows = self.rows(subject, again, length, parties)
        own = [
            pl.Series(self.header(role), [row[role] or None for row in rows])
            for role in roles.replace("*", "").split()
        ]
        entities = [row["entity"] for row in rows]
        extra = self.chance.sample([*clutter(len(rows), self.locale, self.chance.randrange(999)).values()], 5)
        extra += [self.filler(entities) for _ in range(fillers)]
        taken = {column.name for column in own}
        extra = [*{column.name: column for column in extra if column.name not in taken}.values()]
        table = pl.DataFrame([*extra[::3], *own, *extra[1::3], *extra[2::3]])
        return LabelledSet(f"{shape}_{self.locale}", shape, (table,), pl.DataFrame({"entity": entities}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rows", type=int, help="the length of every export")
    args = parser.parse_args()
    for number, locale in enumerate(HEADERS):
        maker = Maker(locale, 1000 * args.seed + number)
        for shape in SHAPES:
            pick = maker.chance.choice
            length = args.rows or pick(LENGTHS)
            labelled = maker.export(shape, length, min(pick((3, 12, 40, 80)), length // 12), pick(FILLERS))
            folder = args.out / labelled.name
            folder.mkdir(parents=True, exist_ok=True)
            labelled.tables[0].write_csv(folder / "records.csv")
            labelled.truth.write_csv(folder / "truth.csv")
            (folder / "about.json").write_text(json.dumps({"family": labelled.family}), encoding="utf-8")


if __name__ == "__main__":
    main()
