import numpy as np
import polars as pl
import pytest

import strclust
from strclust.jobs.results.explaining import likeliest_chain
from strclust.matching import ScoredPairs


def test_the_weights_add_up_to_the_probability(customers):
    account = strclust.dedupe(customers).explain(0, 2)
    odds = 2 ** (account.prior + sum(finding.weight for finding in account.findings))
    assert account.joined
    assert odds / (1 + odds) == pytest.approx(account.probability, abs=1e-4)
    for shown in ("Rows 0 and 2 are joined", "Robert Quillen", "Bob Quillen", "nickname"):
        assert shown in str(account)
        assert shown in account._repr_html_()


def test_rows_joined_through_a_third_show_each_step(customers, tmp_path):
    (path := tmp_path / "review.csv").write_text("left_row,right_row,same\n1,4,yes\n4,6,yes\n")
    account = strclust.dedupe(customers, review=path).explain(0, 5)
    assert "joined through row 3" in account.conclusion
    assert [step.rows for step in account.through] == [(0, 3), (3, 5)]


def test_the_chain_is_the_likeliest_and_copies_stand_for_each_other():
    pairs = ScoredPairs(
        np.array([0, 1, 0, 2, 4]), np.array([1, 3, 2, 4, 3]), np.array([0.6, 0.6, 0.99, 0.99, 0.99])
    )
    content = np.uint64([10, 11, 12, 13, 14, 13])
    assert likeliest_chain(pairs, np.arange(6), content, (0, 5)) == [0, 2, 4, 5]


def test_a_hard_rule_is_named(customers):
    result = strclust.dedupe(
        customers.with_columns(shop=pl.Series(list("aabbab"))), within="shop", ignore="shop"
    )
    assert 'differ in "shop", which --within forbids' in result.explain(0, 2).conclusion


@pytest.mark.parametrize(
    ("rows", "message"), [((0, 6), "no row 6"), ((-1, 2), "no row -1"), ((1, 1), "twice")]
)
def test_bad_rows_are_refused(customers, rows, message):
    with pytest.raises(strclust.StrclustError, match=message):
        strclust.dedupe(customers).explain(*rows)


def test_a_link_shows_the_cells_of_columns_that_are_named_otherwise(customers):
    right = customers[2:].rename({"name": "donor", "address": "street", "email": "contact"})
    account = strclust.link(customers[:2], right).explain(0, 0)
    shown = " ".join(finding.right for finding in account.findings)
    assert all(cell in shown for cell in ("Bob Quillen", "27 Tanner Row", "rquillen@mail.example"))
    assert "(blank)" not in str(account)
