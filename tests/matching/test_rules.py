"""Hard rules and marks hold for whole clusters, whatever chain of rows runs between."""

import numpy as np
import polars as pl
import pytest

import strclust
from strclust.matching import Marks, Settings, find_duplicates, find_links

IONE = "Ione Farthing|27 Tanner Row, Dayton"


def marks(*answers):
    return Marks(*map(np.array, zip(*answers, strict=True)))


def with_codes(rows, values):
    return rows.with_columns(code=np.random.default_rng(0).choice(values, len(rows)))


def most_codes_in_a_cluster(result):
    return result.table.filter(pl.col("code") != "").group_by("cluster_id").n_unique()["code"].max()


@pytest.mark.parametrize("width", [1, 2], ids=["one column", "two columns"])
def test_no_cluster_spans_two_values(mailing, width):
    rows = with_codes(mailing.rows[:, :width], ["a", "b", "", ""])
    free = strclust.dedupe(rows, ignore="code")
    assert most_codes_in_a_cluster(free) == 2
    for rule in ("within", "distinct"):
        ruled = strclust.dedupe(rows, ignore="code", **{rule: "code"})
        assert most_codes_in_a_cluster(ruled) == 1
        assert ruled.sizes.max() > 1


def test_a_blank_does_not_chain_two_distinct_values(table):
    rows = table("name|address|code", f"{IONE}|a", f"{IONE}|", f"{IONE}|b")
    a, blank, b = strclust.dedupe(rows, ignore="code", distinct="code").labels
    assert a != b
    assert blank in (a, b)


def test_two_rules_are_not_got_round_by_their_blanks(table):
    rows = table("name|address|x|y", f"{IONE}|1|", f"{IONE}||1", f"{IONE}|2|", f"{IONE}||2", f"{IONE}||")
    labels = strclust.dedupe(rows, ignore=["x", "y"], distinct=["x", "y"]).labels
    assert labels[0] != labels[2]
    assert labels[1] != labels[3]


def test_within_takes_blank_for_a_value_and_ignores_case(table):
    rows = table("name|address|code", f"{IONE}|North", f"{IONE}| NORTH", f"{IONE}|", f"{IONE}|South")
    assert strclust.dedupe(rows, ignore="code", within="code").labels.tolist() == [1, 1, 2, 3]


@pytest.mark.parametrize("rule", ["within", "distinct"])
@pytest.mark.parametrize(
    ("one", "other"), [("A+", "A-"), ("1.5", "15"), ("-1", "1"), ("1-23", "12-3"), ("男", "南"), ("X", "Y")]
)
def test_rules_keep_different_values_apart(table, rule, one, other):
    rows = table("name|address|code", f"{IONE}|{one}", f"{IONE}|{other}")
    assert strclust.dedupe(rows, ignore="code", **{rule: "code"}).labels.tolist() == [1, 2]


@pytest.mark.parametrize("rule", ["within", "distinct"])
def test_no_link_crosses_a_rule(people, rule):
    rows = with_codes(people.rows, ["a", "b"])
    links = strclust.link(rows[:1000], rows[1000:], ignore="code", **{rule: "code"}).table
    assert len(links) > 50
    assert (links["left_code"] == links["right_code"]).all()


@pytest.mark.parametrize("width", [1, 8], ids=["one column", "all columns"])
def test_marks_bind_against_all_evidence(people, width):
    rows = (
        people.rows
        if width > 1
        else people.rows.select(name=pl.col("first_name") + " " + pl.col("last_name"))
    )
    labels = find_duplicates(rows, Settings()).labels
    clusters = [np.flatnonzero(labels == label) for label in np.flatnonzero(np.bincount(labels) > 2)[:20]]
    alone = np.flatnonzero(np.bincount(labels)[labels] == 1)[:20].reshape(-1, 2)
    answers = [(a, b, False) for a, b, *_ in clusters] + [(a, b, True) for a, b in alone]
    found = find_duplicates(rows, Settings(), marks(*answers))
    assert [(a, b, found.labels[a] == found.labels[b]) for a, b, _ in answers] == answers
    assert (found.confidence[alone] == 1).all()


def test_a_no_parts_exact_copies_and_a_third_does_not_rejoin_them(table):
    labels = find_duplicates(table("name|address", *[IONE] * 3), Settings(), marks((0, 1, False))).labels
    assert labels[0] != labels[1]


def test_marks_on_different_copies_of_two_rows_all_bind(table):
    rows = table("name|address", IONE, IONE, *["I. Farthing|27 Tanner Row, Dayton"] * 2)
    labels = find_duplicates(rows, Settings(), marks((0, 2, True), (1, 3, False))).labels
    assert labels[0] == labels[2]
    assert labels[1] != labels[3]


def test_a_yes_on_one_blank_row_does_not_bring_the_others(table):
    rows = table("name|address", IONE, *["Unknown|N/A"] * 3)
    assert find_duplicates(rows, Settings(), marks((0, 1, True))).labels.tolist() == [0, 0, 1, 2]


def test_a_yes_that_breaks_a_rule_is_refused(table):
    rows = table("name|address|code", f"{IONE}|a", f"{IONE}|", f"{IONE}|b")
    with pytest.raises(strclust.StrclustError, match="--distinct"):
        find_duplicates(rows, Settings(distinct=("code",)), marks((0, 1, True), (1, 2, True)))


def test_marks_bind_links(table):
    rows = table("name|address", IONE, "Osric Pellow|14 Netmender St, Wareham", "Ada Voss|9 Kiln Rd, Keene")
    links = find_links(rows, rows, Settings(how="one-to-one"), marks((0, 0, False), (1, 2, True)))
    assert links.linked.tolist() == [[1, 2]]
    assert links.confidence.tolist() == [1]
