"""The subject of a table is found, and the other columns count only where the list shows that they should."""

import random
import shlex
from pathlib import Path

import polars as pl
import pytest

import strclust
from benchmarks.clutter import SORTS, cluttered
from benchmarks.damage import nameless
from benchmarks.labelled import LabelledSet
from benchmarks.make_exports import Maker, exports
from strclust.fields.inference.schema import draw_sample
from strclust.matching.layout import table_schema
from strclust.matching.settings import Settings

BACKGROUNDS = Path(__file__).parents[1] / "matching" / "backgrounds"
ADDRESS = ["Street", "Zip", "City"]
COMPARED = {
    "firms": ["Supplier", *ADDRESS, "Phone"],
    "members": ["First name", "Last name", "DOB", *ADDRESS, "Email"],
    "mailing": ["Name", "Street", "City"],
    "payments": ["Supplier"],
    "grants": ["Supplier", "Zip"],
    "contracts": ["Supplier", *ADDRESS],
    "orders": ["Supplier", "Street", "City", "Phone"],
    "donations": ["Name", "City", "Zip"],
    "catalogue": ["Make", "Item", "Size"],
}


def schema_of(table, **settings):
    return table_schema(draw_sample(table), len(table), Settings(**settings))


def compared(table, **settings):
    return [column.name for column in schema_of(table, **settings).columns if column.field]


def parsed(text):
    return pl.read_csv(text.strip().encode(), infer_schema=False)


@pytest.fixture(scope="module")
def made():
    return {labelled.family: labelled for labelled in exports("en_US", 3)}


@pytest.fixture(scope="module")
def lists(made):
    """Lists that have no clutter: names with addresses, lone names of firms, and two tables to link."""
    rows = pl.read_csv(BACKGROUNDS / "mailing.csv.gz", infer_schema=False).sort("entity")[:300]
    people, firms = rows.drop("entity", "household"), made["firms"]
    firm_rows = firms.tables[0].select("Supplier", entity=firms.truth["entity"]).sort("entity")[:300]
    own = people.unique("name", maintain_order=True)[:100]
    links = pl.DataFrame({"left_row": range(1, 101), "right_row": range(1, 101)})
    return {
        "people": LabelledSet("", "", (people,), rows.select("entity")),
        "firms": LabelledSet("", "", (firm_rows.drop("entity"),), firm_rows.select("entity")),
        "links": LabelledSet("", "", (own, own.select(pl.all().str.to_uppercase())), links),
    }


@pytest.mark.parametrize("shape", COMPARED)
def test_each_shape_of_export_is_compared_by_its_subjects_own_columns(made, shape):
    assert compared(made[shape].tables[0]) == COMPARED[shape]


@pytest.mark.parametrize("shape", ["firms", "members", "mailing", "grants", "contracts", "donations"])
def test_the_same_columns_are_chosen_without_headers(made, shape):
    table = made[shape].tables[0]
    places = [int(name[1:]) - 1 for name in compared(nameless(made[shape]).tables[0])]
    assert [table.columns[place] for place in places] == COMPARED[shape]


@pytest.mark.parametrize(("seed", "name"), list(enumerate(["people", "firms", "links"])))
def test_clutter_does_not_move_f1(lists, seed, name):
    clean = lists[name].run().pairs.f1
    assert clean > 0.8
    assert cluttered(lists[name], SORTS, bool(seed % 2), seed).run().pairs.f1 == pytest.approx(
        clean, abs=0.03
    )


@pytest.mark.parametrize("name", ["people", "firms"])
@pytest.mark.parametrize(("seed", "sort"), list(enumerate(SORTS)))
def test_no_sort_of_clutter_is_compared(lists, name, seed, sort):
    (table,) = cluttered(lists[name], [sort], bool(seed % 2), seed).tables
    assert compared(table) == lists[name].tables[0].columns


def test_row_order_does_not_matter(made):
    table = made["contracts"].tables[0]
    assert schema_of(table.sample(fraction=1, shuffle=True, seed=1)) == schema_of(table)


def test_a_second_party_is_named_with_the_option_that_picks_it(made):
    table = made["contracts"].tables[0]
    (warning,) = schema_of(table).warnings
    (columns,) = shlex.split(warning.partition("--columns")[2])
    other = schema_of(table, columns=tuple(columns.split(",")))
    assert columns == "Buying body,Buying body Street,Buying body Zip"
    assert (other.head.name, other.warnings) == ("Buying body", ())


def test_a_name_whose_rows_share_no_contact_is_not_the_subject():
    maker = Maker("en_US", 1)
    staff = [maker.writer.full_name() for _ in range(5)]
    table = pl.DataFrame([{"Name": staff[row % 5]} | maker.contacts() for row in range(100)])
    schema = schema_of(table)
    assert schema.head is None
    assert '"Name" differ in all their contacts' in schema.warnings[0]
    assert schema_of(table, kinds={"Name": "name"}).head.name == "name"


def test_what_the_user_names_is_compared(made):
    table = made["payments"].tables[0]
    assert compared(table, kinds={"Date": "date"}) == ["Date", "Supplier"]
    assert compared(table, columns=("Supplier", "Project")) == ["Project", "Supplier"]


def test_a_steady_column_earns_its_place_and_a_copy_of_it_does_not(made):
    payments = made["payments"]
    trade = payments.truth["entity"].cast(pl.Int64) % 9
    table = payments.tables[0].with_columns(x=trade.cast(pl.String) + "k", y="q" + trade.cast(pl.String))
    assert compared(table) in (["Supplier", "x"], ["Supplier", "y"])


def test_a_plan_beside_a_surname_is_no_given_name():
    maker, chance = Maker("en_US", 2), random.Random(2)
    people = [maker.person() | {"plan": chance.choice(["basic", "premium", "trial"])} for _ in range(200)]
    assert compared(pl.DataFrame(people).select("phone", "plan", last_name="family")) == [
        "phone",
        "last_name",
    ]


def test_a_firm_with_two_owners_is_one():
    result = strclust.dedupe(
        parsed("""
Account Name,Account Owner,Phone,Billing Street
Brightwater Plumbing Inc,Dana Whitlock,518-555-0190,88 Mill St
Brightwater Plumbing Inc,Marcus Ferrell,518-555-0190,88 Mill St
Halvorsen Foundation,Dana Whitlock,612-555-0122,700 Nicollet Ave
""")
    )
    assert result.labels.tolist() == [1, 1, 2]
    assert result.summary.splitlines()[:3] == [
        "Each row was taken for an organisation or a place.",
        "Columns compared:",
        "  Account Name    organisation",
    ]


def test_amounts_do_not_keep_a_vendor_apart():
    rows = parsed("""
vendor,amount
Harbor Point Logistics Inc,120.50
Harbor Point Logistics Inc,8800.00
Kestrel Office Supply,43.10
""")
    result = strclust.dedupe(rows)
    assert result.labels.tolist() == [1, 1, 2]
    assert "  Not compared: amount (number)." in result.summary.splitlines()


@pytest.mark.parametrize("kind", [{}, {"Title": "text", "NAME": "name"}])
def test_a_job_title_is_not_paired_with_a_name(kind):
    left = parsed("""
First Name,Last Name,Title,Mailing Street,Mailing Zip
Robert,Quillen,Software engineer,27 Tanner Row,45402
Susan,Farthing,Head of finance,9 Old Kiln Road,03431
Linda,Voss,Dental nurse,40 Harbor Ln,04530
""")
    right = parsed("""
NAME,ADDR,ZIP
"QUILLEN, ROBERT",27 TANNER ROW,45402
"VOSS, LINDA",40 HARBOR LN,04530
""")
    assert strclust.link(left, right, kind=kind).pairs.tolist() == [[0, 0], [2, 1]]


def test_split_names_are_linked_to_whole_ones_beside_a_team():
    maker = Maker("en_GB", 4)
    teams = [f"{maker.writer.town()} Rovers" for _ in range(8)]
    people = pl.DataFrame([maker.person() | {"team": teams[row % 8]} for row in range(60)])
    left = people.select("team", first_name="given", second_name="family")
    right = people.select(player_name="person", team_title="team")
    assert strclust.link(left, right).pairs.tolist() == [[row, row] for row in range(60)]
