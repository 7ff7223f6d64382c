import csv
import io
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from strclust.cli import cli
from strclust.clustering.methods import HIERARCHIES, PARTITIONS

NAMES = "id,name\n001,Ann Smith\n002,Otto Berg\n003,ANN SMITH\n004,Otto Burg\n005,Ann Smyth\n"
SIX = "x;y\n0,40;0,53\n0,22;0,38\n0,35;0,32\n0,26;0,19\n0,08;0,41\n0,45;0,30\n"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(text, arguments):
    Path("in.csv").write_text(text)
    return CliRunner().invoke(cli, ["cluster", "in.csv", *arguments.split()])


def column(result, name="cluster_id", delimiter=","):
    assert result.exit_code == 0, result.stderr
    return [row[name] for row in csv.DictReader(io.StringIO(result.stdout), delimiter=delimiter)]


@pytest.mark.parametrize("method", [*PARTITIONS, *HIERARCHIES])
def test_every_method_adds_cluster_ids(method):
    result = run(NAMES, f"--column name --method {method}")
    assert column(result) == list("12121")
    assert column(result, "id") == ["001", "002", "003", "004", "005"]
    assert "chosen from the data" in result.stderr


@pytest.mark.parametrize("method", [*PARTITIONS, "average", "diana"])
@pytest.mark.parametrize("rows", [0, 1, 3])
def test_no_rows_one_row_and_equal_rows(method, rows):
    result = run("name\n" + "Ann\n" * rows, f"--method {method} --tags --relation r.csv")
    assert column(result) == ["1"] * rows


def test_text_is_folded_unless_raw():
    assert column(run(NAMES, "--column name --height 0")) == list("12134")
    assert column(run(NAMES, "--column name --height 0 --raw")) == list("12345")


def test_the_worked_example():
    result = run(SIX, "--column x --column y -k 3 --tags --relation r.npy")
    assert column(result, delimiter=";") == list("123323")
    assert column(result, "tags", ";") == ["5", "2 4 5", "1 3 4 5", "3 4 5", "2 4 5", "1 3 4 5"]
    assert np.load("r.npy")[2] == pytest.approx([2 / 5, 4 / 7, 1, 6 / 7, 4 / 7, 1])


def test_the_relation_of_a_partition_is_labelled():
    result = run(NAMES, "--column name --method threshold --metric soundex --tags --relation r.csv")
    assert column(result, "tags") == column(result)
    header, first, *_ = csv.reader(Path("r.csv").read_text().splitlines())
    assert header[1:] == column(result, "name")
    assert list(map(float, first[1:])) == [1, 0, 1, 0, 1]


def test_dendrograms():
    for name in ("tree.svg", "tree.txt"):
        run(NAMES, f"--column name --dendrogram {name}")
        assert "Otto Burg" in Path(name).read_text()
    beside = run(NAMES, "--column name --dendrogram -")
    assert (column(beside), "┴" in beside.stderr) == (list("12121"), True)
    assert "┴" in run(NAMES, "--column name --dendrogram - -o out.csv").stdout


@pytest.mark.parametrize(
    ("values", "option", "expected"),
    [
        ("99 100 999", "", "112"),
        ("99 100 999", "--metric levenshtein", "121"),
        ("19999 20000 79999", "", "121"),
        ("19999 20000 79999", "--numeric", "112"),
    ],
)
def test_a_lone_column_of_digits(values, option, expected):
    assert column(run("\n".join(["value", *values.split()]), f"--column value -k 2 {option}")) == list(
        expected
    )


def test_tabu_writes_its_front():
    result = run(
        NAMES, "--column name --method tabu -k 2 --objectives intra,diameter --front front.csv --tags"
    )
    assert column(result) == column(result, "tags") == list("12121")
    assert Path("front.csv").read_text().startswith("solution,chosen,intra,diameter")


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        (NAMES, "", "--column"),
        (NAMES, "--column nam", 'Did you mean "name"'),
        (NAMES, "--column name --method wart", 'Did you mean "ward"'),
        (NAMES, "--column name -k 6", "more than the number of items (5)"),
        (NAMES, "--column name -k 2 --height 1", "not both"),
        (NAMES, "--column name --method kmeans --dendrogram t.svg", "takes no --dendrogram"),
        (NAMES, "--column name --method density -k 2", "takes no -k"),
        (NAMES, "--column name --front f.csv", "use tabu"),
        (NAMES, "--column name --method tabu", "Add -k"),
        (NAMES, "--column name --dendrogram t.doc", ".svg"),
        (NAMES, "--column name --relation r.xls", ".npy"),
        (NAMES, "--column name --relation in.csv", "also an input"),
        (NAMES, "--column name --column id", "for strings, give one --column"),
        (SIX, "--column x --column y --metric gotoh", "not for numeric points"),
        (SIX + "0,1;\n", "--column x --column y", 'Row 7 of in.csv has no number in column "y"'),
    ],
)
def test_bad_calls_write_nothing(text, arguments, message):
    result = run(text, arguments + " -o out.csv")
    assert result.exit_code == 2
    assert message in result.stderr
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


@pytest.mark.parametrize(
    ("text", "arguments", "shown"),
    [
        (NAMES, "--column name -k 2", ["5 rows in 2 clusters", "2  Otto Berg (+1)"]),
        ("name\nAnn\n", "--column name", ["1  Ann"]),
        ("name\nAnn\n$x^$\n", "--column name -k 2", ["2  $x^$"]),
        (SIX, "--column x --column y --method kmeans -k 3", [">x<", ">y<", ">3<"]),
        (SIX, "--column x --numeric -k 2", [">x<"]),
    ],
)
def test_the_clusters_are_drawn(text, arguments, shown):
    assert column(run(text, f"{arguments} --plot c.svg"), delimiter=";" if text == SIX else ",")
    assert [part for part in shown if part not in Path("c.svg").read_text()] == []


def test_a_picture_that_cannot_be_drawn_is_refused_before_any_output():
    result = run(NAMES, "--column name --plot c.gif")
    assert (result.exit_code, result.stdout) == (2, "")
