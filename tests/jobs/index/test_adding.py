import json
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner

import strclust
from strclust import StrclustError
from strclust.cli import cli

BRIDGE = {"name": "Robert Quillen", "address": "", "phone": "978 555 0142", "mail": "rq@inbox.example"}
STRANGER = {
    "name": "Philippa Oakeshott",
    "address": "88 Linnet Way, Boise",
    "phone": "208 555 0133",
    "mail": "",
}


def test_adding_in_rounds_comes_close_to_a_full_run_and_moves_no_id_unsaid(everyone, index, new):
    for rows in new.iter_slices(100):
        before = index.table["cluster_id"]
        added = index.add(rows)
        after = index.table["cluster_id"]
        moves = dict(added.changes["old_cluster_id", "cluster_id"].iter_rows())
        assert after[: len(before)].to_list() == [moves.get(old, old) for old in before]
        assert after[len(before) :].to_list() == added.labels.tolist()
    full = strclust.dedupe(everyone.drop("entity")).labels
    scores = [
        strclust.evaluate(labels, everyone["entity"].to_numpy()).f1 for labels in (after.to_numpy(), full)
    ]
    assert scores[0] > scores[1] - 0.01
    assert np.mean(index.match(new).labels == after[1700:].to_numpy()) > 0.97


def test_newcomers_meet_each_other_and_get_ids_that_were_never_given(small):
    earlier = pl.DataFrame(small).with_columns(cluster_id=pl.Series([4, 2, 7, 3]), last_cluster_id=20)
    index = strclust.dedupe(small, previous=earlier).index
    added = index.add([STRANGER, small[1], STRANGER | {"name": "OAKESHOTT, Philippa"}])
    assert added.labels.tolist() == [21, 2, 21]
    assert index.match(STRANGER).labels.tolist() == [21]


def test_a_bridge_is_reported(small):
    index = strclust.dedupe(small).index
    added = index.add(BRIDGE)
    assert index.table["cluster_id"].to_list() == [1, 2, 1, 4, 1]
    assert added.changes.rows() == [("merge", 1, 1, 1), ("merge", 3, 1, 1)]
    assert "3 is now 1" in added.summary
    assert index.add(STRANGER).labels.tolist() == [5]


def test_a_mark_still_binds(small, tmp_path):
    (review := tmp_path / "pairs.csv").write_text("left_row,right_row,same\n1,3,no\n")
    strclust.dedupe(small, review=review, save=tmp_path / "index")
    index = strclust.load(tmp_path / "index")
    index.add(BRIDGE)
    assert index.table["cluster_id"][:4].to_list() == [1, 2, 3, 4]


def test_rows_of_another_shape_are_found_again_and_a_grown_list_is_refitted(everyone, new, tmp_path):
    index = strclust.dedupe(everyone[:40].drop("entity")).index
    other = new.select(pl.format("{} {}", "first_name", "last_name").alias("name"), pl.exclude("^.*_name$"))
    labels = index.add(other).labels
    index.save(tmp_path / "index")
    assert np.mean(strclust.load(tmp_path / "index").match(new).labels == labels) > 0.95


def test_a_stale_copy_cannot_replace_anothers_rows(small, tmp_path):
    strclust.dedupe(small, save=(path := tmp_path / "index"))
    first, second = strclust.load(path), strclust.load(path)
    for row in (STRANGER, BRIDGE):
        first.add(row)
        first.save(path)
    second.add(small[1])
    with pytest.raises(StrclustError, match="Another program has added rows"):
        second.save(path)
    assert len(strclust.load(path)) == 6


def test_commands_that_add_at_once_take_turns(small, tmp_path):
    strclust.dedupe(small, save=tmp_path / "index")
    for at, row in enumerate(
        [STRANGER, STRANGER | {"name": "Ned Varley", "address": "2 Mint St", "phone": ""}]
    ):
        pl.DataFrame([row]).write_csv(tmp_path / f"{at}.csv")
    command = [sys.executable, "-m", "strclust", "match", "-q", "--add", tmp_path / "index"]
    runs = [
        subprocess.Popen([*command, tmp_path / f"{at}.csv"], stdout=subprocess.DEVNULL) for at in range(2)
    ]
    assert [run.wait() for run in runs] == [0, 0]
    assert strclust.load(tmp_path / "index").table["cluster_id"].to_list() == [1, 2, 3, 4, 5, 6]
    assert sorted(file.name for file in tmp_path.iterdir()) == ["0.csv", "1.csv", "index"]


def test_the_commands(small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pl.DataFrame(small).write_csv("list.csv")
    pl.DataFrame([STRANGER, small[3]]).write_csv("new.csv")

    def run(line):
        return CliRunner().invoke(cli, line.split())

    assert run("dedupe list.csv --save index").exit_code == 0
    found = pl.read_csv(run("match index new.csv --summary facts.json").stdout_bytes)
    assert (found["cluster_id"].to_list(), found["match_row"][1]) == ([None, 4], 4)
    facts = json.loads((tmp_path / "facts.json").read_text())
    assert (facts["rows"], facts["matched"], facts["warnings"]) == (2, 1, [])
    assert facts["columns"][0] == {"name": "name", "kind": "name", "compared": True}
    assert "would be overwritten" in run("match index new.csv -o index").stderr
    assert "would be overwritten" in run("dedupe list.csv --save list.csv").stderr
    assert pl.read_csv(run("match index new.csv --add").stdout_bytes)["cluster_id"].to_list() == [5, 4]
    assert len(strclust.load("index")) == 6


def test_a_grown_index_is_not_replaced_but_hands_on_its_ids(small, tmp_path):
    strclust.dedupe(small, save=(path := tmp_path / "index"))
    strclust.dedupe(small, save=path)
    index = strclust.load(path)
    index.add([STRANGER, BRIDGE])
    index.save(path)
    with pytest.raises(StrclustError, match="holds 2 added rows"):
        strclust.dedupe(small, save=path)
    with pytest.raises(StrclustError, match="is a saved index"):
        strclust.dedupe(path)
    newcomer = {"name": "Ned Varley", "address": "2 Mint St, Provo", "phone": "", "mail": ""}
    assert strclust.dedupe([STRANGER, newcomer, small[1]], previous=path).labels.tolist() == [5, 6, 2]


def test_a_row_that_fits_two_clusters_joins_neither(small):
    index = strclust.dedupe([*(small[0] | {"member": n} for n in "12"), small[1]], distinct="member").index
    for found, label in ((index.match(small[0]), 0), (index.add(small[0]), 4)):
        assert found.labels.tolist() == [label]
        assert found.confidence[0] <= 0.5
        assert "probably in one" in found.facts["warnings"][-1]


def test_a_refit_leaves_out_what_the_first_fit_did(everyone):
    rows = everyone[:60].drop("entity").with_row_index("id", offset=1001)
    index = strclust.dedupe(rows).index
    index.add(pl.concat([rows, rows]))
    assert [column.field for column in index.columns if column.name == "id"] == [None]
