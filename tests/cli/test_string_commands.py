"""The commands compare, phonetic and matrix."""

import csv

import numpy as np
import pytest
from click.testing import CliRunner

from strclust.cli import cli
from strclust.metrics import METRICS


def run(*arguments, **options):
    return CliRunner().invoke(cli, list(map(str, arguments)), **options)


@pytest.fixture
def people(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text('id,name\n007,Knight\n008,"NITE,"\n009,\n010,Knight\n', "utf-8")
    return path


def test_compare_folds_unless_raw():
    assert run("compare", "Müller, Ann", "ann muller").stdout == "1.0\n"
    assert run("compare", "Smith", "smith", "--metric", "levenshtein", "--raw").stdout == "0.8\n"


def test_help_names_every_metric():
    text = "".join(run("compare", "--help").stdout.split())
    assert all(name in text for name in METRICS)


@pytest.mark.parametrize(("code", "knight"), [("phonix", "N300"), ("soundex", "K523")])
def test_phonetic_adds_a_column_and_keeps_the_cells(people, code, knight):
    assert run("phonetic", people, "--column", "name", "--code", code).stdout.splitlines() == [
        f"id,name,{code}",
        f"007,Knight,{knight}",
        '008,"NITE,",N300',
        "009,,",
        f"010,Knight,{knight}",
    ]


def test_a_single_column_needs_no_name():
    assert (
        run("phonetic", "-", "--length", 6, input="name\nKnight\n").stdout == "name,phonix\nKnight,N30000\n"
    )


def test_matrix_is_labelled_and_the_same_in_every_form(people, tmp_path):
    command = "matrix", people, "--column", "name", "--metric", "levenshtein"
    header, *rows = csv.reader(run(*command).stdout.splitlines())
    assert header == ["name", *(row[0] for row in rows)] == ["name", "Knight", "NITE,", "", "Knight"]
    run(*command, "-o", tmp_path / "square.npy")
    run(*command, "-o", tmp_path / "condensed.npy", "--condensed")
    square = np.load(tmp_path / "square.npy")
    np.testing.assert_allclose(np.array([row[1:] for row in rows], float), square, atol=1e-6)
    assert np.load(tmp_path / "condensed.npy") == pytest.approx([2 / 3, 1, 0, 1, 2 / 3, 1])
    assert square[1] == pytest.approx([2 / 3, 0, 1, 2 / 3])


@pytest.mark.parametrize("command", ["matrix", "phonetic"])
def test_only_a_header(command):
    result = run(command, "-", "--column", "name", input="id,name\n")
    assert (result.exit_code, len(result.stdout.splitlines())) == (0, 1)


def test_a_matrix_too_large_is_refused():
    result = run("matrix", "-", input="name\n" + "ann\n" * 1_000_000)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "GB" in result.stderr
    assert "dedupe" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "--column"),
        (["--column", "nmae"], 'Did you mean "name"'),
        (["--metric", "goto"], 'Did you mean "gotoh"'),
        (["--condensed"], ".npy"),
        (["-o", "out.json"], ".npy"),
    ],
)
def test_bad_calls_name_their_fix(people, arguments, cause):
    result = run("matrix", people, *arguments)
    assert result.exit_code == 2
    assert cause in result.stderr
