from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest

import strclust
from strclust import StrclustError
from strclust.engine.local import LocalEngine


def _f1(everyone, index, labels):
    """Of the new rows, against the entities of the saved ones."""
    entities, ids = everyone["entity"].to_numpy(), index.table["cluster_id"].to_numpy()
    right = sum(
        entity in entities[:1700][ids == label] for entity, label in zip(entities[1700:], labels, strict=True)
    )
    return 2 * right / (np.count_nonzero(labels) + np.isin(entities[1700:], entities[:1700]).sum())


def test_new_rows_find_their_clusters(everyone, index, new):
    found = index.match(new)
    assert _f1(everyone, index, found.labels) > 0.96
    assert found.table.columns == [*new.columns, "cluster_id", "confidence", "match_row"]
    assert found.table[new.columns].equals(new)
    assert found.table["cluster_id"].fill_null(0).to_list() == found.labels.tolist()
    matched = found.table.drop_nulls("cluster_id")
    assert index.table["cluster_id"].gather(matched["match_row"]).equals(matched["cluster_id"])


def test_a_row_gets_the_same_answer_alone_in_any_batch_and_from_any_thread(index, new):
    batch = index.match(new).table
    assert index.match(new.reverse()).table.reverse().equals(batch)
    assert index.match(new, spark=LocalEngine(3)).table.equals(batch)
    with ThreadPoolExecutor(4) as pool:
        alone = pool.map(lambda row: index.match(row).table[0], new[:30].to_dicts())
    assert list(alone) == batch[:30].to_dicts()


def test_a_loaded_index_answers_as_the_one_that_was_saved(everyone, index, new):
    fresh = strclust.dedupe(everyone[:1700].drop("entity")).index
    assert fresh.match(new).table.equals(index.match(new).table)


@pytest.mark.parametrize("headed", [True, False])
def test_columns_may_be_named_and_split_otherwise(everyone, index, new, headed):
    whole_name = pl.format("{} {}", "first_name", "last_name").alias("Full name")
    other = new.select(whole_name, pl.exclude("first_name", "last_name")).rename({"email": "E-Mail Address"})
    if not headed:
        other.columns = [f"x{at}" for at in range(other.width)]
    assert _f1(everyone, index, index.match(other).labels) > 0.94


def test_one_record_with_few_columns(everyone, index):
    row = everyone[:1700].with_row_index().filter(pl.col("email").str.contains(r"\d@")).row(0, named=True)
    found = index.match(
        {"name": f"{row['first_name']} {row['last_name']}", "mail": row["email"], "seen": None}
    )
    assert found.labels.tolist() == [index.table["cluster_id"][row["index"]]]
    assert "is in cluster" in str(found.explain(0))
    assert "lack" in found.summary


def test_blanks_and_no_rows(index, new):
    assert index.match(dict.fromkeys(new.columns)).labels.tolist() == [0]
    assert index.match(new[:0]).table.height == 0


def test_top_ranks_clusters_whatever_the_threshold(index, new):
    plain, top = index.match(new), index.match(new.with_row_index("n"), top=3)
    lines = top.table
    assert top.labels.tolist() == plain.labels.tolist()
    assert lines["n"].unique(maintain_order=True).to_list() == list(range(len(new)))
    assert lines["rank"].max() == 3
    assert not lines.select("n", "cluster_id").is_duplicated().any()
    assert lines.select((pl.col("confidence").diff().over("n") <= 0).all()).item()
    assert lines.unique("n", keep="first", maintain_order=True)["match_row"].equals(plain.table["match_row"])


def test_mistakes_get_plain_messages(small):
    index = strclust.dedupe([row | {"shop": "a"} for row in small], within="shop").index
    with pytest.raises(StrclustError, match='--within "shop"'):
        index.match(small[0])
    with pytest.raises(StrclustError, match="--top takes"):
        index.match(small[0], top=0)
    with pytest.raises(StrclustError, match="No column fits"):
        strclust.dedupe(small).index.match({"price": "4.50"})


def test_a_row_of_a_pandas_frame_is_one_record(small):
    index = strclust.dedupe(small).index
    assert index.match(pl.DataFrame(small).to_pandas().iloc[3]).labels.tolist() == [4]
