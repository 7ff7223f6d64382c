import subprocess
import sys

import pytest
from click.testing import CliRunner

import strclust
from strclust.cli import cli
from strclust.spark import session


@pytest.fixture
def command(people, tmp_path):
    people[:300].write_csv(tmp_path / "list.csv")
    return ["dedupe", str(tmp_path / "list.csv"), "--spark", "local[2]"]


def test_without_pyspark_the_message_says_what_to_install(command, monkeypatch):
    monkeypatch.setattr(session, "find_spec", lambda name: None)
    result = CliRunner().invoke(cli, command)
    assert result.exit_code == 2
    assert 'pip install ".[spark]"' in result.stderr


def test_without_java_the_message_says_what_to_install(command, monkeypatch, tmp_path):
    monkeypatch.setattr(session, "find_spec", lambda name: True)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    result = CliRunner().invoke(cli, command)
    assert result.exit_code == 2
    assert "Install Java 17" in result.stderr


def test_the_command_writes_only_the_result_to_standard_output(classic, command):
    done = subprocess.run([sys.executable, "-m", "strclust", *command], capture_output=True, check=True)
    assert done.stdout == CliRunner().invoke(cli, command[:2]).stdout_bytes
    assert b"300 rows" in done.stderr


def test_one_machine_never_imports_spark():
    code = "import strclust, sys; strclust.dedupe(['a b', 'a c']); print(*sys.modules)"
    assert "spark" not in subprocess.check_output([sys.executable, "-c", code], text=True)


def test_what_is_no_session_is_refused():
    with pytest.raises(strclust.StrclustError, match="takes a SparkSession"):
        strclust.dedupe(["a"], spark=True)
