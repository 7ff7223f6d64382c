"""`--known`: a partly filled true id."""

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner

import strclust
from strclust.cli import cli
from strclust.engine.local import LocalEngine
from strclust.matching.sharded import dedupe as sharded

LINES = (
    "name|address|id",
    "Robert Quillen|27 Tanner Row, Dayton|a1",
    "Robert Quillen|27 Tanner Row, Dayton|A1",
    "Ione Farthing|9 Old Kiln Road, Keene|b2",
    "Ione Wrenfield|4 Mill Lane, Salem| b2",
    "FARTHING, Ione|9 Old Kiln Rd, Keene|",
    "Tobias Okafor|1 Quay Street, Erie|n/a",
    "Margaret Lull|88 Birch Way, Provo|n/a",
    "||c3",
    "||c3",
)


@pytest.fixture(params=["whole", "short shards", "long shards"])
def where(request, monkeypatch):
    if request.param == "long shards":
        monkeypatch.setattr(sharded, "WHOLE_LIST", 0)
    return None if request.param == "whole" else LocalEngine(3)


def half_known(generated):
    ids = pl.Series("id", generated.entities).cast(pl.String)
    return generated.rows.with_columns(ids.set(pl.Series(generated.entities % 2 == 1), ""))


def test_equal_ids_join_and_different_ones_never_do(table, where):
    result = strclust.dedupe(table(*LINES), known="id", spark=where)
    assert result.labels.tolist() == [1, 2, 3, 3, 3, 4, 5, 6, 6]
    assert result.confidence[[2, 3, 7]].tolist() == [1, 1, 1]
    assert [column.name for column in result.columns if column.field] == ["name", "address"]


def test_a_blank_row_bridges_no_two_ids(table, where):
    rows = table(*LINES[:3], "Robert Quillen|27 Tanner Row, Dayton|")
    labels = strclust.dedupe(rows, known="id", spark=where).labels
    assert labels[0] != labels[1]
    assert labels[2] in labels[:2]


def test_one_column_of_texts(table, where):
    rows = table("firm|id", "Acme Tools|1", "Acme Tools Ltd|2", "Zenith Bakery|1", "Zenith Bakery Ltd|")
    assert strclust.dedupe(rows, known="id", spark=where).labels.tolist() == [1, 2, 1, 1]


def test_shards_give_what_one_machine_does(mailing, monkeypatch):
    monkeypatch.setattr(sharded, "WHOLE_LIST", 0)
    rows, filled = half_known(mailing), mailing.entities % 2 == 0
    whole, cut = (strclust.dedupe(rows, known="id", households=True, spark=s) for s in (None, LocalEngine(3)))
    assert cut.table.equals(whole.table)
    assert strclust.evaluate(whole.labels[filled], mailing.entities[filled]).f1 == 1


def test_a_list_of_distinct_ids_still_takes_in_its_blank_duplicates(people):
    firsts = np.unique(people.entities, return_index=True)[1]
    ids = pl.repeat("", len(people.rows), eager=True).scatter(firsts, firsts.astype(str))
    labels = strclust.dedupe(people.rows.with_columns(id=ids), known="id").labels
    assert strclust.evaluate(labels, people.entities).f1 > 0.97


def test_a_rule_that_contradicts_the_ids_is_refused(table, where):
    with pytest.raises(strclust.StrclustError, match=r"--known contradict .* row [34]"):
        strclust.dedupe(table(*LINES), known="id", distinct="name", spark=where)


@pytest.mark.parametrize("line", ["1,2,yes", "3,4,no"])
def test_a_mark_that_contradicts_the_ids_is_refused(table, where, tmp_path, line):
    (review := tmp_path / "review.csv").write_text(f"left_row,right_row,same\n{line}\n")
    with pytest.raises(strclust.StrclustError, match="--known contradict"):
        strclust.dedupe(table(*LINES), known="id", review=review, spark=where)


def test_nobody_is_asked_what_the_ids_say(mailing, tmp_path):
    strclust.dedupe(half_known(mailing), known="id", review=tmp_path / "review.csv")
    asked = pl.read_csv(tmp_path / "review.csv", infer_schema=False)
    assert len(asked)
    assert not len(asked.drop_nulls(["left_id", "right_id"]))


def test_the_ids_bind_in_a_saved_index(table, tmp_path):
    strclust.dedupe(table(*LINES), known="id").save(tmp_path / "list.strclust")
    index = strclust.load(tmp_path / "list.strclust")
    new = table(
        LINES[0],
        "Zed Nobody|5 Far Road, Nome|b2",
        "FARTHING, Ione|9 Old Kiln Rd, Keene|z9",
        "Una Else|6 Near Road, Yuma|z9",
        "Tobias Okafor|1 Quay St, Erie|d4",
    )
    assert index.match(new).labels.tolist() == [3, 0, 0, 4]
    assert index.match({"name": "Ione Farthing", "address": "9 Old Kiln Road, Keene"}).labels.tolist() == [3]
    assert index.add(new).labels.tolist() == [3, 7, 7, 4]
    assert index.match({"name": "Nobody At All", "id": "d4"}).labels.tolist() == [4]


def test_the_commands_take_it_and_explain_names_it(table, tmp_path):
    table(*LINES).write_csv(file := tmp_path / "list.csv")
    ran = CliRunner().invoke(cli, ["dedupe", str(file), "--known", "ID"])
    assert pl.read_csv(ran.stdout_bytes)["cluster_id"].to_list() == [1, 2, 3, 3, 3, 4, 5, 6, 6]
    told = CliRunner().invoke(cli, ["explain", str(file), "1", "2", "--known", "id"])
    assert 'they differ in "id", the true id' in told.stdout
