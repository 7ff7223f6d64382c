"""What must not change the answer, and lists of extreme shapes."""

import random

import numpy as np
import polars as pl
import pytest

import strclust

FIRMS = ["Wexford Marine Supply", "Tarn Valley Electric", "Orchard Lane Stationers", "Quenby Fasteners"]


def partition(labels):
    first = {}
    return [first.setdefault(label, len(first)) for label in labels.tolist()]


@pytest.fixture(params=["people", "mailing", "one column"])
def rows(request, people, mailing):
    return {"people": people.rows, "mailing": mailing.rows, "one column": mailing.rows[:, :1]}[request.param]


def test_row_order_changes_no_cluster_and_no_confidence(rows):
    order = np.random.default_rng(0).permutation(len(rows))
    plain, shuffled = strclust.dedupe(rows), strclust.dedupe(rows[order])
    assert plain.sizes.max() > 1
    assert partition(shuffled.labels) == partition(plain.labels[order])
    assert shuffled.confidence.tolist() == plain.confidence[order].tolist()


def test_row_order_changes_no_link(people):
    left, right = people.rows[:1000], people.rows[1000:]
    plain, backwards = strclust.link(left, right), strclust.link(left.reverse(), right.reverse())
    assert len(plain.pairs) > 100
    assert sorted((999 - backwards.pairs).tolist()) == plain.pairs.tolist()


def test_swapping_the_files_swaps_the_links(people):
    left, right = people.rows[:1000], people.rows[1000:]
    forth = set(map(tuple, strclust.link(left, right).pairs.tolist()))
    back = {(a, b) for b, a in strclust.link(right, left).pairs.tolist()}
    assert len(forth ^ back) <= 0.02 * len(forth)


def test_thread_count_changes_no_byte(people):
    # Recombined columns make enough distinct rows to fill several batches.
    rows = pl.concat(
        people.rows.with_columns(pl.col("first_name", "birth_date").shift(step)) for step in range(8)
    )
    one, three = (strclust.dedupe(rows, households=True, jobs=jobs).table.write_csv() for jobs in (1, 3))
    assert one == three
    one, three = (strclust.link(rows[::2], rows[1::2], jobs=jobs).table.write_csv() for jobs in (1, 3))
    assert one == three


@pytest.mark.thorough
def test_sharing_out_each_stage_changes_no_byte(rows, monkeypatch):
    def results(jobs):
        found = strclust.dedupe(rows, jobs=jobs), strclust.link(rows[::2], rows[1::2], jobs=jobs)
        return [result.table.write_csv() for result in found]

    whole = results(jobs=1)
    for size in (
        "runtime.threads.LEAST_SPAN",
        "arrays.sorting.LEAST_SHARED",
        "fields.kinds.text.field.ROWS_AT_ONCE",
        "matching.scoring.comparison.BATCH",
        "matching.scoring.matcher.BATCH",
        "matching.scoring.training.BATCH",
    ):
        monkeypatch.setattr(f"strclust.{size}", 300)
    assert results(jobs=7) == whole


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows.select(pl.all().str.to_uppercase()),
        lambda rows: rows.select((" " + pl.all() + "  ").name.keep()),
        lambda rows: rows.select(reversed(rows.columns)),
        lambda rows: rows.with_row_index("id"),
        lambda rows: rows.with_columns(fax=pl.lit(""), country=pl.lit("USA")),
    ],
    ids=["capitals", "padding", "column order", "row id", "empty and constant columns"],
)
def test_the_same_list_saved_another_way_gives_the_same_clusters(people, change):
    changed = strclust.dedupe(change(people.rows)).labels
    assert strclust.evaluate(changed, strclust.dedupe(people.rows).labels).f1 >= 0.995


@pytest.mark.parametrize("size", [0, 1])
def test_lists_too_short_to_hold_a_duplicate(people, size):
    result = strclust.dedupe(people.rows.head(size), households=True)
    assert result.labels.tolist() == result.households.tolist() == [1] * size
    assert result.confidence.tolist() == [1.0] * size


@pytest.mark.parametrize(("left", "right"), [(0, 0), (0, 5), (5, 0)])
def test_nothing_links_to_an_empty_table(people, left, right):
    assert strclust.link(people.rows.head(left), people.rows.head(right)).pairs.shape == (0, 2)


def test_blank_rows_stay_alone(people):
    assert strclust.dedupe(people.rows.clear(3)).labels.tolist() == [1, 2, 3]
    result = strclust.dedupe(pl.concat([people.rows.clear(300), people.rows]), households=True)
    assert result.labels[:301].tolist() == result.households[:301].tolist() == list(range(1, 302))


def test_sixty_thousand_identical_rows_are_one_cluster(table):
    rows = table("name|address", "Ione Farthing|27 Tanner Row, Dayton")[[0] * 60_000]
    assert set(strclust.dedupe(rows).sizes) == {60_000}


def misspelt(text, rng):
    at = rng.randrange(1, len(text))
    return text[:at] + rng.choice(["", rng.choice("aeinorst"), text[at] * 2]) + text[at + 1 :]


def test_firms_in_hundreds_of_spellings_each():
    rng = random.Random(0)
    firms = [firm for firm in FIRMS for _ in range(400)]
    spellings = [misspelt(firm, rng) + rng.choice(["", " Ltd", " Inc.", " Co"]) for firm in firms]
    scores = strclust.evaluate(strclust.dedupe(spellings).labels, firms)
    assert scores.precision == 1
    assert scores.recall > 0.95


def test_one_person_in_hundreds_of_spellings_among_others(mailing):
    rng, name, address = random.Random(0), "Bartholomew Quigley", "27 Tanner Row, Dayton, OH 45402"
    copies = [{"name": misspelt(name, rng), "address": misspelt(address, rng)} for _ in range(600)]
    labels = strclust.dedupe(pl.concat([pl.DataFrame(copies), mailing.rows])).labels
    counts = np.bincount(labels[:600])
    assert counts.max() > 0.9 * 600
    assert counts.argmax() not in labels[600:]


def test_generated_lists_are_solved(people, mailing):
    assert strclust.evaluate(strclust.dedupe(people.rows).labels, people.entities).f1 > 0.96
    assert strclust.evaluate(strclust.dedupe(mailing.rows).labels, mailing.entities).f1 > 0.9


def test_a_clean_list_gets_next_to_no_duplicates(people):
    clean = people.rows[np.unique(people.entities, return_index=True)[1]]
    assert len(clean) - strclust.dedupe(clean).labels.max() <= 3


def test_a_stricter_threshold_joins_fewer_rows(rows):
    lax, usual, strict = (strclust.dedupe(rows, threshold=p).labels.max() for p in (0.05, 0.5, 0.999))
    assert lax <= usual <= strict
    assert lax < strict


@pytest.mark.parametrize("column", ["email", "phone"])
def test_blanks_and_dummies_in_a_sole_column_stay_alone(people, column):
    assert strclust.dedupe(people.rows.select(column)).sizes.max() < 10


def test_an_equal_mailbox_joins_rows_that_have_no_name(people):
    rows = strclust.dedupe(people.rows.select("email", "phone")).table
    real = rows.filter(pl.col("email").str.contains(r"\d@"))
    assert (real.group_by("email").n_unique()["cluster_id"] > 1).mean() < 0.01


def test_one_address_for_everybody_costs_little(people):
    lodged = people.rows.with_columns(
        street_address=pl.lit("1 Campus Dr"), city=pl.lit("Ames"), postcode=pl.lit("50010")
    )
    without = people.rows.drop("street_address", "city", "postcode")
    with_address, without_address = (
        strclust.evaluate(strclust.dedupe(rows).labels, people.entities).f1 for rows in (lodged, without)
    )
    assert with_address > without_address - 0.03
