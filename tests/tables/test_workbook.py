import datetime
import re
import zipfile

import openpyxl
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from strclust import StrclustError
from strclust.tables import Reading, Table, load, numbers, write
from strclust.tables.xlsx.number_formats import show_date, show_number


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (754, "General", "754"),
        (754.0, "@", "754"),
        (4111111111111110, "General", "4111111111111110"),
        (0.1 + 0.2, "General", "0.3"),
        (21341234, "00000\\-0000", "02134-1234"),
        (9375550111, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(937) 555-0111"),
        (5550111, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "555-0111"),
        (612345678, '0#" "##" "##" "##" "##', "06 12 34 56 78"),
        (2.675, "0.00", "2.68"),
        (2.5, "0.0#", "2.5"),
        (0, "0", "0"),
        (0.256, "0.0%", "25.6%"),
        (-1234.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "($1,234.50)"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (-3, "0;[Red]0", "-3"),
    ],
)
def test_numbers_read_as_shown(value, code, shown):
    assert show_number(value, code) == shown


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("mm-dd-yy", "1985-07-02"),
        ("m/d/yyyy", "7/2/1985"),
        ("DD.MM.YYYY", "02.07.1985"),
        ("d-mmm-yy", "2-Jul-85"),
        ("[$-409]mmmm\\ d\\,\\ yyyy;@", "July 2, 1985"),
        ("yyyy-mm-dd h:mm:ss", "1985-07-02 14:05:09"),
    ],
)
def test_dates_read_as_shown(code, shown):
    assert show_date(datetime.datetime(1985, 7, 2, 14, 5, 9), code) == shown


@pytest.fixture
def export(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "export.xlsx") as book:
        book.add_worksheet("Read me").write(0, 0, "Exported by the shop")
        sheet = book.add_worksheet("Customers")
        sheet.write(0, 1, "Customers in March")
        sheet.write_row(2, 1, ["name", "zip", "born", "paid"])
        for row, (name, code) in {3: ("Ann", 754), 5: ("Bo\rb", "K1A")}.items():
            sheet.write(row, 1, name)
            sheet.write(row, 2, code, book.add_format({"num_format": "00000"}))
            sheet.write(row, 3, datetime.date(1985, 7, row), book.add_format({"num_format": "dd/mm/yyyy"}))
        sheet.write(3, 4, 1.234, book.add_format({"num_format": "0.0"}))
        sheet.write_formula(5, 4, "=1+1", value=2)
    return tmp_path / "export.xlsx"


def test_the_table_is_found_and_read_as_shown(export):
    table = load(export)
    assert table.names == ["name", "zip", "born", "paid"]
    assert table.text.rows() == [("Ann", "00754", "03/07/1985", "1.2"), ("Bo\rb", "K1A", "05/07/1985", "2")]
    for said in ('sheet "Customers"', '"Read me"', "Customers in March", "1 empty row"):
        assert said in table.describe()
    assert numbers(table, "paid").tolist() == [1.234, 2]


def test_a_sheet_is_chosen_by_name_or_number(export):
    assert load(export, Reading(sheet="read me")).source.sheet == "Read me"
    assert load(export, Reading(sheet=2)).source.sheet == "Customers"
    with pytest.raises(StrclustError, match='Did you mean "Customers"'):
        load(export, Reading(sheet="Costumers"))


def test_numbers_and_dates_stay_what_they_were(export, tmp_path):
    write(load(export), tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [cell.value for cell in cells] == ["Ann", 754, datetime.datetime(1985, 7, 3), 1.234]
    assert load(tmp_path / "out.xlsx").text.equals(load(export).text)


def test_text_stays_text(tmp_path):
    cells = ["=1+1", "{=A1}", "+1", "@x", "http://a.example", "007", "<r><t>x</t></r>", "_x0041_", " a\x01"]
    write(Table.of({"=name": cells}), tmp_path / "out.xlsx")
    xml = zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<f" not in xml
    assert b"hyperlink" not in xml
    assert load(tmp_path / "out.xlsx").text["=name"].to_list() == cells


def test_a_formula_that_was_never_calculated_is_not_lost(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["name"])
    book.active.append(["=Ann"])
    book.save(tmp_path / "list.xlsx")
    assert load(tmp_path / "list.xlsx").text.rows() == [("=Ann",)]


def test_cells_are_those_that_openpyxl_reads(tmp_path):
    for name, options in {"a": {}, "b": {"constant_memory": True, "date_1904": True}}.items():
        with xlsxwriter.Workbook(path := tmp_path / f"{name}.xlsx", options) as book:
            sheet, day = book.add_worksheet(), book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
            sheet.write_row(0, 0, ["name", *[""] * 26, "note"])
            sheet.write_rich_string(1, 0, "Zoë ", book.add_format({"bold": True}), "<&> 😀")
            sheet.write(1, 27, -1.5e-7)
            sheet.write(2, 3, datetime.datetime(1999, 12, 31, 23, 59, 59), day)
            sheet.write_formula(2, 27, "=A1", value="name")
        expected = openpyxl.load_workbook(path, data_only=True).active.iter_rows(min_row=2, values_only=True)
        assert load(path).text.rows() == [tuple(str(cell or "") for cell in row) for row in expected]


def test_openpyxl_reads_what_is_written_across_batches(tmp_path, monkeypatch):
    monkeypatch.setattr("strclust.tables.xlsx.writing._CELLS_AT_ONCE", 8)
    columns = {
        "name": ["Zoë <&> 😀", "", " padded ", "two\nlines", "img_x1920"],
        "count": [1, None, -3, 10**15, 0],
        "share": [0.5, 1e-9, float("inf"), 2.0, None],
    }
    write(Table.of(columns), tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx", read_only=True).active
    assert list(sheet.values) == [
        ("name", "count", "share"),
        ("Zoë <&> 😀", 1, 0.5),
        (None, None, 1e-9),
        (" padded ", -3, "inf"),
        ("two\nlines", str(10**15), 2),
        ("img_x1920", 0, None),
    ]
    assert [sheet[at].number_format for at in ("A1", "A2", "B2", "C2")] == ["@", "@", "0", "General"]
    assert (sheet["A1"].font.bold, sheet["A2"].font.bold) == (True, False)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.lists(st.sampled_from(["_x0041", "_", "\r", "\x00", "&lt;", "]]>", " ", "\uffff", "é"]))))
def test_any_text_comes_back(tmp_path_factory, pieces):
    cells, path = ["Ann" + "".join(cell) for cell in pieces], tmp_path_factory.mktemp("any") / "out.xlsx"
    write(Table.of({"name": pl.Series(cells, dtype=pl.String)}), path)
    assert load(path).text["name"].to_list() == cells


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r' r="\w+"', ""),
        (r' r="B\d+"', ""),
        (r"(</?)(?=\w)|xmlns(?==)", lambda m: f"{m[1]}x:" if m[1] else "xmlns:x"),
    ],
    ids=["no references", "some references", "a prefix"],
)
def test_other_programs_spellings_of_a_long_sheet_read_alike(tmp_path, pattern, replacement):
    table = Table.of({"name": [f"Ann {n}" for n in range(500)], "count": range(500), "town": ["Keene"] * 500})
    write(table, tmp_path / "ours.xlsx")
    with (
        zipfile.ZipFile(tmp_path / "ours.xlsx") as ours,
        zipfile.ZipFile(tmp_path / "other.xlsx", "w") as other,
    ):
        for part in ours.namelist():
            text = ours.read(part).decode()
            other.writestr(part, re.sub(pattern, replacement, text) if "sheet1" in part else text)
    assert load(tmp_path / "other.xlsx").text.equals(table.text)


def test_what_a_sheet_cannot_hold_is_refused(tmp_path):
    with pytest.raises(StrclustError, match="32,767 characters"):
        write(Table.of({"note": ["x" * 40_000]}), tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())
