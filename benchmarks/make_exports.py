"""Write made-up exports of many shapes and languages, as a collection of labelled sets.

    python -m benchmarks.make_exports OUT [--seed N]

Each shape is a register with a few duplicates, transactions in which each party recurs, or a catalogue.
"""

import argparse
import json
import random
from collections.abc import Callable
from pathlib import Path

import polars as pl

from benchmarks.clutter import HEADERS, clutter
from benchmarks.labelled import LabelledSet
from training.column_kinds.values import Writer

type Row = dict[str, str]

ROLES = "firm buyer person given family street postcode town phone mail born project date product size brand"
WORDS = {
    "en_US": "Supplier|Buying body|Name|First name|Last name|Street|Zip|"
    "City|Phone|Email|DOB|Project|Date|Item|Size|Make",
    "de_DE": "Zuwendungsempfänger|Bewilligungsstelle|Name|Vorname|Nachname|Straße|PLZ|"
    "Ort|Tel.|E-Mail|Geburtsdatum|Vorhaben|Datum|Artikel|Gebinde|Marke",
    "fr_FR": "Nom du bénéficiaire|Nom de l'attribuant|Nom|Prénom|Nom de famille|Adresse|CP|"
    "Ville|Tél|Courriel|Né le|Objet|Date|Libellé|Format|Marque",
    "pl_PL": "Nazwa wykonawcy|Zamawiający|Imię i nazwisko|Imię|Nazwisko|Ulica|Kod|"
    "Miejscowość|Telefon|E-mail|Data urodzenia|Tytuł projektu|Data|Towar|Waga|Producent",
    "ru_RU": "Поставщик|Заказчик|ФИО|Имя|Фамилия|Адрес|Индекс|"
    "Город|Телефон|Почта|Дата рождения|Предмет|Дата|Наименование|Фасовка|Марка",
    "ja_JP": "契約相手方|発注機関|氏名|名|姓|住所|郵便番号|"
    "市区町村|電話番号|メール|生年月日|件名|契約日|商品名|容量|メーカー",
}


class Maker:
    """Makes the rows of one export."""

    def __init__(self, locale: str, seed: int) -> None:
        self.writer, self.chance = Writer(locale, seed), random.Random(seed)
        self.fake, self.styles = self.writer.fake, self.writer.styles()
        self.towns = [(self.fake.postcode(), self.writer.town()) for _ in range(150)]

    def contacts(self, prefix: str = "") -> Row:
        postcode, town = self.chance.choice(self.towns)
        street = self.fake.street_address().replace("\n", " ")
        row = {"street": street, "postcode": postcode, "town": town, "phone": self.fake.phone_number()}
        return {prefix + role: value for role, value in row.items()}

    def date(self, first: int, last: int) -> str:
        draw = self.chance.randint
        return f"{draw(first, last)}-{draw(1, 12):02}-{draw(1, 28):02}"

    def firm(self) -> Row:
        return {"firm": f"{self.writer.coined()} {self.chance.choice(self.styles['organisation'][:3])()}"}

    def person(self) -> Row:
        row = {"given": self.fake.first_name(), "family": self.fake.last_name(), "mail": self.fake.email()}
        born = self.date(1940, 2004)
        return row | {"person": f"{row['given']} {row['family']}", "born": born} | self.contacts()

    def event(self) -> Row:
        date = self.date(2015, 2024)
        return {"project": self.writer.words(3, 9).capitalize(), "date": date}

    def retyped(self, row: Row) -> Row:
        """Return a row as someone else would enter it: a slip, capitals, a blank."""
        row = dict(row)
        for role in row.keys() & {"firm", "person", "family", "street", "product"}:
            at, lot = self.chance.randrange(len(row[role])), self.chance.random()
            slipped = row[role][:at] + row[role][at + 1 :] if len(row[role]) > 8 else row[role]
            row[role] = slipped if lot < 0.2 else row[role].upper() if lot < 0.4 else row[role]
        return row | {role: "" for role in ("phone", "mail") if role in row and self.chance.random() < 0.2}

    def rows(
        self, make: Callable[[], Row], entities: int, again: float, each: Callable[[], Row]
    ) -> list[Row]:
        """Return rows for so many entities, each of which comes `again` with this chance after every row."""
        rows = []
        for entity in range(entities):
            own = make() | {"entity": str(entity)}
            rows.append(own | each())
            while self.chance.random() < again:
                rows.append(self.retyped(own) | each())
        return rows

    def shapes(self) -> dict[str, tuple[Callable[[], list[Row]], str]]:
        """Return each shape's maker of rows, and its columns."""
        chance = self.chance
        buyers = [{"buyer": self.styles["organisation"][1]()} | self.contacts("buyer ") for _ in range(40)]
        brands = [self.writer.coined() for _ in range(30)]

        def firm() -> Row:
            return self.firm() | self.contacts() | {"person": self.writer.full_name()}

        def deal() -> Row:
            return self.event() | chance.choice(buyers)

        def catalogue() -> list[Row]:
            sizes = ("250", "500", "1000")
            names = [{"product": self.writer.product(), "brand": chance.choice(brands)} for _ in range(250)]
            goods = [
                name | {"size": size} for name in names for size in chance.sample(sizes, chance.randint(1, 3))
            ]
            return self.rows(goods.pop, len(goods), 0.15, self.event)

        def register(make: Callable[[], Row]) -> Callable[[], list[Row]]:
            return lambda: self.rows(make, 700, 0.13, deal)

        def ledger(make: Callable[[], Row], each: Callable[[], Row] = deal) -> Callable[[], list[Row]]:
            return lambda: self.rows(make, 250, 0.7, each)

        def signed() -> Row:
            return deal() | {"person": self.writer.full_name()}

        return {
            "firms": (register(firm), "firm,street,postcode,town,phone,date"),
            "members": (register(self.person), "date,given,family,born,street,postcode,town,mail"),
            "mailing": (register(self.person), "buyer,person,street,town"),
            "payments": (ledger(firm), "buyer,date,project,firm"),
            "grants": (ledger(firm), "project,buyer,buyer town,firm,postcode,town,date"),
            "contracts": (
                ledger(firm),
                "buyer,buyer street,buyer postcode,project,firm,street,postcode,town",
            ),
            "orders": (ledger(firm, signed), "date,firm,street,town,phone,person"),
            "donations": (ledger(self.person), "buyer,date,person,town,postcode"),
            "catalogue": (catalogue, "brand,product,size,date"),
        }


def exports(locale: str, seed: int) -> list[LabelledSet]:
    """Return an export of each shape, with clutter before and after its own columns."""
    maker, sets = Maker(locale, seed), []
    words = dict(zip(ROLES.split(), WORDS[locale].split("|"), strict=True))
    for number, (shape, (make, roles)) in enumerate(maker.shapes().items()):
        rows = make()
        maker.chance.shuffle(rows)
        own = [
            pl.Series(" ".join(map(words.get, role.split())), [row[role] or None for row in rows])
            for role in roles.split(",")
        ]
        extra = maker.chance.sample(list(clutter(len(rows), locale, seed + number).values()), 5)
        truth = pl.DataFrame({"entity": [row["entity"] for row in rows]})
        sets.append(
            LabelledSet(
                f"{shape}_{locale[:2]}", shape, (pl.DataFrame([*extra[:2], *own, *extra[2:]]),), truth
            )
        )
    return sets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for number, locale in enumerate(locale for locale in HEADERS if locale in WORDS):
        for labelled in exports(locale, 1000 * args.seed + 20 * number):
            folder = args.out / labelled.name
            folder.mkdir(parents=True, exist_ok=True)
            labelled.tables[0].write_csv(folder / "records.csv")
            labelled.truth.write_csv(folder / "truth.csv")
            (folder / "about.json").write_text(json.dumps({"family": labelled.family}), encoding="utf-8")


if __name__ == "__main__":
    main()
