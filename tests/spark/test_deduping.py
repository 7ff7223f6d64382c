import datetime
import decimal

import numpy as np
import polars as pl
import pytest

import strclust
from strclust.spark import engine
from strclust.spark.shards import SparkShards


@pytest.mark.parametrize("spark", ["connect"], indirect=True)
def test_a_file_gets_the_very_result_of_one_machine(spark, spread, people, tmp_path, monkeypatch):
    """With rules, households and a large block at one phone number, in three shards, while tasks fail."""
    row = pl.int_range(pl.len())
    people = people.with_columns(
        phone=pl.when(row % 7 == 0).then(pl.lit("(508) 555-0142")).otherwise("phone"),
        branch=(row % 50 == 0).cast(pl.String),
    )
    pl.concat([people, people[:40]]).write_csv(file := tmp_path / "list.csv")
    options = {"households": True, "within": "branch"}
    alone = strclust.dedupe(file, **options)
    alone.write(tmp_path / "alone.csv")

    run = SparkShards.run

    def flaky(self, emit, schema):
        def emit_then_fail(shard, frame):
            from pyspark import TaskContext

            yield from emit(shard, frame)
            mark = tmp_path / f"failed-{TaskContext.get().stageId()}"
            if shard == 1 and TaskContext.get().attemptNumber() == 0 and TaskContext.get().stageId() % 5 == 0:
                mark.touch()
                raise RuntimeError("the executor was lost")

        return run(self, emit_then_fail, schema)

    monkeypatch.setattr(engine, "SHARD_ROWS", 700)
    monkeypatch.setattr(SparkShards, "run", flaky)
    result = strclust.dedupe(file, spark=spark, **options)
    result.write(tmp_path / "spark.csv")
    assert list(tmp_path.glob("failed-*"))
    assert (tmp_path / "spark.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()
    assert repr(result) == repr(alone)


def test_a_frame_keeps_its_cells_types_and_order(spark):
    schema = (
        "name string, `home.address` string, seen timestamp, paid decimal(9,2), "
        "tags map<string,int>, raw binary, visits array<date>, cluster_id int"
    )
    seen, day = datetime.datetime(2024, 3, 1, 12, 30), datetime.date(2020, 2, 29)
    rows = [
        (
            "Robert Quillen",
            "27 Tanner Row, Dayton",
            seen,
            decimal.Decimal("1.50"),
            {"a": 1},
            b"\xff",
            [day],
            7,
        ),
        ("Ione Farthing", "9 Old Kiln Road, Keene", None, None, None, None, None, None),
        ("QUILLEN, Robert", "27 Tanner Row, Dayton", seen, decimal.Decimal(0), {}, b"", [], 9),
    ]
    frame = spark.createDataFrame(rows, schema)
    result = strclust.dedupe(frame, columns=["name", "home.address"])
    assert result.table.columns[-4:] == ["old_cluster_id", "cluster_id", "cluster_size", "confidence"]
    assert [kind for _, kind in result.table.dtypes[:8]] == [kind for _, kind in frame.dtypes]
    back = result.table.collect()
    assert [row[:8] for row in back] == [tuple(row) for row in frame.collect()]
    assert [row.cluster_id for row in back] == result.labels.tolist() == [1, 2, 1]


def test_an_empty_frame_has_no_clusters(spark):
    result = strclust.dedupe(spark.createDataFrame([], "name string"), merge=True)
    assert result.table.count() == 0
    assert "cluster_id" in result.table.columns


@pytest.mark.parametrize("spark", ["classic"], indirect=True)
def test_review_previous_and_merge_are_those_of_one_machine(spark, people, tmp_path):
    people = people.with_columns(seen=pl.date(2024, 1, 1 + pl.int_range(pl.len()) % 28).cast(pl.String))
    people[:1500].write_csv(tmp_path / "old.csv")
    people[100:].write_csv(tmp_path / "new.csv")
    strclust.dedupe(tmp_path / "old.csv", merge=True, review=tmp_path / "first.csv").write(
        tmp_path / "was.csv"
    )
    pairs = pl.read_csv(tmp_path / "first.csv", infer_schema=False)
    answers = pl.Series(["yes", "no"] * 5).extend_constant(None, len(pairs) - 10)
    results = []
    for name, session in (("alone", None), ("spark", spark)):
        (folder := tmp_path / name).mkdir()
        pairs.with_columns(same=answers).write_csv(folder / "pairs.csv")
        files = {"review": folder / "pairs.csv", "changes": folder / "changes.csv"}
        result = strclust.dedupe(
            tmp_path / "new.csv",
            merge=True,
            prefer="seen",
            previous=tmp_path / "was.csv",
            spark=session,
            **files,
        )
        result.write(folder / "out.csv")
        results.append({file.stem: pl.read_csv(file, infer_schema=False) for file in folder.iterdir()})
    alone, spread = results
    assert spread["pairs"].equals(alone["pairs"])
    assert len(alone["changes"])
    assert sorted(spread["changes"].rows()) == sorted(alone["changes"].rows())
    ours = [
        "cluster_id",
        "cluster_size",
        "confidence",
        "source_rows",
        "last_cluster_id",
        "seen",
    ]
    assert spread["out"].columns == alone["out"].columns
    assert spread["out"][ours].equals(alone["out"][ours])
    # Between two equally supported spellings, a shard goes by what its own clusters hold.
    assert np.mean(spread["out"].to_numpy() == alone["out"].to_numpy()) > 0.99


def test_mistakes_get_plain_messages(spark, people):
    with pytest.raises(strclust.StrclustError, match='Did you mean "city"'):
        strclust.dedupe(people, spark=spark, ignore="citty")
    with pytest.raises(strclust.StrclustError, match="--report is not made on Spark"):
        strclust.dedupe(people, spark=spark, report="page.html")
    with pytest.raises(strclust.StrclustError, match='No row has "Atlantis"'):
        strclust.dedupe(people, spark=spark, merge=True, prefer="city=Atlantis")
