import datetime
import io
import zipfile
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from strclust import StrclustError
from strclust.tables import load, write

FILES = Path(__file__).with_name("files")
LIST = "name,zip\nAnn,00754\n"


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return packed.getvalue()


def saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return tmp_path / name


def test_packed_and_arrow_files_hold_what_other_readers_find():
    plain = zipfile.ZipFile(FILES / "list.zip").read("list.csv")
    assert load(FILES / "list.zip").text.equals(pl.read_csv(plain, infer_schema=False).fill_null(""))
    assert load(FILES / "list.csv.zst").text.equals(pl.read_csv(FILES / "list.csv.zst", infer_schema=False))
    assert load(FILES / "list.arrow").text.equals(
        load(pa.ipc.open_file(FILES / "list.arrow").read_all()).text
    )


def test_an_arrow_stream_is_read(tmp_path):
    (frame := pl.DataFrame({"name": ["Ann"]})).write_ipc_stream(tmp_path / "list.arrows")
    assert load(tmp_path / "list.arrows").text.equals(frame)


def test_the_one_table_of_an_archive_is_found(tmp_path):
    write(load(saved(tmp_path, "list.csv", LIST)), tmp_path / "list.xlsx")
    for name in ("list.csv", "list.xlsx"):
        members = {
            "README.txt": "Hi",
            f"__MACOSX/._{name}": "\0",
            f"data/{name}": (tmp_path / name).read_bytes(),
        }
        assert load(saved(tmp_path, "list.zip", zipped(members))).text.rows() == [("Ann", "00754")]


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "Zoë", "id": 12345678901234567891}\n\n{"id": "x", "tags": ["a", "b"], "at": {"zip": 1}}\n',
        '\ufeff[{"name": "Zoë", "id": "12345678901234567891"},\n'
        '{"id": "x", "tags": ["a", "b"], "at": {"zip": 1}}]',
    ],
)
@pytest.mark.parametrize("name", ["list.jsonl", "list"])
def test_json_records(tmp_path, text, name):
    assert load(saved(tmp_path, name, text)).text.to_dicts() == [
        {"name": "Zoë", "id": "12345678901234567891", "tags": "", "at": ""},
        {"name": "", "id": "x", "tags": "a, b", "at": '{"zip": 1}'},
    ]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("html.xls", None, "an HTML page"),
        ("xml2003.xls", None, "Excel 2003 XML"),
        ("cards.vcf", None, "vCard"),
        ("list.csv", "\ufeff<!DOCTYPE html>\n<p>Sign in</p>", "an HTML page"),
        ("list.xls", "<table>\n<tr><td>Ann</td></tr></table>".encode("utf-16"), "an HTML page"),
        ("list.txt", "<people>\n <person>Ann</person>\n</people>", "an XML document"),
        ("list.csv", "begin:vcard\nfn:Ann\nend:vcard", "vCard"),
        ("list.dbf", b"\x03" + bytes(99), "dBase"),
        ("list", zipped({"word/document.xml": ""}), "Word"),
        ("list.zip", zipped({"a.csv": LIST, "b.csv": LIST}), 'several files: "a.csv", "b.csv"'),
        ("list.zip", zipped({}), "empty"),
        ("list.zst", b"\x28\xb5\x2f\xfd\0", "damaged zstd"),
        ("list.arrow", b"ARROW1\0\0broken", "damaged Arrow"),
        ("list.jsonl", '{"name": "Ann"}\n{"name": \n', "Line 2"),
        ("list.jsonl", '{"name": "Ann"}\n7\n', "Line 2"),
        ("list.json", '{"people": [{"name": "Ann"}]}', 'under "people"'),
        ("list.json", "[1, 2]", "one list of such records"),
        ("list.jsonl", "", "one record a line"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_what_is_not_read_is_refused_by_name(tmp_path, name, data, message):
    with pytest.raises(StrclustError, match=message):
        load(FILES / name if data is None else saved(tmp_path, name, data))


@pytest.mark.parametrize("text", ["<none>,zip\n<b>Ann</b>,1\n", "ID;Person\n1;Ann\n", "ORCID,name\n1,Ann\n"])
def test_text_that_starts_like_another_format_is_text(tmp_path, text):
    assert load(saved(tmp_path, "list.xls", text)).text.shape == (1, 2)


@pytest.mark.parametrize("name", ["int96", "offset_zone", "json_column"])
def test_parquet_values_come_through_untouched(tmp_path, name, capfd):
    table = load(FILES / f"{name}.parquet")
    write(table, tmp_path / "out.parquet")
    given = pq.read_table(FILES / f"{name}.parquet", coerce_int96_timestamp_unit="us")
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == given.to_pylist()
    for suffix in (".csv", ".xlsx"):
        write(table, tmp_path / f"out{suffix}")
        assert load(tmp_path / f"out{suffix}").text[0].equals(table.text[0])
    assert "panic" not in capfd.readouterr().err


def test_sparks_far_timestamps_are_kept_inside_lists_too(tmp_path):
    given = pa.table({"terms": [[{"until": datetime.datetime(9999, 12, 31)}]]})
    pq.write_table(given, tmp_path / "in.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    assert load(tmp_path / "in.parquet").columns[0].cells.to_list() == given["terms"].to_pylist()
