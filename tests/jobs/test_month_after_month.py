"""Seeded rounds of what months do to a list. No id, mark or forbidding flag may go astray."""

import datetime
import random
from collections import defaultdict

import polars as pl
import pytest

import strclust
from strclust.engine.local import LocalEngine
from strclust.jobs.review.decisions import Decisions
from strclust.tables import load

GIVEN = "Ann,Robert,Marta,Desmond,Ione,Tobias,Paloma,Glenn,Odette,Hugo,Irene,Karl,Lucia,Nigel,Petra,Simon"
DATES = ("%Y-%m-%d", "%-m/%-d/%Y", "%d.%m.%Y", "%d %b %Y", "%m/%d/%y", "%Y-%m-%d 00:00:00")
FLAGS = (("1", "0"), ("TRUE", "FALSE"), ("ja", "nein"), ("x", ""))
ROUNDS = 4


class World:
    """People, some of them with two rows and some with a twin, whose `key` and `person` we know."""

    def __init__(self, seed):
        self.chance, self.rows, self.made = random.Random(seed), [], 0
        for _ in range(30):
            self.arrive()

    def word(self):
        return "".join(self.chance.choice("bdfgklmnprstv") + self.chance.choice("aeiou") for _ in range(4))

    def add(self, row):
        self.made += 1
        self.rows.append(
            row
            | {"key": f"k{self.made // 2}{'aA'[self.made % 2]}", "stop": self.chance.random() < 0.2}
            | {"balance": self.chance.randrange(500_000) / 100}
        )

    def arrive(self, twin=None):
        chance = self.chance
        row = twin or {
            "family": self.word().title(),
            "street": f"{chance.randint(1, 999)} {self.word().title()} Street",
            "zip": chance.randint(500, 9999),
            "born": datetime.date(1940, 1, 1) + datetime.timedelta(chance.randrange(20_000)),
        }
        given = chance.choice([name for name in GIVEN.split(",") if name != row.get("given")])
        self.add(row := row | {"person": self.made, "given": given, "email": f"{self.word()}@mail.example"})
        if chance.random() < 0.4:
            self.add(row | {"street": row["street"] + "."})

    def month(self, edits):
        chance = self.chance
        gone = chance.sample(self.rows, 3)
        self.rows = [row for row in self.rows if row not in gone]
        self.arrive(twin=gone[0])  # who differs from one that has just left in little but the given name
        self.arrive(twin=chance.choice(self.rows))
        self.arrive()
        for row in chance.sample(self.rows, chance.choice([1, len(self.rows) // 3, len(self.rows)])):
            row["balance"] = chance.randrange(500_000) / 100
        for row in chance.sample(self.rows, 4 * edits):
            row["zip"], row["family"] = row["zip"] + 1, row["family"] + "e"
        chance.shuffle(self.rows)

    def export(self, with_key):
        chance = self.chance
        date, flag, zeros = chance.choice(DATES), chance.choice(FLAGS), chance.choice(["05", ""])
        money, case = chance.choice(["{:.2f}", "{:,.2f}", "${:,.2f}", "{}"]), chance.choice([str, str.upper])
        batch = f"batch {chance.randrange(3)}"
        table = pl.DataFrame(
            {
                "line": str(line),
                "key": row["key"],
                "name": case(f"{row['given']} {row['family']}"),
                "street": case(row["street"]),
                "zip": format(row["zip"], zeros),
                "born": row["born"].strftime(date),
                "email": row["email"],
                "balance": money.format(row["balance"]),
                "Do not contact": flag[not row["stop"]],
                batch: str(chance.random()),
            }
            for line, row in enumerate(self.rows, 1)
        )
        table = table if with_key else table.drop("key")
        return table.select(chance.sample(table.columns, table.width))


@pytest.mark.parametrize(("seed", "id", "shards"), [(0, None, 1), (1, "key", 1), (2, None, 2)])
@pytest.mark.thorough
def test_nothing_goes_astray(tmp_path, seed, id, shards):
    world, review, previous = World(seed), tmp_path / "review.csv", None
    marks, had, holders = {}, {}, defaultdict(set)
    for month in range(ROUNDS if shards == 1 else 2):
        table, rows = world.export(with_key=bool(id)), world.rows
        place = {row["key"]: at for at, row in enumerate(rows)}
        book = Decisions(review, load(table), id=id)
        present = {
            tuple(sorted(map(place.get, keys))): same for keys, same in marks.items() if keys <= {*place}
        }
        assert book.answers() == present
        a, b = world.chance.sample(
            [at for at in range(len(rows)) if not any(at in pair for pair in present)], 2
        )
        answer = "yes" if rows[a]["person"] == rows[b]["person"] else "no"
        marks[frozenset((rows[a]["key"], rows[b]["key"]))] = answer
        book.record({(a, b): answer})

        merge = world.chance.random() < 0.5
        result = strclust.dedupe(
            table, previous=previous, review=review, id=id, merge=merge, spark=LocalEngine(shards)
        )
        clusters = defaultdict(list)
        for row, label in zip(rows, result.labels.tolist(), strict=True):
            clusters[label].append(row)
        for label, members in clusters.items():
            earlier = {had[row["key"]] for row in members if row["key"] in had}
            assert label in earlier or label not in holders  # No id moves to another entity or returns.
            assert not earlier or earlier & clusters.keys()  # None is lost, but in a merge.
            holders[label] |= {row["key"] for row in members}
        if merge:
            for label, flag in result.table["cluster_id", "Do not contact"].iter_rows():
                assert (flag in dict(FLAGS)) == any(row["stop"] for row in clusters[label])

        had = {row["key"]: label for label, members in clusters.items() for row in members}
        result.write(previous := tmp_path / f"{month}.{world.chance.choice(['csv', 'xlsx'])}")
        world.month(edits=bool(id))
