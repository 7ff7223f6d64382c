import pytest

from strclust import StrclustError
from strclust.engine.interface import Input
from strclust.engine.listing import Output
from strclust.spark.engine import SparkEngine
from strclust.spark.writing import check_targets
from strclust.tables import Reading, load, spans, write


def _listing(spark, data):
    return SparkEngine(spark).read(Input(data, Reading()))[0]


def _awkward_lines():
    lines = [f'{row};"Lee; ""Ann""\r\nof {"Leeds " * (row % 9)}";  007 ' for row in range(9000)]
    lines[8000:8000] = ["", ";;", "8000;Zoë Müller;"]
    return ["Our members", "", "id;name;code", *lines]


def test_a_file_read_in_spans_is_the_file_read_whole(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(spans, "SPAN_BYTES", 40_000)
    (file := tmp_path / "list.csv").write_bytes("\r\n".join(_awkward_lines()).encode("cp1252"))
    whole, listing = load(file), _listing(spark, file)
    assert len(spans.File("", file, Reading()).ranges()) > 5
    assert listing.describe() == whole.describe()
    write(whole, tmp_path / "whole.csv")
    SparkEngine(spark).write(Output(listing.rows, listing.layout.table), tmp_path / "spans.csv")
    assert (tmp_path / "spans.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()


def test_an_error_names_the_line_in_the_whole_file(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(spans, "SPAN_BYTES", 100_000)
    (file := tmp_path / "list.csv").write_text("\n".join([*_awkward_lines(), "1;2;3;4"]))
    with pytest.raises(StrclustError) as whole:
        load(file)
    with pytest.raises(StrclustError) as in_spans:
        _listing(spark, file)
    assert str(in_spans.value) == str(whole.value)


def test_folders_of_parts_and_parquet(spark, people, tmp_path):
    people[:500].write_csv(tmp_path / "a.csv")
    people[500:].drop("email").write_parquet(tmp_path / "b.parquet")
    files = [tmp_path / "a.csv", tmp_path / "b.parquet"]
    listing, whole = _listing(spark, files), load(files).text
    output = Output(listing.rows, listing.layout.table)
    for name in ("parts", "parts", "one.parquet", "one.csv.gz"):
        SparkEngine(spark).write(output, tmp_path / name)
    assert sorted(part.name for part in (tmp_path / "parts").iterdir())[:2] == ["_SUCCESS", "part-00000.csv"]
    again = _listing(spark, tmp_path / "parts")
    assert again.rows.map(again.layout.text).collect().equals(whole)
    assert load(tmp_path / "one.parquet").text.equals(whole)
    assert load(tmp_path / "one.csv.gz").text.equals(whole)


@pytest.mark.parametrize("name", ["result.csv", "parts"])
def test_a_failed_job_leaves_no_output(spark, people, tmp_path, name):
    listing = _listing(spark, people)
    layout = listing.layout

    def failing(rows):
        if 1999 in rows["row"]:
            raise StrclustError("The disk is full.")
        return layout.table(rows)

    (tmp_path / "result.csv").write_text("earlier")
    with pytest.raises(StrclustError, match="The disk is full"):
        SparkEngine(spark).write(Output(listing.rows, failing), tmp_path / name)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("result.csv", "earlier")]


def test_outputs_that_would_lose_data_are_refused(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    (folder / "part-00000.csv").touch()
    check_targets([folder], [])
    with pytest.raises(StrclustError, match="overlaps an input"):
        check_targets([folder], [folder / "part-00000.csv"])
    (folder / "notes.txt").touch()
    with pytest.raises(StrclustError, match="holds other files"):
        check_targets([folder], [])
    with pytest.raises(StrclustError, match="CSV or Parquet"):
        check_targets([tmp_path / "result.xlsx"], [])
