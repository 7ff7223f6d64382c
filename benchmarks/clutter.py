"""Columns that say nothing about who a row is, and what adding them does to F1.

    python -m benchmarks.clutter SETS [NAME...] [--singly]

Each set is run as it is, and with all the clutter first and then last, under headers in a language drawn by
lot. With --singly, each sort of clutter is also added alone.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl
from faker import Faker

from benchmarks.accuracy import outcome_of, print_table
from benchmarks.labelled import LabelledSet, read_sets

SORTS = ("constant", "amount", "handler", "status", "year", "count", "case number", "note")
# The last two have headers that the package does not know.
HEADERS = {
    "en_US": "Country|Amount|Account Owner|Status|Year|Count|Case Number|Remark text",
    "de_DE": "Mandant|Betrag|Sachbearbeiter|Stand|Jahr|Stück|Aktenzeichen|Vermerk",
    "fr_FR": "Exercice comptable|Montant|Suivi par|État|Année|Nombre|N° de dossier|Observations",
    "pl_PL": "Oddział|Kwota|Opiekun|Etap|Rok|Sztuk|Numer sprawy|Uwagi",
    "ru_RU": "Филиал|Сумма|Менеджер|Состояние|Год|Штук|Номер дела|Примечание",
    "ja_JP": "部門|金額|担当者名|進捗|年度|件数|受付番号|摘要",
    "ga_IE": "Rannóg|Méid|Láimhseálaí|Stádas|Bliain|Líon|Uimhir cháis|Nóta",
    "en_GB": "x1|x2|x3|x4|x5|x6|x7|x8",
}


def clutter(rows: int, locale: str, seed: int) -> dict[str, pl.Series]:
    """Return a column of each sort. A locale that has no headers here gets numbered ones."""
    fake, chance = Faker(locale), random.Random(seed)
    fake.seed_instance(seed)
    staff = [f"{fake.first_name()} {fake.last_name()}" for _ in range(chance.choice((3, 6, 15)))]
    statuses, constant = (
        fake.words(chance.randint(2, 5)),
        chance.choice((fake.country, fake.company, fake.city))(),
    )
    notes = [fake.sentence(chance.randint(3, 12)) for _ in range(min(rows, 2000))]
    most, case = chance.choice((9, 400, 60_000)), chance.choice(("{}", "2023-{}", "C{}", "0{}/24"))
    money = chance.choice(("{:.2f}", "{:.0f}", "${:,.2f}", "{:.3f}"))
    makers: Sequence[Callable[[], object]] = (
        lambda: constant,
        lambda: money.format(chance.lognormvariate(5, 1.5)),
        lambda: chance.choice(staff),
        lambda: chance.choice(statuses),
        lambda: chance.randint(2012, 2025),
        lambda: chance.randint(1, most),
        lambda: case.format(chance.randrange(10**7, 10**8)),
        lambda: chance.choice(notes),
    )
    headers = HEADERS.get(locale, HEADERS["en_GB"]).split("|")
    return {
        sort: pl.Series(header, [str(make()) for _ in range(rows)])
        for sort, header, make in zip(SORTS, headers, makers, strict=True)
    }


def cluttered(labelled: LabelledSet, sorts: Sequence[str], first: bool, seed: int) -> LabelledSet:
    """Add these sorts of clutter to each table of a set."""
    locale, tables = random.Random(seed).choice(list(HEADERS)), []
    made = clutter(sum(map(len, labelled.tables)), locale, seed)
    for table in labelled.tables:
        start = sum(map(len, tables))
        added = [made[sort].slice(start, len(table)) for sort in sorts]
        added = [column.alias(column.name + " 2" * (column.name in table.columns)) for column in added]
        tables.append(pl.DataFrame([*added, *table] if first else [*table, *added]))
    return replace(labelled, tables=tuple(tables))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", type=Path, help="a collection of labelled sets, or a folder of collections")
    parser.add_argument("names", nargs="*", help="sets, families or collections to run; default all")
    parser.add_argument("--singly", action="store_true", help="also add each sort of clutter alone")
    args = parser.parse_args()

    trials = {"All, first": (SORTS, True), "All, last": (SORTS, False)}
    trials |= {sort: ((sort,), bool(at % 2)) for at, sort in enumerate(SORTS) if args.singly}
    rows = []
    for number, labelled in enumerate(read_sets(args.sets, args.names)):
        if (clean := outcome_of(labelled).pairs).true:
            seeded = enumerate(trials.values(), number * len(trials))
            scores = [outcome_of(cluttered(labelled, *trial, seed)).pairs.f1 for seed, trial in seeded]
            rows.append([labelled.name, clean.f1, *scores, max(abs(score - clean.f1) for score in scores)])
    print_table(["Set", "As it is", *trials, "Greatest change"], rows)


if __name__ == "__main__":
    main()
