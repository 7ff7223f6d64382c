"""Run kernels both ways, and fail unless all that they return and write is the same to the last bit."""

import copy
import time
from collections import Counter

import numpy as np

from strclust.runtime.kernels import tiers
from strclust.runtime.kernels.interpreter import NotInterpretedError, interpret

SECONDS_A_CALL, SECONDS_A_KERNEL = 0.3, 2.0


def assert_same(interpreted, compiled, name):
    if isinstance(compiled, tuple):
        for parts in zip(interpreted, compiled, strict=True):
            assert_same(*parts, name)
    elif isinstance(compiled, np.ndarray) and compiled.dtype.names:
        for field in compiled.dtype.names:
            assert_same(interpreted[field], compiled[field], name)
    else:
        np.testing.assert_array_equal(interpreted, compiled, f"{name} gives another result when interpreted")


def check_every_kernel(monkeypatch):
    """Check the first calls of each kernel from now on."""
    spent = Counter()

    def run(self, *arguments):
        name = f"{self.function.__module__}.{self.function.__name__}"
        compiled = tiers.dispatcher(self.function, self.folder)
        if (
            not self.interpretable
            or spent[name] > SECONDS_A_KERNEL
            or tiers.elements(arguments) > tiers.LARGE
        ):
            return compiled(*arguments)
        start, theirs = time.thread_time(), copy.deepcopy(arguments)
        ours = copy.deepcopy(theirs)
        try:
            result = interpret(self.function, ours, SECONDS_A_CALL)
        except NotInterpretedError:
            return compiled(*arguments)
        finally:
            spent[name] += time.thread_time() - start
        assert_same((result, ours), (compiled(*theirs), theirs), name)
        return compiled(*arguments)

    monkeypatch.setattr(tiers.Kernel, "_run_interpreted", run)
