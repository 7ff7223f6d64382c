import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from strclust.cli import cli

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "docs" / f"{name}.md" for name in ("tutorial", "clustering", "evaluation")]

pytestmark = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@pytest.fixture(autouse=True)
def _beside_the_samples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


def test_python_examples(page):
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed


def test_commands(page):
    lines = re.findall(r"^strclust .*", page.read_text(encoding="utf-8"), re.MULTILINE)
    assert lines
    for line in lines:
        piped = b""
        for command in line.split(" | "):
            result = CliRunner().invoke(cli, shlex.split(command)[1:], input=piped)
            assert result.exit_code == 0, f"{command}: {result.stderr}"
            piped = result.stdout_bytes
