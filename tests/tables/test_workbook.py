import datetime
import re
import struct
import zipfile
from pathlib import Path

import openpyxl
import polars as pl
import pytest
import xlsxwriter
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from odf import number, opendocument, text
from odf import table as odf_table

from strclust import StrclustError
from strclust.tables import Column, Reading, Table, load, numbers, write
from strclust.tables.workbooks.number_formats import show_number

FILES = Path(__file__).with_name("files")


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
        (2.675, "0.00", "2.675"),
        (0.1 + 0.2, "0.00", "0.30"),
        (1234567, '#,##0,"K"', "1234567"),
        (2.5, "0.0#", "2.5"),
        (0, "0", "0"),
        (0.256, "0.0%", "25.6%"),
        (-1234.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "($1,234.50)"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (-3, "0;[Red]0", "-3"),
    ],
)
def test_numbers_read_as_shown_unless_that_hides_digits(value, code, shown):
    assert show_number(value, code) == shown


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
    assert table.text.rows() == [("Ann", "00754", "1985-07-03", "1.234"), ("Bo\rb", "K1A", "1985-07-05", "2")]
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
    monkeypatch.setattr("strclust.tables.workbooks.writing._CELLS_AT_ONCE", 8)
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
def test_other_programs_spellings_of_a_long_sheet_read_alike(tmp_path, monkeypatch, pattern, replacement):
    monkeypatch.setattr("strclust.tables.workbooks.cell_formats._BYTES_AT_ONCE", 9000)
    monkeypatch.setattr("strclust.tables.workbooks.book._CELLS_AT_ONCE", 400)
    table = Table.of(
        {"name": [f"Ann {n}" for n in range(500)], "zip": [f"{n:0{3 + n % 3}}" for n in range(500)]}
    )
    with xlsxwriter.Workbook(tmp_path / "ours.xlsx") as book:
        (sheet := book.add_worksheet()).write_row(0, 0, table.names)
        for row, (name, code) in enumerate(table.text.iter_rows(), 1):
            sheet.write(row, 0, name)
            sheet.write(row, 1, int(code), book.add_format({"num_format": "0" * len(code)}))
    with (
        zipfile.ZipFile(tmp_path / "ours.xlsx") as ours,
        zipfile.ZipFile(tmp_path / "other.xlsx", "w") as other,
    ):
        for part in ours.namelist():
            xml = ours.read(part).decode()
            other.writestr(part, re.sub(pattern, replacement, xml) if "sheet1" in part else xml)
    assert load(tmp_path / "other.xlsx").text.equals(table.text)


def test_what_a_sheet_cannot_hold_is_refused(tmp_path):
    with pytest.raises(StrclustError, match="32,767 characters"):
        write(Table.of({"note": ["x" * 40_000]}), tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["backslash_parts", "part_case", "empty_style", "text_then_runs"])
def test_what_excel_opens_is_read(name):
    assert load(FILES / f"{name}.xlsx").text.row(0) == ("Ann Lee", "45402")


@pytest.mark.parametrize("name", ["born_era", "born_1920s", "formats"])
def test_a_date_is_its_value_whatever_its_format(name, tmp_path):
    values = [row[1] for row in openpyxl.load_workbook(FILES / f"{name}.xlsx").active.values][1:]
    dates = {row: f"{day:%Y-%m-%d}" for row, day in enumerate(values) if isinstance(day, datetime.date)}
    assert len(dates) > 5
    for suffix in (".csv", ".xlsx"):
        write(load(FILES / f"{name}.xlsx"), out := tmp_path / f"out{suffix}")
        assert load(out).text[list(dates), 1].str.head(10).to_list() == list(dates.values())


def test_times_errors_and_early_dates(tmp_path):
    cells = [
        (0.5, "h:mm"),
        (1.5, "[h]:mm"),
        (59, "d/m/yy"),
        (-365, "d/m/yy"),
        (30000.25, "d/m/yy"),
        (True, "0"),
    ]
    with xlsxwriter.Workbook(path := tmp_path / "list.xlsx") as book:
        (sheet := book.add_worksheet()).write(0, 0, "value")
        for row, (value, code) in enumerate(cells, 1):
            sheet.write(row, 0, value, book.add_format({"num_format": code}))
        sheet.write_formula(7, 0, "=NA()", value="#N/A")
    shown = ["12:00:00", "36:00:00", "1900-02-28", "1898-12-30", "1982-02-18 06:00:00", "TRUE", "#N/A"]
    write(load(path), tmp_path / "out.xlsx")
    assert (
        load(path).column("value").to_list() == load(tmp_path / "out.xlsx").column("value").to_list() == shown
    )


def test_a_title_that_excel_forbids_is_shortened(tmp_path):
    write(load(FILES / "long_title.xlsx"), tmp_path / "out.xlsx")
    assert load(tmp_path / "out.xlsx").source.sheet == "A very long sheet name over 31"


def test_formatted_blanks_below_the_table_are_no_rows(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "list.xlsx") as book:
        (sheet := book.add_worksheet()).write_column(0, 0, ["name", "Ann"])
        sheet.write_blank(1_048_575, 3000, None, book.add_format({"num_format": "00000"}))
    assert load(path).describe().endswith("1 row from " + f'{path} (sheet "Sheet1").')


def test_a_cell_too_far_from_the_table_is_refused(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "list.xlsx") as book:
        (sheet := book.add_worksheet()).write_column(0, 0, ["name", "Ann"])
        sheet.write(1_048_575, 16_000, "stray")
    with pytest.raises(StrclustError, match="far from its table"):
        load(path)


def test_xls(tmp_path):
    sheet = (book := xlwt.Workbook()).add_sheet("People")
    for column, (header, value, code) in enumerate(
        [("name", "Zoë", "@"), ("zip", 754, "00000"), ("born", datetime.date(1925, 3, 24), "d/m/yy")], 1
    ):
        sheet.write(2, column, header)
        sheet.write(3, column, value, xlwt.easyxf(num_format_str=code))
    book.save(tmp_path / "list.xls")
    assert load(tmp_path / "list.xls").text.to_dicts() == [
        {"name": "Zoë", "zip": "00754", "born": "1925-03-24"}
    ]


def test_ods(tmp_path):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), odf_table.Table(name="People")
    book.spreadsheet.addElement(sheet)
    book.styles.addElement(padded := number.NumberStyle(name="padded"))
    padded.addElement(number.Number(minintegerdigits=5))
    words = {"valuetype": "string"}
    record = {
        "Zoë": words,
        "00754": {"valuetype": "float", "value": 754},
        "24/03/25": {"valuetype": "date", "datevalue": "1925-03-24"},
    }
    for cells in (dict.fromkeys(["name", "zip", "born"], words), record):
        sheet.addElement(row := odf_table.TableRow())
        row.addElement(odf_table.TableCell(numbercolumnsrepeated=2))
        for shown, stored in cells.items():
            row.addElement(cell := odf_table.TableCell(**stored))
            cell.addElement(text.P(text=shown))
    book.save(tmp_path / "list.ods")
    assert load(tmp_path / "list.ods").text.to_dicts() == [
        {"name": "Zoë", "zip": "00754", "born": "1925-03-24"}
    ]


def test_xlsb(tmp_path):
    """No library writes this format, so the test spells out the few records that it needs."""

    def record(kind, body=b""):
        return (
            (bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7]))
            + bytes([len(body)])
            + body
        )

    def string(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    rows = b""
    for row, cells in enumerate([["name", "zip"], ["Zoë", 45402]]):
        rows += record(0, struct.pack("<I13x", row))
        for column, cell in enumerate(cells):
            kind, value = (6, string(cell)) if isinstance(cell, str) else (5, struct.pack("<d", cell))
            rows += record(kind, struct.pack("<II", column, 0) + value)
    sheets = record(156, struct.pack("<II", 0, 1) + string("rId1") + string("People"))
    link = '<Relationships><Relationship Id="rId1" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
    with zipfile.ZipFile(path := tmp_path / "list.xlsb", "w") as book:
        book.writestr("_rels/.rels", link.format(kinds + "officeDocument", "xl/workbook.bin"))
        book.writestr(
            "xl/workbook.bin", record(131) + record(143) + sheets + record(144) + record(157) + record(132)
        )
        book.writestr("xl/_rels/workbook.bin.rels", link.format(kinds + "worksheet", "worksheets/sheet1.bin"))
        extent = record(148, struct.pack("<4I", 0, 1, 0, 1))
        book.writestr(
            "xl/worksheets/sheet1.bin", record(129) + extent + record(145) + rows + record(146) + record(130)
        )
    assert load(path).text.to_dicts() == [{"name": "Zoë", "zip": "45402"}]


def test_a_missing_side_is_written_blank(export, tmp_path):
    table = load(export)
    gapped = tuple(Column(column.header, column.cells.gather([0, None])) for column in table.columns)
    write(Table(gapped).with_columns({"row": [None, 7]}), tmp_path / "out.xlsx")
    assert load(tmp_path / "out.xlsx").text.rows() == [(*table.text.row(0), ""), ("", "", "", "", "7")]
