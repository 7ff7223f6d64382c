"""A list in several shards gets what it gets whole. This is the way that it goes on Spark."""

from pathlib import Path

import polars as pl
import pytest

import strclust
from strclust.engine import components, shards
from strclust.engine.local import LocalEngine
from strclust.matching.sharded import dedupe, link

IN_SHARDS = LocalEngine(shards=3)
ROW = pl.int_range(pl.len())


@pytest.fixture(scope="module")
def people():
    file = Path(__file__).parents[1] / "backgrounds" / "full.csv.gz"
    return pl.read_csv(file, infer_schema=False).fill_null("").drop("entity", "household")


@pytest.fixture
def as_long(monkeypatch):
    """Take even a short list through every stage in shards."""
    for job in (dedupe, link):
        monkeypatch.setattr(job, "WHOLE_LIST", 0)
    monkeypatch.setattr(shards, "FAN_IN", 2)


def test_rules_households_and_a_common_phone(as_long, people):
    people = people.with_columns(
        phone=pl.when(ROW % 7 == 0).then(pl.lit("(508) 555-0142")).otherwise("phone"),
        branch=(ROW % 50 == 0).cast(pl.String),
    )
    table, options = pl.concat([people, people[:40]]), {"households": True, "within": "branch"}
    whole, cut = strclust.dedupe(table, **options), strclust.dedupe(table, spark=IN_SHARDS, **options)
    assert cut.table.equals(whole.table)
    assert repr(cut) == repr(whole)


def test_one_column_of_names(people):
    names = (people["last_name"] + " " + people["city"] + " Trading").to_list()[:900]
    whole, cut = strclust.dedupe(names), strclust.dedupe(names, spark=IN_SHARDS)
    assert cut.table == whole.table


def test_giant_components_are_clustered_in_pieces(as_long, people, monkeypatch):
    table = pl.concat(
        [people[:600], people[[5] * 150].with_columns(email=pl.format("box{}@inbox.example", ROW))]
    )
    monkeypatch.setattr(components, "LARGEST_PIECE", 140)
    whole = strclust.dedupe(table)
    assert whole.sizes.max() > components.LARGEST_PIECE
    assert strclust.evaluate(strclust.dedupe(table, spark=IN_SHARDS).labels, whole.labels).f1 >= 0.995


@pytest.mark.parametrize("long", [False, True])
def test_links(people, long, request):
    if long:
        request.getfixturevalue("as_long")
    left, right = pl.concat([people[:1200], people[:30]]), people[1200:].rename({"last_name": "surname"})
    whole, cut = strclust.link(left, right), strclust.link(left, right, spark=IN_SHARDS)
    assert cut.table.equals(whole.table)
    assert cut.summary == whole.summary
    assert cut.unmatched_right.tolist() == whole.unmatched_right.tolist()


def test_a_cut_component_still_gives_each_row_one_partner(as_long, people, monkeypatch):
    monkeypatch.setattr(components, "LARGEST_PIECE", 6)
    sides = people[:1000], people[1000:]
    whole, cut = (strclust.link(*sides, how="one-to-one", spark=where).pairs for where in (None, IN_SHARDS))
    assert len(set(cut[:, 0])) == len(set(cut[:, 1])) == len(cut)
    assert len(set(map(tuple, whole)) ^ set(map(tuple, cut))) <= 0.02 * len(whole)
