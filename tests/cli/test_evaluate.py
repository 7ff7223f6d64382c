import json

import pytest
from click.testing import CliRunner

from strclust.cli import cli

WORKED = "cluster_id,entity\n1,x\n2,y\n1,x\n1,y\n2,y\n3,x\n3,y\n"


def run(text, *arguments):
    return CliRunner().invoke(cli, ["evaluate", "-", *arguments], input=text)


def test_for_programs():
    scores = json.loads(run(WORKED, "--truth", "entity", "--json").stdout)
    assert [scores[name] for name in ("a", "b", "c", "d", "rand", "jaccard")] == [2, 3, 7, 9, 11 / 21, 2 / 12]


def test_for_people():
    lines = run(WORKED, "--truth", "cluster_id", "--labels", "entity").stdout.splitlines()
    assert lines[0].split() == ["Rand", "0.5238"]
    assert lines[5].split() == ["Pairs", "0.2222", "0.4000", "0.2857"]


def test_blanks_are_alone_and_other_cells_are_text():
    result = run("cluster_id;entity\n1;07\n1; 07\n2;7\n3;\n4;\n5;NA\n5;NA\n", "--truth", "entity", "--json")
    assert json.loads(result.stdout)["rand"] == 1
    assert "blank in 2 rows" in result.stderr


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
