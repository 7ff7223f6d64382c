"""Serve the page on loopback."""

import logging
import os
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable

import waitress

from strclust.errors import StrclustError
from strclust.web.app import create_app
from strclust.web.guard import Guard
from strclust.web.session import Session

_LOOPBACK = "127.0.0.1"
_LARGEST_REQUEST = 1 << 20  # bytes; a decision is a few row numbers and cells


def listen(port: int) -> socket.socket:
    """Take a port, or any free one for 0."""
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise StrclustError(f"Cannot listen on port {port}: {reason}. Choose another --port.") from None


def serve(session: Session, listener: socket.socket, announce: Callable[[str], None], browser: bool) -> None:
    """Tell `announce` the page's address, and serve it until Ctrl-C."""
    guard, origin = Guard(), f"http://{_LOOPBACK}:{listener.getsockname()[1]}"
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A short queue is no news.
    server = waitress.create_server(
        create_app(session, guard), sockets=[listener], threads=8, max_request_body_size=_LARGEST_REQUEST
    )
    if threading.current_thread() is threading.main_thread():  # A script may have started us deaf to Ctrl-C.
        signal.signal(signal.SIGINT, signal.default_int_handler)
    announce(f"{origin}/{guard.token}/")
    if browser:
        threading.Thread(target=webbrowser.open, args=[f"{origin}/{guard.ticket}"], daemon=True).start()
    server.run()
