"""The README and the manual: their examples run, and their links lead somewhere."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner

from strclust.cli import cli
from strclust.fields import KINDS

ROOT = Path(__file__).parents[1]
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *MANUAL)}


def commands(page):
    """Return a page's command lines, but not Spark's, which could name a cluster, nor the server's."""
    lines = re.findall(r"^(?:\$ |python3 run\.py )?(strclust .*)", PAGES[page].replace("\\\n", ""), re.M)
    return [line for line in lines if "--spark" not in line and not line.startswith("strclust review ")]


def each_page(wanted):
    return pytest.mark.parametrize("page", list(filter(wanted, PAGES)), ids=lambda page: page.stem)


@pytest.fixture(autouse=True)
def _beside_the_samples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def _with_the_users_files():
    """Make the files that the examples take the reader to have."""
    table = pl.read_csv("data/customers.csv", infer_schema=False)
    table = table.with_columns(
        pl.col("name").str.extract(r"(\w+)$").alias("surname"), pl.lit("2025-03-14").alias("Last order")
    )
    for name in ("list", "people", "march", "april"):
        table.write_csv(f"{name}.csv")
        table.write_excel(f"{name}.xlsx")
    Path("true-pairs.csv").write_text("left_row,right_row\n1,1\n2,2\n")
    table.with_row_index("cluster_id", offset=1).write_csv("march-result.csv")


@each_page(lambda page: ">>> " in PAGES[page])
def test_python_examples(page):
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed


@each_page(commands)
@pytest.mark.usefixtures("_with_the_users_files")
def test_commands(page):
    for line in commands(page):
        piped = b""
        for command in line.split(" | "):
            result = CliRunner().invoke(cli, shlex.split(command)[1:], input=piped)
            assert result.exit_code == 0, f"{command}: {result.stderr}"
            piped = result.stdout_bytes


def test_the_readme_shows_what_its_first_command_prints():
    readme = ROOT / "README.md"
    result = CliRunner().invoke(cli, shlex.split(commands(readme)[0])[1:])
    sample = re.search(r"```text\n(.*?)```", PAGES[readme], re.S)[1]
    for line in sample.splitlines():
        parts = re.sub(r"[01]\.\d+$", "", line).split("...")  # confidence moves with each tuning
        assert re.search(".*".join(map(re.escape, parts)), result.output), line


def test_links_lead_to_files():
    links = [
        page.parent / target
        for page, text in PAGES.items()
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    ]
    assert [link for link in links if not link.exists()] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in PAGES[ROOT / "README.md"]] == []


def test_every_kind_of_column_is_documented():
    assert [kind for kind in KINDS if f"`{kind}`" not in PAGES[ROOT / "docs" / "kinds.md"]] == []
