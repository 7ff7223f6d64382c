import polars as pl
import pytest

import strclust


def test_a_frame_is_matched_against_a_saved_index(spark, people, tmp_path):
    index, new = strclust.dedupe(people[:1300]).index, people[1300:]
    frame = spark.createDataFrame(new.to_arrow())
    with pytest.raises(strclust.StrclustError, match="Save it first"):
        index.match(frame)
    index.save(tmp_path / "index")
    assert pl.from_arrow(index.match(frame, top=2).table.toArrow()).equals(index.match(new, top=2).table)
