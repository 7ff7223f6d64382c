"""The state that all tabs share: the latest run, the decisions, and the work in the background."""

import contextvars
import logging
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

from strclust.errors import StrclustError
from strclust.jobs.content import Ints
from strclust.runtime import progress
from strclust.web.decided import Decided, Edit
from strclust.web.grouping import Grouping
from strclust.web.library import Ledger, ReviewJob, Snapshot

PAUSE = 0.25  # seconds before a re-run, so that the next pair is drawn first and quick answers share a run
KEPT_LISTINGS = 8


class OutOfDateError(StrclustError):
    """A decision was made on a page that no longer shows what is in the review file."""

    def __init__(self) -> None:
        super().__init__("This was decided in another tab meanwhile. Nothing was changed; here it is afresh.")


class Step(NamedTuple):
    """A decision that can be undone, and the address at which it was made."""

    description: str
    edit: Edit
    reversal: Edit
    address: str


class Activity(progress.Listener):
    """What the work in the background is doing."""

    def __init__(self) -> None:
        self.now: tuple[str, float | None] | None = None  # a stage, and the share of it that is done

    @contextmanager
    def task(self, description: str, total: float | None) -> Iterator[progress.Advance]:
        outer, done = self.now, 0.0

        def advance(amount: float) -> None:
            nonlocal done
            done += amount
            self.now = description, done / total if total else None

        advance(0)
        try:
            yield advance
        finally:
            self.now = outer


class Session:
    """A job under review. Its first run is made at once, and the later ones by a thread of their own.

    Attributes:
        job: with the latest corrections, which `run` may not have yet.
        generation: how many runs have finished or failed.
        failure: why the latest run failed, if it did.
    """

    def __init__(self, job: ReviewJob) -> None:
        self.job, self.generation, self.failure = job, 0, ""
        self.activity = Activity()
        self.lock = threading.RLock()
        self.grouping = Grouping(job.run())
        # The columns stay in their first order, so that none jumps away when it is corrected.
        self.column_order = [[use.name for use in uses] for uses in self.run.uses()]
        self._ledger = Ledger(self.run)
        self._decided = self._read()
        self._steps: defaultdict[str, list[Step]] = defaultdict(list)
        self._listings: dict[tuple[str, str, int], Ints] = {}
        self._wanted = self._done = 0  # changes made, and those that the latest run knew of
        self._context, self._closing = contextvars.copy_context(), threading.Event()
        self._worker = ThreadPoolExecutor(1)  # One job at a time bounds the memory.
        self._downloads = tempfile.TemporaryDirectory(prefix="strclust-")
        self.downloads = Path(self._downloads.name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._worker.shutdown(cancel_futures=True)
        self._downloads.cleanup()

    @property
    def run(self) -> Snapshot:
        return self.grouping.run

    @property
    def working(self) -> bool:
        """Whether the result has yet to catch up with a decision."""
        return self._done < self._wanted

    def decided(self) -> Decided:
        """Return what the review file says. If anyone has changed it, the job is run again."""
        with self.lock:
            if self._ledger.stamp() != self._decided.stamp:
                self._decided = self._read()
                self._run_again()
            return self._decided

    def decide(self, tab: str, description: str, edit: Edit, address: str) -> None:
        """Save a decision. Hold the `lock` from the look at `decided` on which it rests."""
        with self.lock:
            reversal = self._decided.reversal(edit)
            self._save(edit, reversal)
            self._steps[tab].append(Step(description, edit, reversal, address))

    def undo(self, tab: str) -> Step:
        """Take back a tab's latest decision."""
        with self.lock:
            if not self._steps[tab]:
                raise StrclustError("This tab has made no decision to undo.")
            step = self._steps[tab][-1]
            if not self.decided().holds(step.edit):
                self._steps[tab].pop()
                raise OutOfDateError
            self._save(step.reversal, step.edit)
            return self._steps[tab].pop()

    def correct(self, **options: Any) -> None:
        """Run the job with other options. If that fails, the earlier ones return."""
        with self.lock:
            self.job = self.job.with_options(**options)
            self._run_again()

    def listing(self, query: str, order: str, generation: int) -> Ints:
        """Return the clusters as they were listed after that run, so that a re-run shifts no later page."""
        key = query, order, generation
        if (rows := self._listings.get(key)) is None:
            rows = self.grouping.listing(query, order)
            self._listings = dict([*self._listings.items(), (key, rows)][-KEPT_LISTINGS:])
        return rows

    def wait(self) -> None:
        """Return once the result has caught up with the decisions made so far."""
        self._submit(lambda: None).result()

    def save(self) -> None:
        """Write the files that the command names."""
        self.write(self.job.outputs)

    def write(self, outputs: Mapping[str, str | Path], **options: Any) -> None:
        """Write these outputs, with every decision made so far."""
        self._submit(lambda: self.job.with_options(**options).write(outputs)).result()

    def _read(self) -> Decided:
        return Decided(self._ledger)

    def _save(self, edit: Edit, before: Edit) -> None:
        self._ledger.record(edit.answers, edit.choices, expected=before.answers)
        self._decided = self._read()
        self._run_again()

    def _run_again(self) -> None:
        self._wanted += 1
        self._submit(self._catch_up)

    def _submit(self, work: Callable[[], None]) -> Future[None]:
        def watched() -> None:
            with progress.listening(self.activity), progress.task("Matching"):
                work()

        return self._worker.submit(self._context.copy().run, watched)

    def _catch_up(self) -> None:
        if not self.working or self._closing.wait(PAUSE):
            return
        with self.lock:
            job, wanted, earlier = self.job, self._wanted, self.run.job
        grouping, failure = self.grouping, ""
        try:
            grouping = Grouping(job.run(), self.grouping)
        except StrclustError as error:
            failure = str(error)
        except Exception as error:  # The page would otherwise wait for ever.
            logging.getLogger("strclust").exception("The job failed.")
            failure = f"The job failed ({type(error).__name__}). Your decisions are saved."
        if not failure and job is not earlier:  # Corrections are in no file, so leave them on the terminal.
            self._context.copy().run(progress.note, f"Now: {job.command_line()}")
        with self.lock:
            if failure and self.job is job:
                self.job = earlier
            self.grouping, self.failure, self._done = grouping, failure, wanted
            self.generation += 1
