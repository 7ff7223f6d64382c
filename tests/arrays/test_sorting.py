import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strclust.arrays.sorting import in_order, sort
from strclust.runtime.threads import limited_to


@settings(derandomize=True)
@given(st.lists(st.tuples(st.sampled_from([0, 1 << 30, (1 << 64) - 64]), st.integers(0, 63)).map(sum)))
def test_hashes_that_differ_only_in_their_low_bits_are_ordered_too(hashes):
    order, ordered = in_order(np.array(hashes, np.uint64))
    assert order.tolist() == sorted(range(len(hashes)), key=hashes.__getitem__)
    assert ordered.tolist() == sorted(hashes)


@pytest.mark.parametrize("jobs", [1, 2, 3, 8])
@pytest.mark.parametrize("size", [0, 5, 1000])
def test_any_number_of_threads_sorts(jobs, size, monkeypatch):
    monkeypatch.setattr("strclust.arrays.sorting.LEAST_SHARED", 4)
    keys = np.random.default_rng(size).integers(50, size=size)
    expected = sorted(keys)
    with limited_to(jobs):
        sort(keys)
    assert keys.tolist() == expected
