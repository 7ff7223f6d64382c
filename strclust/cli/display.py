"""What a person sees on standard error: notes, and a progress bar on a terminal."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from strclust.runtime import progress

if TYPE_CHECKING:
    from strclust.tables import Reading, Table

PATIENCE = 0.5  # seconds of work before a bar appears, so that quick runs neither flicker nor load rich
_REDRAW = 0.1


@dataclass(eq=False)
class _Task:
    description: str
    total: float | None
    done: float = 0

    def advance(self, amount: float) -> None:
        self.done += amount


class _Notes(progress.Listener):
    """Prints each distinct note once."""

    def __init__(self, quiet: bool) -> None:
        self._quiet, self._said, self._lock = quiet, set[str](), threading.RLock()

    def note(self, message: str) -> None:
        with self._lock:
            if not self._quiet and message not in self._said:
                self._said.add(message)
                click.echo(message, err=True)


class _Bars(_Notes):
    """Also draws the open tasks, from a thread of its own."""

    def __init__(self) -> None:
        super().__init__(quiet=False)
        self._tasks: dict[_Task, Any] = {}
        self._bars: Any = None
        self.finished = threading.Event()

    @contextmanager
    def task(self, description: str, total: float | None) -> Iterator[progress.Advance]:
        task = _Task(description, total)
        with self._lock:
            self._tasks[task] = None
        try:
            yield task.advance
        finally:
            with self._lock:
                if (bar := self._tasks.pop(task)) is not None:
                    self._bars.remove_task(bar)
                if not self._tasks:
                    self._erase()

    def note(self, message: str) -> None:
        with self._lock:
            self._erase()
            super().note(message)

    def keep_drawing(self) -> None:
        self.finished.wait(PATIENCE)
        while not self.finished.wait(_REDRAW):
            with self._lock:
                if self._tasks:
                    self._draw()

    def _draw(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

        if self._bars is None:
            self._bars = Progress(
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                TaskProgressColumn(),
                TimeElapsedColumn(),
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._bars.start()
        for task, bar in self._tasks.items():
            if bar is None:
                self._tasks[task] = bar = self._bars.add_task(task.description, total=task.total)
            self._bars.update(bar, completed=task.done)
        self._bars.refresh()

    def _erase(self) -> None:
        if self._bars:
            self._bars.stop()
            self._bars, self._tasks = None, dict.fromkeys(self._tasks)


@contextmanager
def showing_progress(quiet: bool) -> Iterator[None]:
    """Show the notes and the progress of the enclosed work, unless `quiet`."""
    if quiet or not sys.stderr.isatty():
        with progress.listening(_Notes(quiet)):
            yield
        return
    bars = _Bars()
    drawing = threading.Thread(target=bars.keep_drawing, daemon=True)
    drawing.start()
    try:
        with progress.listening(bars):
            yield
    finally:
        bars.finished.set()
        drawing.join()


def read_table(file: str | tuple[str, ...], reading: Reading) -> Table:
    """Load one file or several, and say how they were read and what was left out."""
    from strclust.tables import load, stack

    if sys.platform != "win32":  # Once polars is imported, a wait for input would outlast Ctrl-C.
        signal.siginterrupt(signal.SIGINT, True)
    with progress.task("Reading"):
        table = stack([load(path, reading) for path in ([file] if isinstance(file, str) else file)])
    progress.note(table.describe())
    return table
