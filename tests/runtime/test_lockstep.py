"""Every part of every step is done once, with or without the helper."""

import time

import numpy as np
import pytest

from strclust.runtime.jit import kernel, subkernel
from strclust.runtime.lockstep import (
    NO_PART,
    PARTS,
    await_step,
    claim,
    finish,
    issue,
    wanted,
    with_helper,
)
from strclust.runtime.threads import limited_to


@subkernel
def take_parts(board, counts):
    taken = 0
    while True:
        part = claim(board)
        if part == NO_PART:
            return taken
        counts[part] += 1
        finish(board)
        taken += 1


@kernel
def make_steps(board, counts, steps):
    """Return how many parts had been done exactly once more by the end of their step."""
    whole = 0
    for step in range(steps):
        issue(board)
        await_step(board, take_parts(board, counts))
        for count in counts:
            whole += count == step + 1
    return whole


@kernel
def assist(board, counts):
    while wanted(board):
        take_parts(board, counts)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("helped", [False, True])
def test_each_step_is_whole_before_the_next(jobs, helped):
    counts, whole = np.zeros(PARTS, np.int64), []
    # Compile the helper first, or it would come too late to take part.
    with limited_to(2):
        with_helper(lambda _: None, lambda board: assist(board, counts))
    with limited_to(jobs):
        with_helper(
            lambda board: whole.append(make_steps(board, counts, 100_000)),
            (lambda board: assist(board, counts)) if helped else None,
        )
    assert whole == [100_000 * PARTS]


@kernel
def begin_step(board):
    issue(board)


@kernel
def is_wanted(board):
    return wanted(board)


def soon(condition):
    """Say whether it came true. The deadline only turns a hang into a failure."""
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.001)
    return condition()


def test_the_helper_does_the_parts_that_the_leader_leaves():
    counts = np.zeros(PARTS, np.int64)

    def lead(board):
        begin_step(board)
        assert soon(counts.all)

    with limited_to(2):
        with_helper(lead, lambda board: assist(board, counts))
    assert counts.tolist() == [1] * PARTS


def test_one_job_has_no_helper():
    calls = []
    with limited_to(1):
        with_helper(lambda _: calls.append("lead"), lambda _: calls.append("assist"))
    assert calls == ["lead"]


def test_the_leaders_error_dismisses_the_helper():
    dismissed = []
    with limited_to(2), pytest.raises(ZeroDivisionError):
        with_helper(lambda _: 1 / 0, lambda board: dismissed.append(soon(lambda: not is_wanted(board))))
    assert dismissed == [True]


def test_the_helpers_error_reaches_the_caller():
    with limited_to(2), pytest.raises(ZeroDivisionError):
        with_helper(lambda _: None, lambda _: 1 / 0)


@kernel
def steps_until_dismissal(board, counts, missed_in_ten):
    for step in range(100_000):
        issue(board)
        take_parts(board, counts)
        await_step(board, PARTS if step % 10 < missed_in_ten else PARTS // 2)
        if not wanted(board):
            return step
    return -1


@pytest.mark.parametrize(("missed_in_ten", "dismissed"), [(0, False), (1, False), (5, True), (10, True)])
def test_a_helper_that_misses_many_steps_is_dismissed(missed_in_ten, dismissed):
    ends, counts = [], np.zeros(PARTS, np.int64)
    with_helper(lambda board: ends.append(steps_until_dismissal(board, counts, missed_in_ten)), None)
    assert (ends[0] > 0) == dismissed
