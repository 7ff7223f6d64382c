import os
import signal
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

from strclust.cli import cli

STRCLUST = [sys.executable, "-m", "strclust"]
posix = pytest.mark.skipif(sys.platform != "linux", reason="needs signals, terminals and /dev/full")


@pytest.fixture
def names(tmp_path):
    (path := tmp_path / "names.csv").write_text("name\n" + "Ann Lee\nBo Doe\n" * 30_000)
    return ["phonetic", str(path), "--column", "name"]


@pytest.mark.parametrize("arguments", [[], ["dedupe"], ["link"], ["explain"]])
def test_help_loads_nothing_heavy(arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "strclust", *arguments, "--help"],
        capture_output=True,
        text=True,
    )
    assert "Usage: strclust" in done.stdout
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "polars", "numba", "rich", "scipy"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dedup"], 'Did you mean "dedupe"'),
        (["dedupe", "no-such.csv"], "no file no-such.csv"),
        (["dedupe", "a.csv", "-o", "./a.csv"], "also an input"),
        (["dedupe", "a.csv", "-o", "b.csv", "--review", "b.csv"], "another output"),
        (["dedupe", "a.csv", "-o", "b.json"], "End the name"),
        (["dedupe", "a.csv", "--jobs", "0"], "--jobs"),
        (["link", "-", "-"], "only once"),
    ],
)
def test_a_bad_call_exits_2_with_its_cause(arguments, message):
    result = CliRunner().invoke(cli, arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@posix
def test_a_closed_pipe_ends_in_silence(names):
    with subprocess.Popen([*STRCLUST, *names, "-q"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.read(10)
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 141)


@posix
def test_a_full_disk_is_one_message(names):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        done = subprocess.run([*STRCLUST, *names, "-q"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (
        2,
        "Error: Cannot use standard output: No space left on device.\n",
    )


@posix
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_write_that_fails_halfway_leaves_the_old_file(names, tmp_path, suffix):
    (out := tmp_path / f"out{suffix}").write_text("old")
    limited = ["sh", "-c", 'ulimit -f 200; exec "$@"', "sh", *STRCLUST, *names, "-q", "-o", out]
    done = subprocess.run(limited, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), out.read_text()) == (2, 1, "old")
    assert len(list(tmp_path.iterdir())) == 2


@posix
def test_ctrl_c_ends_without_a_traceback(tmp_path):
    os.mkfifo(pipe := tmp_path / "slow.csv")
    with subprocess.Popen(
        [*STRCLUST, "dedupe", pipe],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        with pipe.open("w"):  # Opens once the command is reading.
            run.send_signal(signal.SIGINT)
        assert (run.stderr.read(), run.wait()) == (b"Interrupted.\n", 130)


@posix
def test_ctrl_c_ends_a_wait_for_input(tmp_path):
    os.mkfifo(pipe := tmp_path / "slow.csv")
    with (
        subprocess.Popen(
            [*STRCLUST, "dedupe", pipe],
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as run,
        pipe.open("w"),
    ):
        time.sleep(0.5)  # for it to go from opening the pipe to reading it
        run.send_signal(signal.SIGINT)
        assert run.wait(60) == 130


@posix
def test_a_terminal_shows_a_bar_during_long_work():
    screen, terminal = os.openpty()
    arguments = [*STRCLUST, "phonetic", "-", "--column", "name"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": terminal}
    os.set_blocking(screen, False)
    with subprocess.Popen(arguments, env=os.environ | {"TERM": "xterm"}, **pipes) as run:
        shown, deadline = b"", time.monotonic() + 60
        while b"Reading" not in shown and time.monotonic() < deadline:
            time.sleep(0.1)
            with open(screen, "rb", closefd=False) as file:
                shown += file.read() or b""
        output, _ = run.communicate(b"name\nAnn\n")
    os.close(screen), os.close(terminal)
    assert b"Reading" in shown
    assert output.startswith(b"name,")
