"""The library reports what it is doing here; the command line listens and draws it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

type Advance = Callable[[float], None]


class Listener:
    """Receives progress. This one, the default, logs notes and draws nothing."""

    def task(self, description: str, total: float | None) -> AbstractContextManager[Advance]:
        return nullcontext(lambda _: None)

    def note(self, message: str) -> None:
        logging.getLogger("strclust").info(message)


_SILENT = Listener()
_listener = ContextVar("listener", default=_SILENT)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of the enclosed work to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def task(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Open a piece of long work. Call what it yields, from any thread, with each amount done."""
    return _listener.get().task(description, total)


def note(message: str) -> None:
    """Tell the user something that is no error."""
    _listener.get().note(message)
