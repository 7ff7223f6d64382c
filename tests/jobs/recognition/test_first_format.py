import hashlib
import re

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from strclust.jobs.recognition.first_format import parse_hashes, row_hashes

WRAP = 2**64


def documented_hash(row):
    """The definition that release 0.3.1 published."""
    total = 0
    for name, cell in row.items():
        text = re.sub(rb"[\0- ]", b"", re.sub(rb"(?<![0-9])0+(?=[0-9])", b"", cell.encode().lower()))
        value = 0xCBF29CE484222325
        for byte in text:
            value = (value ^ byte) * 0x100000001B3 % WRAP
        plain = " ".join(name.replace("_", " ").casefold().split())
        value = value * (int.from_bytes(hashlib.sha256(plain.encode()).digest()[:8]) | 1) % WRAP
        total += (value ^ value >> 32) * 0x9E3779B97F4A7C15 if text else 0
    return total % WRAP


cells = st.text(alphabet="aZé00 1-\n", max_size=8)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.fixed_dictionaries({"First_Name": cells, "zip": cells}), min_size=1, max_size=5))
def test_hashes_follow_their_documented_definition(rows):
    hashes = row_hashes(pl.DataFrame(rows), ["zip", "first name"])
    assert hashes.tolist() == [documented_hash(row) for row in rows]
    assert parse_hashes(pl.Series([f"k{value:016x}" for value in hashes])).to_list() == hashes.tolist()
