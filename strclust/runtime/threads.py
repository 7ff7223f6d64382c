"""Run kernels on all cores. Results never depend on the thread count."""

import math
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from functools import cache, lru_cache
from numbers import Integral
from threading import Event
from typing import Any, cast

lazy from threadpoolctl import ThreadpoolController

from strclust.errors import StrclustError
from strclust.runtime import progress, quotas
from strclust.runtime.forks import is_forked

LEAST_SPAN = 50_000  # rows that are worth a thread of their own

_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)


@cache
def _quota() -> float:
    return quotas.cores()


def thread_count() -> int:
    """Return how many threads the current work may use."""
    return _jobs.get() or math.ceil(min(os.process_cpu_count() or 1, _quota()))


@contextmanager
def limited_to(jobs: int | None) -> Iterator[None]:
    """Hold the enclosed work to `jobs` threads; None leaves the limit as it is."""
    if jobs is not None and not (isinstance(jobs, Integral) and jobs >= 1):
        raise StrclustError(f"The number of jobs must be a whole number, 1 or more, not {jobs!r}.")
    token = _jobs.set(jobs or _jobs.get())
    try:
        yield
    finally:
        _jobs.reset(token)


@lru_cache(maxsize=1)
def _native_pools(modules_loaded: int) -> Any:
    """Find the libraries that keep threads. That is slow, and only an import can bring another."""
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """Hold BLAS to one thread. More would change the last digits, and spin beside ours on a busy machine."""
    limit = _native_pools(len(sys.modules)).limit(limits=1, user_api="blas")
    return cast(AbstractContextManager[object], limit)


def openmp_threads() -> AbstractContextManager[object]:
    """Hold OpenMP to the threads allowed. After a fork its pool would hang, and one thread needs none."""
    count = 1 if is_forked() else thread_count()
    return cast(
        AbstractContextManager[object], _native_pools(len(sys.modules)).limit(limits=count, user_api="openmp")
    )


def each[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], label: str | None = None
) -> list[Result]:
    """Return `work` of every item, in order. With a `label`, progress is reported under it."""
    pending = list(items)
    with progress.task(label, len(pending)) if label else nullcontext(lambda _: None) as advance:

        def run(item: Item) -> Result:
            result = work(item)
            advance(1)
            return result

        if len(pending) < 2 or thread_count() == 1:
            return [run(item) for item in pending]
        pool = ThreadPoolExecutor(thread_count())
        try:
            futures = [pool.submit(copy_context().run, run, item) for item in pending]
            return [future.result() for future in futures]
        finally:
            pool.shutdown(cancel_futures=True)


def each_by_cost[Result](
    work: Callable[[int], Result], costs: Sequence[float], label: str | None = None
) -> list[Result]:
    """Return `work` of each index of `costs`. The dearest start first, so that the threads end together."""
    order = sorted(range(len(costs)), key=lambda index: -costs[index])
    done = dict(zip(order, each(work, order, label), strict=True))
    return [done[index] for index in range(len(costs))]


def both[Item, Result](first: Callable[[], Item], second: Callable[[], Result]) -> tuple[Item, Result]:
    """Return the results of two calls. The first runs in this thread, so Ctrl-C reaches it if it waits."""
    if thread_count() == 1:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(copy_context().run, second)
        return first(), other.result()


def meanwhile[Item, Result](
    call: Callable[[], Item], spare_work: Iterable[Result]
) -> tuple[Item, list[Result]]:
    """Return the result of a call, and as much of the lazy `spare_work` as another thread did by then."""
    finished = Event()

    def run() -> Item:
        try:
            return call()
        finally:
            finished.set()

    while_waiting = iter(finished.is_set, True)
    return both(run, lambda: [step for _, step in zip(while_waiting, spare_work, strict=False)])


def each_into[Result, Item](
    use: Callable[[Result], object], work: Callable[[Item], Result], items: Sequence[Item]
) -> None:
    """Give `use` the `work` of every item, in order, while that of the next few is being done."""
    if len(items) < 2 or thread_count() == 1:
        for item in items:
            use(work(item))
        return
    with ThreadPoolExecutor(thread_count()) as pool:
        ahead: deque[Future[Result]] = deque()
        for item in items:
            ahead.append(pool.submit(copy_context().run, work, item))
            if len(ahead) > thread_count():
                use(ahead.popleft().result())
        for future in ahead:
            use(future.result())


def each_span[Result](
    work: Callable[[int, int], Result], size: int, step: int, label: str | None = None
) -> list[Result]:
    """Return `work(start, stop)` for each run of `step` in `range(size)`, in order."""
    return each(lambda start: work(start, min(start + step, size)), range(0, size, step), label)


def spans_for_share(rows: int, share: float) -> list[slice]:
    """Cut the rows of one of several tasks, so that it has the threads that its `share` of the work is due.

    The cuts vary with the thread count: this is only for work whose result is the same however it is cut.
    """
    count = max(min(round(share * thread_count()), rows // LEAST_SPAN), 1)
    return [slice(rows * part // count, rows * (part + 1) // count) for part in range(count)]
