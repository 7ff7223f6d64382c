import re
import shlex
import signal
import subprocess
import sys
from contextlib import ExitStack
from html.parser import HTMLParser
from pathlib import Path

import pytest
from click.testing import CliRunner

from strclust.cli import cli
from strclust.tables import load
from strclust.web.app import create_app
from strclust.web.guard import Guard
from strclust.web.library import ReviewJob
from strclust.web.session import Session

ROOT = Path(__file__).parents[2]
SPELLINGS = ["Harbor Freight Lines"] * 3 + ["HARBOR FREIGHT LINES", "Harbor Freight Lines Inc"]
SPELLINGS += ["Quillen Dairy", "Quillen Dairy Ltd", "Zephyr Glassworks", "ZGW"]


@pytest.fixture(autouse=True)
def _lists(tmp_path, monkeypatch):
    """Work among a dozen people.csv, its alternate rows as left.csv and right.csv, and firms.csv."""
    monkeypatch.chdir(tmp_path)
    header, *lines = (ROOT / "data" / "customers.csv").read_text(encoding="utf-8").splitlines()[:13]
    Path("people.csv").write_text("\n".join([header, *lines]), encoding="utf-8")
    Path("left.csv").write_text("\n".join([header, *lines[::2]]), encoding="utf-8")
    Path("right.csv").write_text("\n".join([header.replace("name", "donor"), *lines[1::2]]), encoding="utf-8")
    Path("firms.csv").write_text("\n".join(["employer", *SPELLINGS]), encoding="utf-8")


class _HiddenInputs(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.values = {}
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        if (attrs := dict(attrs)).get("type") == "hidden":
            self.values.setdefault(attrs["name"], attrs["value"])


class Site:
    """The application without a browser."""

    def __init__(self, session):
        self.session, self.guard = session, Guard()
        self.client = create_app(session, self.guard).test_client()

    def get(self, path, **options):
        return self.client.get(f"/{self.guard.token}/{path}", **options)

    def post(self, path, tab="one", **data):
        return self.client.post(f"/{self.guard.token}/{path}", data=data, headers={"X-Tab": tab})

    def form(self, path):
        """Return the hidden values of the form at `path`."""
        return _HiddenInputs(self.get(path).text).values

    def on_card(self, anchor, do, **data):
        return self.post("cluster", **self.form(f"cluster?row={anchor}") | data, do=do)

    def settle(self):
        """Wait for the runs in the background, and return the labels."""
        self.session.wait()
        assert not self.session.failure
        return self.session.run.labels


@pytest.fixture
def site(monkeypatch):
    """Opens files in the application, with their decisions in review.csv."""
    monkeypatch.setattr("strclust.web.session.PAUSE", 0)
    with ExitStack() as stack:

        def open_site(*files, **options):
            job = ReviewJob(tuple(map(load, files)), {"review": "review.csv", **options})
            return Site(stack.enter_context(Session(job)))

        yield open_site


@pytest.fixture
def in_command(monkeypatch):
    """Runs the command with `visit` in place of the server, and returns what it said."""

    def run(arguments, visit):
        monkeypatch.setattr("strclust.web.server.serve", lambda session, *_, **__: visit(Site(session)))
        result = CliRunner().invoke(cli, ["review", *shlex.split(arguments)], catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        return result.stderr

    return run


class Server:
    """The real command, in a process of its own."""

    def __init__(self, arguments):
        command = [sys.executable, "-m", "strclust", "review", "--no-browser", *arguments.split()]
        self.process, said = subprocess.Popen(command, stderr=subprocess.PIPE, text=True), ""
        while not (found := re.search(r"http://\S+", said)):
            line = self.process.stderr.readline()
            assert line, said
            said += line
        self.address = found[0]

    def stop(self):
        """Press Ctrl-C, and return what the command then says."""
        self.process.send_signal(signal.SIGINT)
        return self.process.communicate(timeout=60)[1]

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def serve(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # A killed server leaves its folder of downloads.
    servers = []

    def start(arguments):
        servers.append(Server(arguments))
        return servers[-1]

    yield start
    for server in servers:
        if server.process.returncode is None:
            server.kill()
