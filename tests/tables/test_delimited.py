import csv
import gzip
import io
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import strclust
from strclust import StrclustError
from strclust.tables import Reading, load, write

FILES = Path(__file__).with_name("files")
HEADER = ["name", "address", "zip"]
ROWS = [
    ("José Muñoz", "12 Calle Mayor, 3", "00754"),
    ("Null", 'The "Old" Mill\nBoston', "02134"),
    ("NA", "", "1970"),
]


def spelled(rows, delimiter=",", newline="\n", **options):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\r\n", **options)
    lines = []
    for row in rows:
        writer.writerow(row)
        lines.append(text.getvalue()[:-2] + newline)
        text.seek(0), text.truncate()
    return "".join(lines)


CLEAN = spelled([HEADER, *ROWS])


@pytest.fixture
def read(tmp_path):
    def read(data, name="list.csv", **reading):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return load(tmp_path / name, Reading(**reading))

    return read


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_spelling_is_read_and_written_back_the_same(read, tmp_path, delimiter, newline, encoding):
    data = spelled([HEADER, *ROWS], delimiter, newline).encode(encoding)
    table = read(data)
    assert (table.names, table.text.rows(), table.source.notes) == (HEADER, ROWS, ())
    write(table, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == data


@pytest.mark.parametrize(
    ("data", "note"),
    [
        ("sep=;\n" + spelled([HEADER, *ROWS], ";"), None),
        (spelled([HEADER, *ROWS], quoting=csv.QUOTE_ALL), None),
        (spelled([[*row, ""] for row in [HEADER, *ROWS]]), None),
        (spelled([HEADER, *([*row, "", " "] for row in ROWS)]), None),
        (CLEAN.replace("name,address", " name , address"), None),
        (CLEAN.replace(',"12', ', "12'), None),
        (CLEAN.rstrip(), None),
        (gzip.compress(CLEAN.encode()), None),
        ("Customers\n" + CLEAN, 'line 1 ("Customers")'),
        ("Customers,,\n,,\n" + CLEAN, "1 title line"),
        ("Customers, March 2024\nExported,2024-03-01\n\n" + CLEAN, "2 title lines"),
        ("Customers, all, by name\n\n" + CLEAN, "1 title line"),
        ('"Gold" members\n' + CLEAN, "1 title line"),
        ("```csv\n" + CLEAN + "```\n", None),
        ("Who,Where,Contact details\n" + CLEAN, "1 title line"),
        (CLEAN.replace("zip\n", "zip\n----,---,--\n"), "1 line under the header"),
        (CLEAN.replace("zip\n", "zip\n1,2,3\n"), "1 line under the header"),
        (CLEAN.replace("NA,", "name,address,zip\nNA,"), "1 repeated header"),
        ("Person,,Place\n" + CLEAN, "1 title line"),
        (CLEAN.replace("NA,", "\n  \n,,\nNA,") + "\n", "4 empty rows"),
    ],
)
def test_a_messy_file_gives_the_clean_rows_and_says_what_it_left_out(read, data, note):
    table = read(data)
    assert (table.names, table.text.rows()) == (HEADER, ROWS)
    assert note in table.describe() if note else not table.source.notes


@pytest.mark.parametrize(
    ("data", "names", "rows"),
    [
        ("name,city,zip\nAnn\nBo,Salem\n", ["name", "city", "zip"], [("Ann", "", ""), ("Bo", "Salem", "")]),
        ("name,name,\na,b,c\n", ["name", "name_2", "column_3"], [("a", "b", "c")]),
        (",name\n0,Ann\n1,Bo\n", ["column_1", "name"], [("0", "Ann"), ("1", "Bo")]),
        ("name,,\nAnn,Lee,Salem\n", ["name", "column_2", "column_3"], [("Ann", "Lee", "Salem")]),
        ("country,2019,2020\nPeru,31,33\n", ["country", "2019", "2020"], [("Peru", "31", "33")]),
        ("0,1\n7,8\n", ["0", "1"], [("7", "8")]),
        ('item,size\ndisk,5"\ntape,8"\n', ["item", "size"], [("disk", '5"'), ("tape", '8"')]),
        ('name,id\n"Bob" Lee,1\n"A "B" C",2\n', ["name", "id"], [('"Bob" Lee', "1"), ('"A "B" C"', "2")]),
        ("name\nLee, Ann\nDoe, Bo\n", ["name"], [("Lee, Ann",), ("Doe, Bo",)]),
        ("Guests\nLee, Ann\nDoe, Bo\n", ["Guests"], [("Lee, Ann",), ("Doe, Bo",)]),
        ("Our guests\n\nname\nAnn\n", ["name"], [("Ann",)]),
        ("Lee, A;1,5\nDoe, B;2,5\n", ["column_1", "column_2"], [("Lee, A", "1,5"), ("Doe, B", "2,5")]),
        ("name,zip\n", ["name", "zip"], []),
        ("name", ["name"], []),
    ],
)
def test_awkward_layouts(read, data, names, rows):
    table = read(data)
    assert (table.names, table.text.rows()) == (names, rows)


def test_a_first_line_that_looks_like_a_record_is_one(read):
    table = read("Ann Lee,5 Elm St,02134\nBo Doe,7 Oak Ave,01970,extra\n")
    assert table.text.rows() == [
        ("Ann Lee", "5 Elm St", "02134", ""),
        ("Bo Doe", "7 Oak Ave", "01970", "extra"),
    ]
    assert "Found no header" in table.describe()


def test_values_that_are_also_names_of_columns_make_no_header(read):
    assert len(read("Ann Lee,Home,Y,02134\nBo Doe,Mobile,Y,01970\nCy Roe,Home,N,03431\n")) == 3


def test_a_header_that_could_be_a_record_is_named_and_can_be_settled(read):
    data = "Acme Corp\nBolt Ltd\n"
    assert 'Took line 1 ("Acme Corp") for the header' in read(data).describe()
    assert len(read(data, no_header=True)) == 2
    assert read("1,2\n3,4\n5,6\n", header_line=2).text.to_dicts() == [{"3": "5", "4": "6"}]


def test_a_txt_of_values_is_one_value_a_line(read):
    table = read('name\r\nLee, Ann\r\n\r\n"Bo\r\n', "list.txt")
    assert table.text["value"].to_list() == ["name", "Lee, Ann", '"Bo']
    assert read("name\tzip\nAnn\t1\n", "list.txt").names == ["name", "zip"]


def test_an_accent_late_in_a_long_file_is_read(read):
    table = read(("name,zip\n" + "Ann Lee,02134\n" * 30_000 + "Zoë Müller,1\n").encode("cp1252"))
    assert table.text["name"][-1] == "Zoë Müller"


@pytest.mark.parametrize("encoding", ["cp1250", "cp1251", "gb18030", "cp932", "utf-32"])
def test_the_encoding_is_recognised_and_kept(encoding, tmp_path):
    table = load(path := FILES / f"enc_{encoding}.csv")
    header, *rows = csv.reader(path.read_text(encoding).splitlines())
    assert (table.names, table.text.rows()) == (header, list(map(tuple, rows)))
    assert ("--encoding" in table.describe()) == (encoding != "utf-32")
    write(table, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == path.read_bytes()


@pytest.mark.parametrize(
    "names", [["José Muñoz", "María Peña", "Iñaki Ibáñez"], ["Jürgen Weiß", "Käthe Möller"]]
)
def test_windows_1252_is_recognised(read, names):
    assert read("\n".join(["name", *names]).encode("cp1252")).column("name").to_list() == names


def test_utf8_with_a_line_of_another_encoding_is_refused_with_the_line(read):
    lines = (data := (FILES / "enc_utf8_one_bad_byte.csv").read_bytes()).decode(errors="replace").split("\n")
    bad = next(number for number, line in enumerate(lines, 1) if "\ufffd" in line)
    with pytest.raises(StrclustError, match=f"UTF-8, but line {bad} "):
        read(data)


@pytest.mark.parametrize("name", ["comma.txt", "pipe.txt"])
def test_a_txt_may_be_a_table(name):
    assert load(FILES / name).text.row(0, named=True) == {"name": "Ann Lee", "city": "Dayton", "zip": "45402"}


def test_another_encoding_can_be_named(read):
    assert read("имя\nПётр\n".encode("cp1251"), encoding="cp1251").text.to_dicts() == [{"имя": "Пётр"}]


@pytest.mark.parametrize(
    ("data", "reading", "message"),
    [
        ("", {}, "is empty"),
        ("\n \n,,\n", {}, "is empty"),
        (bytes(range(256)) * 9, {}, "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(50), {}, "binary"),
        (b"\xd0\xcf\x11\xe0" + bytes(50), {}, "damaged workbook"),
        (b"PK\x03\x04broken", {}, "damaged"),
        (b"PAR1\0broken", {}, "damaged Parquet"),
        (gzip.compress(CLEAN.encode())[:-12], {}, "damaged gzip"),
        ('name,zip\nAnn,1\n"Bo,2\nCy,3\n', {}, "Line 3 .* quote"),
        ('name,zip\n"Ann,1\nBo,2\n"Cy",3\n', {}, "Line 2 .* quote"),
        ('name,zip\n"A\nB",1\nBo,2,x\n', {}, 'Line 4 .* beyond the 2 columns .*"x"'),
        ("name,city\nAnn,Salem,x\nBo,Keene,y\n", {}, "Line 2 .* beyond"),
        ("name,zip\nAnn,1\n" + "x" * 1_000_001 + ",2\n", {}, "Line 3 .* 1 MB"),
        (",".join(["name"] * 5001), {}, "5,001 columns"),
        ("a,b;c\nd,e;f\n", {}, "--delimiter"),
        (CLEAN, {"delimiter": "::"}, "cannot be a delimiter"),
        (CLEAN, {"encoding": "klingon"}, "no encoding"),
        (CLEAN.encode("cp1252"), {"encoding": "utf-8"}, "Line 2 .* not utf-8"),
        (CLEAN, {"header_line": 99}, "line 99"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_input_is_refused_with_its_cause(read, data, reading, message):
    with pytest.raises(StrclustError, match=message):
        read(data, **reading)


def test_a_missing_file_suggests_its_neighbour(read, tmp_path):
    read(CLEAN, "customers.csv")
    with pytest.raises(StrclustError, match=r'Did you mean "customers\.csv"'):
        load(tmp_path / "custmers.csv")


cells = st.text(alphabet='ab1é ,;"\n\r\t|', max_size=6)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(rows=st.lists(st.tuples(cells, cells, cells), max_size=6), delimiter=st.sampled_from(",;\t|"))
def test_what_the_csv_module_writes_survives_a_round_trip(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "round.csv"
    path.write_bytes(spelled([HEADER, *rows], delimiter, "\r\n").encode("utf-8-sig"))
    records = [row for row in rows if "".join(row).strip()]
    table = load(path)
    assert table.text.rows() == records
    write(table, path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(map(tuple, csv.reader(file, delimiter=delimiter)))[1:] == records


@pytest.mark.parametrize("options", [{}, {"merge": True, "within": "shop"}, {"canonical": True}])
def test_packed_text_changes_no_result(tmp_path, monkeypatch, options):
    people = pl.read_csv(Path(__file__).parents[2] / "data" / "customers.csv")
    idle = {"shop": ["é", "é", "ö"] * 20, "paid": ["1,5", None, "007", " "] * 15}
    people.with_columns(pl.DataFrame(idle)).write_csv(path := tmp_path / "list.csv")

    def outputs():
        result = strclust.dedupe([path, path], **options)
        result.write(tmp_path / "out.csv")
        return result.table, strclust.dedupe(path, **options).table, (tmp_path / "out.csv").read_bytes()

    *plain, text = outputs()
    monkeypatch.setattr("strclust.tables.csv.reading._PACKED_FROM_BYTES", 0)
    monkeypatch.setattr("strclust.tables.csv.reading._PACKED_FROM_COLUMNS", 0)
    assert isinstance(load(path).columns[-1].cells.dtype, pl.Categorical)
    *packed, same_text = outputs()
    assert same_text == text
    for ours, expected in zip(packed, plain, strict=True):
        assert (ours.schema, ours.rows()) == (expected.schema, expected.rows())
