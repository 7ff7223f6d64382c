"""Small work is interpreted, and large or often repeated work is compiled."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import sys
import numpy as np
from strclust.arrays.components import components
edges = np.arange(int(sys.argv[1]))
assert not components(len(edges) + 1, edges, edges + 1).any()
print("numba" in sys.modules)
"""


@pytest.fixture
def starts_numba(tmp_path):
    def run(edges, mode=""):
        settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "STRCLUST_COMPILE": mode}
        command = [sys.executable, "-c", SCRIPT, str(edges)]
        return subprocess.check_output(command, env=settings, text=True) == "True\n"

    return run


def test_small_work_needs_no_numba_until_it_has_cost_as_much_as_compiling(starts_numba, tmp_path):
    assert not starts_numba(1000)
    (ledger,) = tmp_path.rglob("interpreted.txt")
    assert float(ledger.read_text()) > 0
    ledger.write_text("100\n")
    assert starts_numba(1000)


@pytest.mark.parametrize(("edges", "mode"), [(1_000_000, ""), (10, "always")])
def test_large_work_or_the_setting_fills_the_cache(starts_numba, tmp_path, edges, mode):
    assert starts_numba(edges, mode)
    assert list(tmp_path.rglob("*.nbc"))
