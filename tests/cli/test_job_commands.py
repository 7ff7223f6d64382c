import shutil
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner

from strclust.cli import cli

STORED = Path(__file__).parent / "stored"
LIST = (STORED / "list.csv").read_text(encoding="utf-8")


@pytest.fixture
def run(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(line, **options):
        result = CliRunner().invoke(cli, line.split(), catch_exceptions=False, **options)
        assert result.exit_code == 0, result.stderr
        return result

    return run


def ids(result):
    return pl.read_csv(result.stdout_bytes)["cluster_id"].to_list()


def test_dedupe_writes_every_line_untouched_and_a_summary(run):
    result = run("dedupe -", input=LIST)
    assert [line.rsplit(",", 3)[0] for line in result.stdout.splitlines()] == LIST.splitlines()
    assert ids(result) == [1, 2, 1, 3, 2, 4]
    for said in ("Read 6 rows from standard input (UTF-8", "postcode", "4 clusters: 2 duplicates", "Done in"):
        assert said in result.stderr
    assert run("dedupe list.csv --quiet").stderr == ""


def test_several_files_name_their_source_which_rules_can_use(run):
    Path("more.csv").write_text(LIST, encoding="utf-8")
    table = pl.read_csv(run("dedupe list.csv more.csv --within source_file").stdout_bytes)
    assert table["source_file"].to_list() == ["list.csv"] * 6 + ["more.csv"] * 6
    assert table["cluster_id"].n_unique() == 8


def test_sixty_thousand_copies_are_one_cluster_and_one_merged_row(run):
    header, row = LIST.splitlines()[:2]
    text = f"{header.partition(',')[2]}\n" + f"{row.partition(',')[2]}\n" * 60_000
    run("dedupe - --merge -o out.xlsx --review review.csv --report report.html", input=text)
    assert pl.read_csv(run("dedupe out.xlsx").stdout_bytes)["old_cluster_size"].to_list() == [60_000]


def test_link_and_explain_count_rows_from_one(run):
    Path("new.csv").write_text("person,street\nNo One,1 Elm St\nPaloma Everly,58 Cannery St\n")
    result = run("link new.csv list.csv --unmatched-left rest.csv")
    assert pl.read_csv(result.stdout_bytes)["left_row", "right_row"].rows() == [(2, 6)]
    assert "inferred" in result.stderr
    assert Path("rest.csv").read_text() == "person,street\nNo One,1 Elm St\n"
    assert "Left row 2 and right row 6 are linked" in run("explain new.csv 2 6 --link list.csv").stdout
    assert "Rows 1 and 3 are joined" in run("explain list.csv 1 3").stdout


# The files in stored/ were written by version 0.1. Users keep such files: never regenerate them.


@pytest.mark.parametrize("name", ["review.csv", "review.xlsx"])
def test_a_stored_review_file_still_binds(run, name):
    before = Path(name).read_bytes()
    assert "marked no" in run(f"explain list.csv 1 3 --review {name}").stdout
    assert Path(name).read_bytes() == before
    assert ids(run(f"dedupe list.csv --review {name}")) == [1, 2, 3, 4, 2, 4]


@pytest.mark.parametrize("name", ["result.csv", "merged.csv"])
def test_a_stored_result_still_gives_its_ids(run, name):
    assert ids(run(f"dedupe list.csv --previous {name}")) == [12, 11, 12, 14, 11, 21]
