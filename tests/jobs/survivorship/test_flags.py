import polars as pl
import pytest

import strclust
from strclust.jobs.survivorship.flags import Flag, flag_of
from strclust.jobs.survivorship.members import Members
from strclust.jobs.survivorship.merging import merge
from strclust.jobs.survivorship.preferring import Preference
from strclust.jobs.survivorship.rules import Survivorship
from strclust.jobs.survivorship.units import Part, Unit


def survivor(header, cells, *preferences):
    text = pl.DataFrame({header: cells})
    members = Members(pl.zeros(len(cells), pl.Int64, eager=True).to_numpy(), text, [])
    unit = Unit((Part(header, "category", flag=flag_of(header, text[header])),))
    return merge(members, [unit], Survivorship(preferences)).columns[header].text(header, members)[0]


@pytest.mark.parametrize(
    ("header", "forbidding", "other"),
    [
        ("Do Not Contact", "1", "0"),
        ("HasOptedOutOfEmail", "true", "false"),
        ("npsp__Deceased__c", "TRUE", "FALSE"),
        ("donotphone", "Do Not Allow", "Allow"),
        ("DNC", "x", "-"),
        ("No Mail", "-1", "0"),
        ("Date of death", "2021-03-04", "0000-00-00"),
        ("Do not solicit", "per phone call", "No"),
        ("Werbesperre", "WAHR", "FALSCH"),
        ("Keine Werbung", "ja", "nein"),
        ("Décédé", "oui", "non"),
        ("Ne pas contacter", "O", "N"),
        ("No llamar", "Sí", "No"),
        ("Não contatar", "sim", "não"),
        ("Overleden", "J", "N"),
        ("Nie kontaktować", "tak", "nie"),
        ("Не звонить", "да", "нет"),
        ("配信停止", "はい", "いいえ"),
        ("수신거부", "예", "아니오"),
        ("Email Opt-In", "N", "Y"),
        ("OK to call", "0", "1"),
        ("E-Mail", "no", "yes"),
        ("Einwilligung", "nein", "ja"),
        ("Marketing consent", "withdrawn", "granted"),
        ("Is alive", "false", "true"),
        ("Status", "Unsubscribed", "Subscribed"),
        ("Statut", "Décédée", "Actif"),
        ("Status", "Deceased", "Not deceased"),
    ],
)
def test_what_forbids_contact_beats_the_majority_and_a_preference(header, forbidding, other):
    assert survivor(header, [other, forbidding, other, other], Preference(header, other)) == forbidding


@pytest.mark.parametrize(
    "header", ["note", "Notes", "Phone No", "Contact No", "Nombre", "Country", "Good eats"]
)
def test_an_ordinary_header_is_no_flag(header):
    assert flag_of(header, pl.Series(["555 0111", "call back"])) == Flag.STATUS


def test_a_flag_in_an_unknown_language_survives_since_somebody_set_it():
    assert survivor("Usiwasiliane", ["0", "1", "0"]) == "1"
    assert survivor("VIP", ["0", "1", "0"], Preference("VIP", "0")) == "0"
    assert survivor("Is company", ["1", "0", "1"]) == "1"


def test_two_different_bans_in_one_column_both_survive():
    cells = ["Active", "Do not mail", "Active", "Do not call", "DO NOT MAIL"]
    assert survivor("Status", cells).lower() == "do not call; do not mail"


def test_a_flag_between_the_parts_of_an_address_is_not_one_of_them(customers):
    rows = customers.insert_column(2, pl.Series("No mail", ["", "", "", "", "yes", ""]))
    result = strclust.dedupe(rows, merge=True)
    assert result.table["No mail"].to_list() == ["", "yes", "", ""]
