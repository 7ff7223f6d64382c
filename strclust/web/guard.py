"""Let only the person who started the command reach the page."""

import secrets

from flask import Flask, abort, redirect, request
from werkzeug import Response

_LOOPBACK = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",  # The pages hold records.
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # The address holds the token.
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The secrets in the page's address. No cookie is used: other local servers would be sent it.

    The browser is started with a `ticket` that works once, since other users can read its command line.
    """

    def __init__(self) -> None:
        self.token, self.ticket = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
        self._unused = True

    def protect(self, app: Flask) -> None:
        app.before_request(self._admit)
        app.after_request(_with_headers)

    def _admit(self) -> Response | None:
        host = request.headers.get("Host", "")
        if host.partition(":")[0] not in _LOOPBACK:  # Any port, so that a tunnel works.
            abort(403, "This page answers only at 127.0.0.1 and localhost.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "This page takes no requests from other pages.")
        given = request.path.removeprefix("/").partition("/")[0].encode()
        if self._unused and secrets.compare_digest(given, self.ticket.encode()):
            self._unused = False
            return redirect(f"/{self.token}/")
        if not secrets.compare_digest(given, self.token.encode()):
            abort(403, "Open the whole address that strclust review printed. It changes with each start.")
        return None


def _with_headers[R: Response](response: R) -> R:
    response.headers.update(_HEADERS)
    return response
