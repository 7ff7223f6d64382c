import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from strclust.runtime.sorting import in_order


@settings(derandomize=True)
@given(st.lists(st.tuples(st.sampled_from([0, 1 << 30, (1 << 64) - 64]), st.integers(0, 63)).map(sum)))
def test_hashes_that_differ_only_in_their_low_bits_are_ordered_too(hashes):
    order, ordered = in_order(np.array(hashes, np.uint64))
    assert order.tolist() == sorted(range(len(hashes)), key=hashes.__getitem__)
    assert ordered.tolist() == sorted(hashes)
