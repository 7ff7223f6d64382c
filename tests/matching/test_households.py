import pytest

import strclust

HEADER = "name|address|birth_date|email"


def households(rows):
    return strclust.dedupe(rows, households=True).households.tolist()


@pytest.mark.parametrize(("layout", "least"), [("people", 0.9), ("mailing", 0.85)])
def test_each_cluster_lies_in_one_household_and_most_are_right(request, layout, least):
    generated = request.getfixturevalue(layout)
    result = strclust.dedupe(generated.rows, households=True)
    assert len(set(zip(result.labels, result.households, strict=True))) == result.labels.max()
    assert strclust.evaluate(result.households, generated.households).f1 > least
    assert result.labels.tolist() == strclust.dedupe(generated.rows).labels.tolist()


def test_tags_relate_one_person_housemates_and_strangers(table):
    rows = table(
        "name|address",
        "Walter Lindqvist|604 Juniper Rd, Bemidji",
        "LINDQVIST, Walter|604 Juniper Road, Bemidji",
        "Bernice Lindqvist|604 Juniper Rd, Bemidji",
        "Osric Pellow|14 Netmender St, Wareham",
    )
    first, *others = strclust.dedupe(rows, households=True).tags
    assert [strclust.relation(first, other) for other in others] == [1, 0.5, 0]


def test_a_mover_does_not_chain_two_homes(table):
    rows = table(
        HEADER,
        "Marisol Ekdahl|18 Ferry Rd, Burlington|1983-09-17|marisol@mail.example",
        "Marisol Ekdahl|4471 Saguaro Loop, Mesa|1983-09-17|marisol@mail.example",
        "Gustav Ekdahl|18 Ferry Rd, Burlington|1951-02-22|gustav@mail.example",
        "Trevor Ekdahl|4471 Saguaro Loop, Mesa|1980-06-13|trevor@mail.example",
    )
    before, after, father, husband = households(rows)
    assert before == after
    assert father != husband
    assert before in (father, husband)


@pytest.mark.parametrize(
    ("one", "other", "shared"),
    [
        ("12 Cobbler Ln, Nashua", "12 Cobbler Lane, Nashua", True),
        ("90 Park Ave Apt 6B, Ames", "90 Park Avenue #6b, Ames", True),
        ("90 Park Ave Apt 6B, Ames", "90 Park Ave Apt 6D, Ames", False),
        ("12 Cobbler Ln, Nashua", "14 Cobbler Ln, Nashua", False),
        ("12 Main St, Nashua, NH 03060", "12 Main St, Tucson, AZ 85701", False),
        ("210 W 5th Ave, Gary", "210 W 6th Ave, Gary", False),
        ("300 E Tamarind St, Ocala", "300 W Tamarind St, Ocala", False),
        ("PO Box 418, Ely", "PO Box 419, Ely", False),
        ("Nashua, NH", "Nashua, NH", False),
        ("unknown", "unknown", False),
        ("", "", False),
    ],
)
def test_who_shares_a_home(table, one, other, shared):
    rows = table(
        "name|address", f"Joan Merriweather|{one}", f"Omar Baptiste|{other}", "Ada Voss|9 Kiln Rd, Keene"
    )
    assert households(rows) == ([1, 1, 2] if shared else [1, 2, 3])


def test_a_row_without_its_flat_does_not_chain_two_flats(table):
    rows = table(
        "name|address",
        "Minh Nguyen|500 Harbor Dr Apt 12, Tacoma",
        "Lan Nguyen|500 Harbor Dr, Tacoma",
        "Peter Nguyen|500 Harbor Dr Apt 31, Tacoma",
    )
    first, _, last = households(rows)
    assert first != last


def test_households_need_an_address(people):
    with pytest.raises(strclust.StrclustError, match="address"):
        strclust.dedupe(people.rows.select("first_name", "last_name", "email"), households=True)
