import codecs
import os
import sys
from pathlib import Path

import polars as pl
import pytest

from strclust import StrclustError
from strclust.tables import Table, atomic_write, check_outputs, load, write


@pytest.mark.parametrize(
    "suffix",
    [
        ".csv",
        ".tsv",
        ".txt",
        ".csv.gz",
        ".xlsx",
        ".parquet",
        ".CSV",
        ".arrow",
        ".jsonl",
        ".jsonl.gz",
        ".csv.zst",
        ".tsv.xz",
        ".csv.bz2",
        ".2027",
    ],
)
def test_our_output_reads_back(tmp_path, suffix):
    table = Table.of({"name": ["Zoë, A", '"Bo"\n'], "zip": ["00754", ""]}).with_columns(
        {"cluster_id": [1, 2]}
    )
    write(table, tmp_path / f"out{suffix}")
    assert load(tmp_path / f"out{suffix}").text.equals(table.text)


def test_parquet_keeps_its_types(tmp_path):
    frame = pl.DataFrame({"name": ["Ann", None], "zip": [754, None]})
    frame.write_parquet(tmp_path / "in.parquet")
    write(load(tmp_path / "in.parquet"), tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet").equals(frame)


def test_headers_are_written_as_they_were(tmp_path):
    (tmp_path / "in.csv").write_bytes(data := b"sep=;\r\n name;name;;zip\r\na;b;c;\r\n")
    write(load(tmp_path / "in.csv"), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == data


def test_the_extension_outranks_the_inputs_tabs(tmp_path):
    (tmp_path / "in.tsv").write_text("name\tzip\nAnn\t1\n")
    write(load(tmp_path / "in.tsv"), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "name,zip\nAnn,1\n"


def test_several_files_are_stacked_by_column_name(tmp_path):
    a, b, c = tmp_path / "a.csv", tmp_path / "b.csv", tmp_path / "c.xlsx"
    a.write_bytes("name,zip\nJürgen Müller,00754\n".encode("cp1252"))
    b.write_text("ZIP;Name;phone\n2;Пётр;555\n", encoding="utf-8")
    write(Table.of({"name": ["Cy"], "zip": [3]}), c)
    table = load([a, b, c])
    assert table.names == ["name", "zip", "phone", "source_file"]
    assert table.text.rows() == [
        ("Jürgen Müller", "00754", "", str(a)),
        ("Пётр", "2", "555", str(b)),
        ("Cy", "3", "", str(c)),
    ]
    assert 'lacks "phone"' in table.describe()
    write(table, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(codecs.BOM_UTF8)


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    (path := tmp_path / "out.csv").write_text("old")

    def interrupted():
        with atomic_write(path) as file:
            file.write(b"half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name != "posix", reason="needs modes and links")
def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    (path := tmp_path / "private.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(path)
    write(Table.of({"name": ["Ann"]}), link)
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (True, "name\nAnn\n", 0o600)


def test_outputs_are_checked_before_the_work(tmp_path):
    (given := tmp_path / "in.csv").touch()
    os.link(given, tmp_path / "alias.csv")
    for outputs, message in [
        ([tmp_path / "alias.csv"], "also an input"),
        ([tmp_path / "a.csv", tmp_path / "a.csv"], "another output"),
        ([tmp_path], "is a folder"),
        ([tmp_path / "no" / "a.csv"], "no folder"),
    ]:
        with pytest.raises(StrclustError, match=message):
            check_outputs(outputs, [given])
    with pytest.raises(StrclustError, match="End the name"):
        write(load(["Ann"]), tmp_path / "out.xls")
    with pytest.raises(StrclustError, match="1,048,575 rows"):
        write(Table.of({"number": range(1 << 20)}), tmp_path / "out.xlsx")


@pytest.mark.parametrize(
    "name", ["out.json", "out.xls", "out.ods", "out.db", "out.png", "out.zip", "out.xlsx.gz"]
)
def test_a_name_that_promises_another_format_is_refused(tmp_path, name):
    with pytest.raises(StrclustError, match=f"as .*{name}"):
        write(load(["Ann"]), tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="needs links and /dev/fd")
def test_no_route_leads_an_output_onto_an_input_or_the_review_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text("name\nAnn\n")
    inputs = load("in.csv").source.paths
    Path("folder").symlink_to(tmp_path)
    Path("link.csv").symlink_to("in.csv")
    Path("ahead.csv").symlink_to("review.csv")
    with Path("in.csv").open() as given, Path("in.csv").open("a") as appended:
        monkeypatch.setattr(sys, "stdin", given)
        monkeypatch.setattr(sys, "stdout", appended)
        for output in ["link.csv", "folder/in.csv", "-", f"/dev/fd/{appended.fileno()}"]:
            for read in (inputs, ["-"], [f"/dev/fd/{given.fileno()}"]):
                with pytest.raises(StrclustError, match="also an input"):
                    check_outputs([output], read)
    with pytest.raises(StrclustError, match="also an input"):
        check_outputs(["ahead.csv"], ["folder/review.csv"])
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(StrclustError, match="also an input"):
        check_outputs([tmp_path / "in.csv"], inputs)


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
@pytest.mark.parametrize("suffix", [".csv", ".csv.gz", ".csv.zst", ".xlsx", ".parquet", ".arrow", ".jsonl"])
def test_a_write_that_runs_out_of_room_leaves_the_old_file(tmp_path, suffix):
    import resource

    (path := tmp_path / f"out{suffix}").write_text("old")
    table, limits = Table.of({"number": range(5000)}), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        with pytest.raises(StrclustError, match="left as it was"):
            write(table, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
