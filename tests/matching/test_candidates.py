from itertools import combinations

import numpy as np
import pytest

from strclust.arrays.pairs import pack, unpack
from strclust.fields.inference.schema import draw_sample
from strclust.matching import Settings
from strclust.matching.blocking.candidates import find_candidates, plan, weigh_words
from strclust.matching.layout import table_schema
from strclust.matching.records.collapsing import collapse, encode


def candidates(rows, sided=False):
    """Return each row's record, and the pairs of records to compare."""
    fields = table_schema(draw_sample(rows), len(rows), Settings()).fields
    records = collapse(*encode(fields, rows))
    sides = (np.arange(len(records) if sided else 0) % 2).astype(np.uint8)
    terms = weigh_words(fields, records.fields)
    return records.of_row, find_candidates(terms, plan(fields, records.fields, len(records)), sides)


@pytest.mark.parametrize("layout", ["people", "mailing"])
def test_few_candidates_hold_nearly_all_true_pairs(request, layout):
    generated = request.getfixturevalue(layout)
    records, found = candidates(generated.rows)
    left, right = records[np.array(np.nonzero(np.triu(generated.entities[:, None] == generated.entities, 1)))]
    assert np.isin(pack(left, right)[left != right], found).mean() > 0.98
    assert len(found) < 0.1 * len(records) * (len(records) - 1) / 2
    assert (np.diff(found) > 0).all()
    assert np.less(*unpack(found)).all()


def test_a_short_list_is_compared_whole(people):
    records, found = candidates(people.rows.head(40))
    assert list(zip(*unpack(found), strict=True)) == list(combinations(range(records.max() + 1), 2))


@pytest.mark.parametrize("size", [40, 2000])
def test_linking_pairs_only_across_the_sides(people, size):
    left, right = unpack(candidates(people.rows.head(size), sided=True)[1])
    assert len(left) >= size
    assert (left % 2 != right % 2).all()


def test_cutting_a_pass_among_threads_loses_no_pair(people, monkeypatch):
    whole = candidates(people.rows)[1]
    monkeypatch.setattr("strclust.matching.blocking.candidates.KEYS_AT_ONCE", 37)
    assert np.array_equal(candidates(people.rows)[1], whole)
