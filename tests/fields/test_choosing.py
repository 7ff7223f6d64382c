"""The subject of a table is found, and the other columns count only where the list shows that they should."""

import random
import shlex
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

import strclust
from benchmarks.clutter import SORTS, cluttered
from benchmarks.damage import nameless
from benchmarks.labelled import LabelledSet
from benchmarks.make_exports import Maker
from strclust.fields import KINDS
from strclust.fields.inference.schema import draw_sample
from strclust.fields.kinds.legal_forms import without_legal_forms
from strclust.matching.layout import link_schema, table_schema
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
    "visits": ["Last name", "First name", "Sex", "DOB", "Phone"],
    "invoices": ["Supplier", "EIN"],
    "expenses": ["Supplier"],
    "permits": ["Supplier", "Phone"],
}


def schema_of(table, **settings):
    return table_schema(draw_sample(table), len(table), Settings(**settings))


def compared(table, **settings):
    return [column.name for column in schema_of(table, **settings).columns if column.field]


def parsed(text):
    return pl.read_csv(text.strip().encode(), infer_schema=False)


@pytest.fixture(scope="module")
def made():
    maker = Maker("en_US", 3)
    made = {shape: maker.export(shape, 400) for shape in COMPARED}
    for shape in ("grants", "payments"):  # Their bodies are not registered, and so may have namesakes.
        (table,) = made[shape].tables
        made[shape] = replace(
            made[shape],
            tables=(table.with_columns(without_legal_forms(table["Supplier"]).alias("Supplier")),),
        )
    return made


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


def test_across_two_scripts_only_a_shared_number_proves_itself():
    names = [
        [writer.full_name() for _ in range(150)]
        for writer in (Maker(at, 1).writer for at in ("en_US", "zh_CN"))
    ]
    numbers = [f"K{number}-{number % 7}" for number in random.Random(1).sample(range(10**5, 10**6), 150)]
    tables = tuple(pl.DataFrame({"name": own, "Nr": numbers}) for own in names)
    left, right = cluttered(LabelledSet("", "", tables, pl.DataFrame()), SORTS, True, 1).tables
    columns = link_schema(draw_sample(left), draw_sample(right), (150, 150), Settings()).left_columns
    assert [column.name for column in columns if column.field] == ["name", "Nr"]


def test_names_under_one_header_are_paired_though_one_side_passes_for_text():
    writer = Maker("en_US", 1).writer
    owners = 20 * ["Dana Whitlock", "Marcus Ferrell", "Priya Anand"]
    left, right = (
        pl.DataFrame({"x": [make() for _ in owners], "Owner": owners})
        for make in (writer.full_name, writer.product)
    )
    stacking = link_schema(draw_sample(left), draw_sample(right), (60, 60), Settings())
    assert stacking.left_columns[0].field == stacking.right_columns[0].field is not None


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
    trade = payments.truth["entity"].cast(pl.Int64) % 41
    table = payments.tables[0].with_columns(x=trade.cast(pl.String) + "k", y="q" + trade.cast(pl.String))
    assert compared(table) in (["Supplier", "x"], ["Supplier", "y"])
    assert compared(payments.tables[0].with_columns(x=(trade % 3).cast(pl.String) + "k")) == ["Supplier"]


def test_two_sums_with_many_decimals_are_no_position():
    maker = Maker("en_US", 4)
    rows = pl.DataFrame(maker.rows("firm", 0.1, 100, 5))
    assert compared(rows.select("firm", a="rate", b="converted")) == ["firm"]
    assert compared(rows.select("firm", a="latitude", b="longitude")) == ["firm", "a", "b"]


def test_a_registered_firm_that_moves_is_still_one(made):
    table = made["grants"].tables[0].with_columns(pl.col("Supplier") + " GmbH")
    assert compared(table) == ["Supplier"]
    assert compared(table, kinds={"Zip": "postcode"}) == ["Supplier", "Zip"]


def test_a_column_that_is_mostly_blank_is_no_company_for_a_name(made):
    entities = made["payments"].truth["entity"].cast(pl.Int64)
    ruling = pl.when(entities % 6 == 0).then((entities * 71 + 10_000).cast(pl.String))
    assert compared(made["payments"].tables[0].select("Supplier", Ruling=ruling)) == ["Supplier"]


def test_a_county_tells_namesakes_apart_in_a_register():
    maker = Maker("en_US", 5)
    schools = [
        {"School": maker.firm()["firm"], "County": f"{maker.writer.town()} County"} for _ in range(200)
    ]
    namesakes = [school | {"County": schools[-at]["County"]} for at, school in enumerate(schools[:20], 1)]
    assert compared(pl.DataFrame([*schools, *schools[30:45], *namesakes])) == ["School", "County"]


def test_rows_that_only_their_streets_keep_apart_are_pointed_out(made):
    table = made["permits"].tables[0].drop("Phone")
    result = strclust.dedupe(table)
    assert 'differ in "Works Street"' in result.facts["warnings"][-1]
    assert result.facts["warnings"][-1].endswith("--columns Supplier")
    assert result.facts["warnings"][-1] in result.summary.splitlines()


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"name and address"}))
def test_a_kind_that_the_user_gives_stands_whatever_the_values(made, kind):
    table = made["mailing"].tables[0][:40].select("Name", "Street", "Buying body")
    columns = schema_of(table, kinds={"Name": "name", "Buying body": kind}).columns
    assert [column.kind for column in columns] == ["name", "address", kind]
    assert all(column.field for column in columns)


def test_every_column_that_the_user_lists_is_compared(made):
    table = made["firms"].tables[0].with_columns(Active=pl.lit("yes"), Created=pl.lit("2020-01-02 10:11"))
    assert compared(table, columns=tuple(table.columns)) == table.columns


@pytest.fixture(scope="module")
def staff():
    """Rows in which people recur, and share a few employers."""
    return pl.DataFrame(Maker("pt_BR", 8).rows("person", 0.6, 600, 10))


def naming(table):
    schema = schema_of(table)
    return [column.name for column in schema.columns if column.field == schema.head.name]


@pytest.mark.parametrize(
    ("columns", "subject"),
    [
        ({"School name": "employer", "Teacher name": "person"}, ["Teacher name"]),
        ({"Project": "project", "Project leader": "person", "Host": "employer"}, ["Project leader"]),
        ({"a": "employer", "b": "filed", "c": "town"}, ["b"]),
        ({"a": "family", "b": "street", "c": "born", "d": "mail", "e": "given"}, ["a", "e"]),
        (
            {"Last": "family", "First": "given", "a": "date", "b": "sum", "Host surname": "official"},
            ["Last", "First"],
        ),
        ({"Name": "person", "First payment": "job"}, ["Name"]),
    ],
)
def test_the_columns_that_name_a_person(staff, columns, subject):
    assert naming(staff.select(**columns)) == subject


def test_a_trading_name_is_no_second_party(made):
    table = made["orders"].tables[0].drop("Name")
    assert schema_of(table.with_columns(AKA="Supplier")).warnings == ()


def test_a_date_at_the_end_of_a_month_is_no_birth_date(made):
    table = made["firms"].tables[0].select("Supplier", "Street", x=pl.lit("2015-06-30"))
    assert [column.kind for column in schema_of(table).columns] == ["organisation", "address", "constant"]


def test_a_label_does_not_name_the_rows_that_lack_a_person(staff):
    table = staff.select(
        name=pl.when(pl.int_range(pl.len()) % 9 > 0).then("person"), Company=pl.lit("Kestrel Supply Ltd")
    )
    assert compared(table) == ["name"]


def test_the_street_of_one_person_who_fills_the_list_is_compared():
    chance, person = random.Random(1), {"first": "Margaret", "last": "Okafor", "street": "18 Tanner Row"}

    def mistyped(text):
        at = chance.randrange(len(text))
        return text[:at] + chance.choice([text[at], chance.choice("aeiostn")]) + text[at + 1 :]

    table = pl.DataFrame([{name: mistyped(text) for name, text in person.items()} for _ in range(3000)])
    assert compared(table) == table.columns


def test_five_owners_do_not_name_the_firms():
    maker = Maker("en_US", 6)
    owners = [maker.writer.full_name() for _ in range(5)]
    rows = pl.DataFrame([maker.firm() | {"owner": owners[row % 5]} for row in range(100)])
    table = rows.select(pl.col("owner").alias("Account Owner"), "firm", "phone", "street", "town")
    assert strclust.dedupe(table.rename({"firm": "Account Name"})).labels.max() == 100


def test_a_count_is_no_postcode_and_a_year_of_filing_no_birth_date(lists):
    people, chance = lists["people"].tables[0], random.Random(7)
    counts, years = (
        [str(chance.randint(*span)) for _ in range(300)] for span in ((10_000, 99_999), (1985, 2020))
    )
    assert compared(people.with_columns(n=pl.Series(counts), year=pl.Series(years))) == people.columns


def test_a_header_that_starts_with_source_may_name_the_row(lists):
    table = lists["people"].tables[0].rename(lambda name: f"source_{name}")
    assert compared(table.with_columns(source=pl.lit("crm"))) == table.columns


def test_a_dummy_mail_address_that_the_sample_lacks_is_blank():
    sample = pl.DataFrame({"name": ["Ann Lee", "Tom Voss"], "mail": ["ann@post.example", "tv@post.example"]})
    (mail,) = (field for field in schema_of(sample).fields if field.name == "mail")
    slots = mail.encode(pl.DataFrame({"mail": ["noemail@none.com", "ann@post.example"]})).slots
    assert slots.any(axis=1).tolist() == [False, True]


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
