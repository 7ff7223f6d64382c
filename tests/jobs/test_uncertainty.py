from pathlib import Path

import polars as pl
import pytest

import strclust
from strclust.engine.local import LocalEngine

_LIST = pl.read_csv(
    Path(__file__).parents[1] / "matching" / "backgrounds" / "full.csv.gz", infer_schema=False
)
_NAMES = _LIST["first_name", "last_name"].drop_nulls().unique("last_name", keep="first", maintain_order=True)
PEOPLE = _NAMES.head(100).to_dicts()
AT_HOME = [row | {"address": f"{100 + 7 * at} Tanner Row, Dayton"} for at, row in enumerate(PEOPLE)]
ELSEWHERE = [row | {"address": f"{100 + 7 * at} Old Kiln Road, Keene"} for at, row in enumerate(PEOPLE)]
SURNAMES = [row | {"first_name": ""} for row in AT_HOME]
SPOUSES = [row | {"first_name": "Ottoline"} for row in AT_HOME]


def needs_review(result):
    lines = [line for line in result.facts["warnings"] if "needs review" in line]
    assert all(line in result.summary for line in lines)
    return bool(lines)


@pytest.mark.parametrize("where", [None, LocalEngine(3)])
def test_a_list_that_the_model_cannot_tell_needs_review(where):
    assert needs_review(strclust.dedupe(AT_HOME + SURNAMES + SPOUSES, spark=where))
    assert not needs_review(strclust.dedupe(AT_HOME * 2, spark=where))


@pytest.mark.parametrize("where", [None, LocalEngine(3)])
def test_a_link_among_rivals_needs_review(where):
    assert needs_review(strclust.link(PEOPLE, AT_HOME + ELSEWHERE, how="one-to-one", spark=where))
    assert not needs_review(strclust.link(AT_HOME, AT_HOME, spark=where))
