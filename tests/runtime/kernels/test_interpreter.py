"""An interpreted kernel gives what the compiled one would, or else leaves no trace."""

import numpy as np
import pytest

from strclust.runtime.jit import kernel, subkernel
from strclust.runtime.kernels.interpreter import NotInterpretedError, interpret

WORD = np.dtype([("length", np.uint8), ("share", np.float32)])
PRIME, WEIGHTS = np.uint64(0x100000001B3), np.array([200, 100], np.uint8)


@subkernel
def _weight(index):
    return WEIGHTS[index % 2] + WEIGHTS[0]


@kernel(interpretable=False)
def _mixed(words, text, table, hashes):
    total = 0.0
    for index in range(len(words)):
        word, row = words[index], table[index]
        total += word.share * 0.1 + word.length * text[index] + _weight(index)
        hashes[index] = (hashes[index] ^ np.uint64(text[index])) * PRIME
        row[0], table[index, 1] = 1 << text[index] % 40, np.int64(hashes[index])
        word.share = total
        total += word.share + table[index, 0:1][0]
    return total


@kernel
def _divide(values, by):
    for index in range(len(values)):
        values[index] /= by[index]


@kernel
def _shift(source, target):
    for index in range(len(source)):
        target[index] = source[index]


@kernel
def _endless(values):
    while True:
        for index in range(len(values)):
            values[index] += 1


@kernel(fastmath=True)
def _rounded_freely(values):
    return values[0] + values[1]


@pytest.mark.parametrize("seed", range(3))
def test_narrow_numbers_are_widened_and_hashes_wrap(seed):
    def arguments():
        random, words = np.random.default_rng(seed), np.zeros(50, WORD)
        words["length"], words["share"] = random.integers(256, size=50), random.random(50)
        hashes = random.integers(2**64, size=50, dtype=np.uint64)
        return words, random.integers(256, size=50, dtype=np.uint8), np.zeros((50, 2), np.int64), hashes

    ours, theirs = arguments(), arguments()
    assert interpret(_mixed.__wrapped__, ours, 60) == _mixed(*theirs)
    assert [array.tolist() for array in ours] == [array.tolist() for array in theirs]


def test_what_python_refuses_is_left_to_the_compiler_untouched():
    values, by = np.array([4.0, 1.0]), np.array([2.0, 0.0])
    with pytest.raises(NotInterpretedError):
        interpret(_divide.__wrapped__, (values, by), 60)
    _divide(values, by)
    assert values.tolist() == [2, np.inf]


def test_arrays_that_overlap_are_left_to_the_compiler():
    values = np.arange(4)
    with pytest.raises(NotInterpretedError):
        interpret(_shift.__wrapped__, (values[:-1], values[1:]), 60)
    assert values.tolist() == [0, 1, 2, 3]


def test_a_long_call_is_given_up():
    values = np.zeros(3)
    with pytest.raises(NotInterpretedError):
        interpret(_endless.__wrapped__, (values,), 0.001)
    assert not values.any()


def test_a_kernel_that_may_round_otherwise_is_never_interpreted():
    with pytest.raises(NotInterpretedError):
        interpret(_rounded_freely.__wrapped__, (np.ones(2),), 60)
