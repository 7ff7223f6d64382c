"""A forked child works, or gets a clear error. It never hangs."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux programs commonly fork.")

SCRIPT = """
import os, signal
{parent}
if not os.fork():
    signal.alarm(60)
    import strclust
    try:
        print({child}, flush=True)
    except strclust.StrclustError as error:
        print(error, flush=True)
    os._exit(0)
os.wait()
os._exit(0)
"""
DEDUPE = "strclust.dedupe([{'name': 'Ann Quill'}] * 2).labels.tolist()"
POLARS = "import polars as pl; pl.DataFrame({'a': [1, 2]}).group_by('a').len()"
DENSITY = "strclust.partition(points, 'density', radius=9.0).k"
COMPILING = """
import threading
from numba.core.compiler_lock import global_compiler_lock
import strclust.runtime.kernels.compiler
from strclust.runtime.jit import kernel
thread = threading.Thread(target=global_compiler_lock.acquire)
thread.start(), thread.join()
"""


@pytest.mark.parametrize(
    ("parent", "child", "answer"),
    [
        ("import polars", DEDUPE, "[1, 1]"),
        (POLARS, DEDUPE, "forkserver"),
        (f"import strclust, numpy; points = numpy.eye(600, 30); {DENSITY}", DENSITY, "1"),
        (COMPILING, "kernel(interpretable=False)(lambda: 1)()", "was compiling"),
    ],
    ids=["polars imported", "polars used", "openmp used", "compiling"],
)
def test_a_child_answers(parent, child, answer):
    script = SCRIPT.format(parent=parent, child=child)
    assert answer in subprocess.check_output([sys.executable, "-W", "ignore", "-c", script], text=True)
