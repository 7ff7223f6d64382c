"""The web application: the frame around the screens."""

from typing import Any

from flask import Blueprint, Flask, g, redirect, send_from_directory, url_for
from flask.typing import ResponseReturnValue

from strclust.errors import StrclustError
from strclust.report import templating
from strclust.web.guard import Guard
from strclust.web.screens import clusters, columns, export, pairs
from strclust.web.screens.common import FOLDER, current, is_decision, render, reply, tab
from strclust.web.session import OutOfDateError, Session

frame = Blueprint("frame", __name__)


def create_app(session: Session, guard: Guard) -> Flask:
    """Return the application, whose every address starts with the guard's token."""
    app = Flask(__name__, static_folder=None)
    app.extensions["session"] = session
    guard.protect(app)
    for blueprint in (frame, columns.screen, pairs.screen, clusters.screen, export.screen):
        app.register_blueprint(blueprint, url_prefix=f"/{guard.token}")
    return app


@frame.get("/")
def start() -> ResponseReturnValue:
    return redirect(url_for("columns.show"))


@frame.get("/static/<name>")
def static(name: str) -> ResponseReturnValue:
    folder = templating.FOLDER if name == "shared.css" else FOLDER
    kind = "text/javascript" if name.endswith(".js") else "text/css"  # Windows may have others on record.
    return send_from_directory(folder / "static", name, mimetype=kind)


@frame.before_app_request
def note_generation() -> None:
    g.generation = current().generation  # Before anything is read, so that no page misses a run.


@frame.get("/status")
def status() -> dict[str, Any]:
    session = current()
    session.decided()
    stage, share = session.activity.now or ("", None)
    return {
        "working": session.working or bool(stage),
        "stage": stage,
        "share": share,
        "generation": session.generation,
        "failure": session.failure,
    }


@frame.post("/undo")
def undo() -> ResponseReturnValue:
    step = current().undo(tab())
    return reply(f"Undone: {step.description}", step.address)


@frame.app_errorhandler(StrclustError)
def refuse(error: StrclustError) -> ResponseReturnValue:
    code = 409 if isinstance(error, OutOfDateError) else 422
    return (reply(str(error)) if is_decision() else render("error.html", error=str(error))), code
