import json

import pytest
from click.testing import CliRunner

from strclust.cli import cli

WORKED = "cluster_id,entity\n1,x\n2,y\n1,x\n1,y\n2,y\n3,x\n3,y\n"


def run(text, *arguments):
    return CliRunner().invoke(cli, ["evaluate", "-", *map(str, arguments)], input=text)


def test_for_programs():
    scores = json.loads(run(WORKED, "--truth", "entity", "--json").stdout)
    assert [scores[name] for name in ("a", "b", "c", "d", "rand", "jaccard")] == [2, 3, 7, 9, 11 / 21, 2 / 12]


def test_for_people():
    lines = run(WORKED, "--truth", "cluster_id", "--labels", "entity").stdout.splitlines()
    assert lines[0].split() == ["Rand", "0.5238"]
    assert lines[5].split() == ["Pairs", "0.2222", "0.4000", "0.2857"]


def test_a_blank_label_is_alone_and_other_cells_are_text():
    result = run("cluster_id;entity\n07;1\n 07;1\n7;2\n;3\n;4\nNA;5\nNA;5\n", "--truth", "entity", "--json")
    assert json.loads(result.stdout)["rand"] == 1
    assert "blank in 2 rows; each counts as alone" in result.stderr


def test_rows_with_no_truth_are_not_scored():
    result = run(WORKED + "1,\n2, \n", "--truth", "entity", "--json")
    assert result.stdout == run(WORKED, "--truth", "entity", "--json").stdout
    assert "Scored the 7 rows" in result.stderr


def test_links_against_the_true_pairs(tmp_path):
    (truth := tmp_path / "truth.csv").write_text("right_row,left_row\n2,1\n2,1\n3,2\n4,4\n")
    links = "left_row,right_row,confidence\n1,2,0.9\n3,2,0.8\n4,,\n,4,\n"
    scores = json.loads(run(links, "--true-pairs", truth, "--json").stdout)
    assert scores == {"precision": 1 / 2, "recall": 1 / 3, "f1": 0.4, "a": 1, "b": 1, "c": 2}
    assert run(links, "--true-pairs", truth).stdout.splitlines()[2].split() == ["F1", "0.4000"]
    assert json.loads(run("left_row,right_row\n", "--true-pairs", truth, "--json").stdout)["recall"] == 0


@pytest.mark.parametrize(
    ("true", "options", "message"),
    [
        ("left_row,right_row\n0,1\n", [], "has left_row 0"),
        ("left_id,right_id\n1,1\n", [], "left_row and right_row"),
        ("left_row,right_row\n1,1\n", ["--truth", "entity"], "alone to score links"),
    ],
)
def test_true_pairs_that_cannot_be_used(tmp_path, true, options, message):
    (truth := tmp_path / "truth.csv").write_text(true)
    result = run("left_row,right_row\n1,1\n", "--true-pairs", truth, *options)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cluster_id,entiti\n1,1\n", 'Did you mean "entiti"'),
        ("group,entity\n1,1\n", "--labels"),
        ("cluster_id,entity\n", "nothing to score"),
    ],
)
def test_missing_and_empty_columns(text, message):
    result = run(text, "--truth", "entity")
    assert result.exit_code == 2
    assert message in result.stderr
