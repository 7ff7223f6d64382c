"""Columns are known by their headers in five languages, and by their values without any."""

from pathlib import Path

import polars as pl
import pytest

import strclust
from strclust.fields import KINDS
from strclust.fields.inference.headers import hints
from strclust.fields.inference.recognise import kind_named

HEADERS = {
    "given name": "First Name|firstName|FNAME|Forename|Prénom|Vorname|Primeiro nome|Nombre de pila",
    "family name": "Last Name|SURNAME|family_name|Apellidos|Nom de famille|Nachname|Sobrenome",
    "birth date": "DOB|Birthday|Fecha de nacimiento|Date de naissance|Geburtsdatum|Data de nascimento",
    "address": "Street Address|Address Line 1|Dirección|Adresse|Straße|Endereço|Morada",
    "place": "City|Billing City|Town|Ciudad|Ville|Wohnort|Cidade",
    "postcode": "ZIP|Postal Code|ShippingZip|Código postal|Code postal|PLZ|CEP",
    "phone": "Phone Number|Mobile|Customer phone|Teléfono|Téléphone|Telefonnummer|Celular",
    "mail": "E-mail Address|email2|Correo electrónico|Courriel|E-Mail-Adresse|Endereço de e-mail",
    "organisation": "Company Name|Organization|Empresa|Raison sociale|Firma|Razão social",
    "web address": "Website|URL|Sitio web|Site web|Webseite",
    "latitude": "lat|Latitud|Breitengrad",
}
BACKGROUNDS = Path(__file__).parents[1] / "matching" / "backgrounds"


def kinds(rows, **options):
    return [column.kind for column in strclust.dedupe(rows, **options).columns]


@pytest.mark.parametrize(
    ("header", "kind"), [(header, kind) for kind, headers in HEADERS.items() for header in headers.split("|")]
)
def test_header_hints(header, kind):
    assert hints(header)[:1] == [kind]


@pytest.mark.parametrize("header", ["", "c1", "Column 7", "???"])
def test_empty_headers_hint_nothing(header):
    assert hints(header) == []


@pytest.mark.parametrize("size", [30, 2000])
@pytest.mark.parametrize("layout", ["full", "mailing"])
def test_values_alone_show_what_the_headers_say(layout, size):
    rows = pl.read_csv(BACKGROUNDS / f"{layout}.csv.gz", infer_schema=False).drop("entity", "household")[
        :size
    ]
    nameless = rows.rename({name: f"c{index}" for index, name in enumerate(rows.columns)})
    assert kinds(nameless) == kinds(rows) == [hints(name)[0] for name in rows.columns]


@pytest.mark.parametrize(
    ("header", "pattern"), [("name", "{given} (given name)"), ("x", "{year} {family} Road Race")]
)
def test_a_lone_column_of_titles_is_no_person_and_no_address(header, pattern):
    rows = pl.read_csv(BACKGROUNDS / "full.csv.gz", infer_schema=False)[
        "first_name", "last_name"
    ].drop_nulls()
    titles = [
        pattern.format(given=given, family=family, year=1950 + at) if at % 3 or header == "x" else given
        for at, (given, family) in enumerate(rows[:60].rows())
    ]
    assert kinds(pl.DataFrame({header: titles})) in (["text"], ["organisation"])


def test_values_outrank_a_wrong_header_and_the_user_outranks_both():
    rows = pl.DataFrame({"phone": ["ann@mail.example", "tom@post.example", "eve@mail.example"]})
    assert kinds(rows) == ["mail"]
    assert kinds(rows, kind={"phone": "text"}) == ["text"]


def test_every_kind_can_be_named_and_a_slip_gets_a_suggestion():
    assert [kind_named(kind.upper().replace(" ", "_")) for kind in KINDS] == list(KINDS)
    with pytest.raises(strclust.StrclustError, match="postcode"):
        kind_named("pstcode")
