import os
import threading

import pytest

from strclust import distance_matrix
from strclust.metrics import workers
from strclust.runtime.threads import limited_to

STRINGS = ["a" * length for length in range(1, 12)]


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(workers, "PATIENCE", 0)
    monkeypatch.setattr(workers, "WORTH_SENDING", 0)


def test_a_slow_function_moves_to_workers():
    calls_here = []

    def gap(left, right):
        calls_here.append(1)
        return abs(len(left) - len(right))

    alone = distance_matrix(STRINGS, metric=gap, jobs=1)
    calls_alone = len(calls_here)
    assert distance_matrix(STRINGS, metric=gap, jobs=2).tolist() == alone.tolist()
    assert len(calls_here) - calls_alone < calls_alone / 2


@pytest.mark.parametrize("held", [None, threading.Lock()], ids=["answers differ", "cannot be pickled"])
def test_a_function_that_needs_this_process_stays_in_it(held):
    with limited_to(2):
        call = workers.Caller(lambda left, right: (held, os.getpid())[1])
    assert [call(STRINGS, STRINGS) for _ in range(3)] == [[os.getpid()] * len(STRINGS)] * 3
