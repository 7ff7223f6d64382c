import numpy as np
import pytest

from strclust.matching import Settings, find_duplicates, find_links


def probability_from_weights(explanation):
    return 1 / (1 + 2.0 ** -(explanation.prior + sum(evidence.weight for evidence in explanation.evidence)))


@pytest.mark.parametrize("columns", [(), ("last_name",), ("street_address",), ("last_name", "phone")])
def test_weights_sum_to_the_log_odds_that_clustering_used(people, columns):
    found = find_duplicates(people.rows, Settings(columns=columns))
    assert len(found.pairs.left) > 10
    for index in np.argsort(found.pairs.probability)[:: 1 + len(found.pairs.left) // 40]:
        a, b, probability = (part[index] for part in found.pairs)
        assert found.explain(a, b).probability == pytest.approx(probability, abs=1e-4)
        assert probability_from_weights(found.explain(a, b)) == pytest.approx(probability, abs=1e-4)


def test_a_pair_scores_alike_in_either_order(people):
    found = find_duplicates(people.rows, Settings())
    for a, b in zip(found.pairs.left[:200], found.pairs.right[:200], strict=True):
        assert found.explain(a, b).probability == pytest.approx(found.explain(b, a).probability, abs=0.02)


def test_links_are_explained_too(people):
    links = find_links(people.rows[:1000], people.rows[1000:], Settings())
    assert len(links.linked) > 30
    for a, b in links.linked[:30]:
        assert probability_from_weights(links.explain(a, b)) == pytest.approx(links.explain(a, b).probability)


def test_blanks_weigh_nothing_and_housemates_are_named(table):
    rows = table(
        "name|address|phone",
        "Walter Lindqvist|604 Juniper Rd, Bemidji|218-555-0114",
        "Bernice Lindqvist|604 Juniper Rd, Bemidji|",
    )
    explanation = find_duplicates(rows, Settings()).explain(0, 1)
    assert [(e.verdict, e.weight) for e in explanation.evidence if e.field == "phone"] == [("missing", 0)]
    assert "housemates" in explanation.rival
