import io
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner

from strclust.cli import cli

DATA = Path(__file__).parents[2] / "data"
SAMPLE = [DATA / "districts.csv", "-k", 6, "--x", "longitude", "--y", "latitude", "--iterations", 100]
LINE = "name,x,y,load\na,0,0,1\nb,1,0,1\nc,0,1,1\nd,1,1,1\n"


def run(*arguments, text=None):
    return CliRunner().invoke(cli, ["zone", *map(str, arguments)], input=text)


def table(result):
    assert result.exit_code == 0, result.stderr
    return pl.read_csv(io.BytesIO(result.stdout_bytes))


def imbalance(rows, column):
    loads = np.bincount(rows["zone"] - 1, rows[column])
    return np.abs(loads / loads.mean() - 1).max()


def test_the_rows_come_back_untouched_in_fair_zones(tmp_path):
    adjacency = DATA / "districts_adjacency.csv"
    result = run(
        *SAMPLE, "--balance", "households", "--adjacency", adjacency, "--front", tmp_path / "front.csv"
    )
    assert [line.rsplit(",", 1)[0] for line in result.stdout.splitlines()] == SAMPLE[
        0
    ].read_text().splitlines()
    assert table(result)["zone"].unique(maintain_order=True).to_list() == [1, 2, 3, 4, 5, 6]
    chosen = pl.read_csv(tmp_path / "front.csv").filter(chosen="yes")
    assert chosen["imbalance"].item() == pytest.approx(imbalance(table(result), "households"))
    assert chosen["imbalance"].item() <= 0.02
    assert "square km" in result.stderr


def test_another_solution_of_the_front_can_be_chosen(tmp_path):
    options = *SAMPLE, "--balance", "households", "--balance", "visits", "--alike", "income"
    run(*options, "--front", tmp_path / "front.csv")
    third = pl.read_csv(tmp_path / "front.csv").row(2, named=True)
    assert third["imbalance_visits"] == pytest.approx(
        imbalance(table(run(*options, "--choose", 3)), "visits")
    )


def test_named_coordinates_may_be_given_either_way_round():
    swapped = run(SAMPLE[0], "-k", 6, "--y", "longitude", "--x", "latitude", "--iterations", 100)
    assert table(swapped).equals(table(run(*SAMPLE)))


@pytest.mark.parametrize("header", ["", "from,to\n"])
@pytest.mark.parametrize(("pairs", "zones"), [("1,4\n3,2\n", [1, 2, 2, 1]), ("1,3\n2,4\n", [1, 2, 1, 2])])
def test_adjacency_counts_rows_from_one_with_or_without_a_header(tmp_path, header, pairs, zones):
    (tmp_path / "pairs.csv").write_text(header + pairs)
    result = run("-", "-k", 2, "--x", "x", "--y", "y", "--adjacency", tmp_path / "pairs.csv", text=LINE)
    assert table(result)["zone"].to_list() == zones


@pytest.mark.parametrize(("name", "mark"), [("map.png", b"\x89PNG"), ("map.svg", b"415 units in 6 zones")])
def test_the_plot_is_drawn(tmp_path, name, mark):
    assert run(*SAMPLE, "--plot", tmp_path / name).exit_code == 0
    assert mark in (tmp_path / name).read_bytes()


@pytest.mark.parametrize(
    ("text", "pairs", "options", "words"),
    [
        (LINE, None, ["-k", 5], "more zones (5) than units (4 rows)"),
        (LINE.replace("b,1", "b,").replace("d,1", "d,"), None, [], "missing or not finite at rows 2, 4."),
        (LINE.replace("c,0,1,1", "c,0,1,-1"), None, ["--balance", "load"], '"load" is negative at row 3.'),
        (LINE, "a,b\n1,2\n", [], "3 islands, more than the 2 zones"),
        (LINE, "a,b\n1,2\n", [], "(row 3)"),
        (LINE, "a,b\n1,2\n0,3\n", [], 'has "0" and "3". Each line needs'),
        (LINE, "a,b,c\n1,2,3\n", [], "two columns"),
        (LINE, None, ["--y", "x"], "same column"),
        (LINE, None, ["--choose", 9], "no solution 9"),
        (LINE, None, ["--choose", 1, "--seconds", 1], "Use --iterations"),
        (LINE, None, ["--plot", "map.gif"], "End the name in"),
        (LINE, None, ["--front", "-"], "Add -o FILE"),
    ],
)
def test_bad_input_names_the_cause_and_the_rows(tmp_path, text, pairs, options, words):
    if pairs:
        (tmp_path / "pairs.csv").write_text(pairs)
        options = ["--adjacency", tmp_path / "pairs.csv"]
    result = run("-", "-k", 2, "--x", "x", "--y", "y", *options, text=text)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


def test_the_summary_gives_each_zones_load():
    result = run(
        "-", "-k", 2, "--x", "x", "--y", "y", "--balance", "load", text="x,y,load\n0,0,1500\n9,0,500\n"
    )
    assert [line.split() for line in result.stderr.splitlines()[-3:]] == [
        ["Zone", "Rows", "load"],
        ["1", "1", "1,500", "+50.0%"],
        ["2", "1", "500", "-50.0%"],
    ]
