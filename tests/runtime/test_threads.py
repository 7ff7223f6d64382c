import threading
from contextlib import contextmanager
from itertools import count

import pytest

from strclust import StrclustError
from strclust.runtime import progress
from strclust.runtime.threads import (
    both,
    each,
    each_into,
    each_span,
    limited_to,
    meanwhile,
    spans_for_share,
    thread_count,
)


class Recorder(progress.Listener):
    def __init__(self):
        self.heard = []

    @contextmanager
    def task(self, description, total):
        self.heard.append((description, total))
        yield self.heard.append

    def note(self, message):
        self.heard.append(message)


@pytest.mark.parametrize("jobs", [1, 3])
def test_spans_depend_on_size_alone_and_come_back_in_order(jobs):
    with limited_to(jobs):
        assert each_span(lambda *span: span, 10, 4) == [(0, 4), (4, 8), (8, 10)]
        assert each_span(lambda *span: span, 0, 4) == []


def test_as_many_threads_as_jobs_work_at_once():
    meeting = threading.Barrier(3, timeout=30)

    def work(_):
        meeting.wait()
        return threading.get_ident()

    with limited_to(3):
        assert len(set(each(work, range(9)))) == 3
    with limited_to(1):
        assert set(each(lambda _: threading.get_ident(), range(9))) == {threading.get_ident()}


def test_limits_nest_reach_the_workers_and_end():
    before = thread_count()
    with limited_to(5):
        with limited_to(None):
            assert each(lambda _: thread_count(), range(2)) == [5, 5]
        with limited_to(1):
            assert thread_count() == 1
        assert thread_count() == 5
    assert thread_count() == before


@pytest.mark.parametrize("jobs", [0, -1])
def test_too_few_jobs_are_refused(jobs):
    with pytest.raises(StrclustError, match="1 or more"), limited_to(jobs):
        pass


def test_a_workers_error_reaches_the_caller():
    with limited_to(2), pytest.raises(ZeroDivisionError):
        each(lambda item: 1 / item, [1, 0, 2])


def test_progress_from_workers_reaches_the_listener_while_it_listens():
    recorder = Recorder()
    with progress.listening(recorder), limited_to(2):
        each(progress.note, "ab", "Noting")
    progress.note("unheard")
    assert recorder.heard[0] == ("Noting", 2)
    assert sorted(map(str, recorder.heard[1:])) == ["1", "1", "a", "b"]


def test_two_calls_run_at_once_and_the_first_in_the_callers_thread():
    meeting = threading.Barrier(2, timeout=30)

    def meet():
        meeting.wait()
        return threading.get_ident()

    with limited_to(2):
        first, second = both(meet, meet)
    assert first == threading.get_ident() != second
    with limited_to(1):
        assert both(threading.get_ident, threading.get_ident) == (first, first)


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_are_used_in_order(jobs):
    used = []
    with limited_to(jobs):
        each_into(used.append, str.upper, "abc")
    assert used == ["A", "B", "C"]


def test_spare_work_goes_on_only_while_the_call_runs():
    begun = threading.Event()

    def steps():
        for step in count():
            yield step
            begun.set()

    with limited_to(2):
        waited, done = meanwhile(lambda: begun.wait(10), steps())
        with pytest.raises(ZeroDivisionError):
            meanwhile(lambda: 1 / 0, count())
    assert waited
    assert done == list(range(max(len(done), 1)))
    with limited_to(1):
        assert meanwhile(lambda: "result", count()) == ("result", [])


@pytest.mark.parametrize(
    ("rows", "share", "spans"), [(10**6, 1, 8), (10**6, 0.4, 3), (10**6, 0.01, 1), (120_001, 1, 2), (0, 1, 1)]
)
def test_a_task_is_cut_by_its_share_of_the_threads(rows, share, spans):
    with limited_to(8):
        found = spans_for_share(rows, share)
    assert len(found) == spans
    assert [0, *(span.stop for span in found)] == [*(span.start for span in found), rows]
