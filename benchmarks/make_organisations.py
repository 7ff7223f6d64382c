#!/usr/bin/env python3
# /// script
# requires-python = ">=3.11"
# dependencies = ["names==0.3.0", "nicknames==1.0.1", "zipcodes==3.0.0"]
# ///
"""Write a one-column list of made-up organisations with known duplicates: records.csv and truth.csv.

A name is one to three US Census surnames or town names, a trade and a legal form. A repeat may carry a
typo, an abbreviation, another word order or another legal form.

    uv run benchmarks/make_organisations.py 100000 OUT_DIR [--duplicates 0.25] [--seed 1]
"""

import argparse
import csv
import itertools
from collections.abc import Iterator
from pathlib import Path

import zipcodes
from make_people import Population

TRADES = {
    "Plumbing": "Plbg", "Construction": "Constr", "Engineering": "Eng", "Manufacturing": "Mfg",
    "Services": "Svcs", "Associates": "Assoc", "Insurance": "Ins", "Management": "Mgmt",
    "Technologies": "Tech", "Properties": "Prop", "Consulting": "Consult", "Electric": "Elec",
    "Transport": "Trans", "Printing": "Print", "Landscaping": "Landsc", "Furniture": "Furn",
    "Chemicals": "Chem", "Textiles": "Text", "Brewing": "Brew", "Logistics": "Logist", "Roofing": "Roof",
    "Pharmacy": "Pharm", "Publishing": "Publ", "Equipment": "Equip", "Architects": "Arch",
    "Automotive": "Auto", "Investments": "Invest", "Packaging": "Pkg", "Jewelers": "Jewel",
    "Laboratories": "Labs",
}  # fmt: skip
LEGAL_FORMS = ["Inc", "Inc.", "Incorporated", "LLC", "L.L.C.", "Ltd", "Limited", "Corp", "Corporation", "Co"]


def organisations(rows: int, duplicates: float, seed: int) -> Iterator[tuple[str, int]]:
    """Yield (name, entity) without end. No two entities have the same words and trade."""
    people = Population(rows, seed)
    rng, chance, seen = people.rng, people.chance, set()
    towns, trades = sorted({place["city"] for place in zipcodes.list_all()}), [*TRADES]
    while True:
        words = [rng.choice(towns) if chance(0.3) else people.surname() for _ in range(rng.randint(1, 3))]
        trade, form = rng.choice(trades), rng.choice(LEGAL_FORMS)
        if (identity := (frozenset(words), trade)) in seen:
            continue
        seen.add(identity)
        yield " ".join([*words, trade, form]), len(seen)
        while chance(duplicates):
            parts = [*words, TRADES[trade] if chance(0.25) else trade]
            if chance(0.4):
                slip = rng.randrange(len(parts))
                parts[slip] = people.typo(parts[slip])
            if chance(0.15):
                rng.shuffle(parts)
            name = " ".join([*parts, rng.choice([*LEGAL_FORMS, ""]) if chance(0.5) else form]).strip()
            yield name.upper() if chance(0.15) else name, len(seen)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", type=int)
    parser.add_argument("out", type=Path)
    parser.add_argument("--duplicates", type=float, default=0.25, help="share of rows that repeat a name")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    rows = list(itertools.islice(organisations(args.rows, args.duplicates, args.seed), args.rows))
    Population(0, args.seed).rng.shuffle(rows)
    args.out.mkdir(parents=True, exist_ok=True)
    for file, header, column in (("records.csv", "name", 0), ("truth.csv", "entity", 1)):
        with (args.out / file).open("w", encoding="utf-8", newline="") as out:
            csv.writer(out, lineterminator="\n").writerows([[header], *([row[column]] for row in rows)])


if __name__ == "__main__":
    main()
