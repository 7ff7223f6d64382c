"""Small lists with known answers. A matcher that learns can pass alone and fail in company, so both run."""

import csv
import io
import tomllib
from itertools import combinations
from pathlib import Path

import pytest

import strclust

BACKGROUNDS = {
    "first_name,last_name,street_address,city,postcode,birth_date,phone,email": "people",
    "name,address": "mailing",
}
CASES = [
    case
    for path in sorted((Path(__file__).parent / "cases").glob("*.toml"))
    for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]
]


def known_limit(case):
    return [pytest.mark.xfail(reason=case["limit"], strict=True)] if "limit" in case else []


def dedupe_runs():
    for case in CASES:
        if "csv" in case:
            yield pytest.param(case, None, id=case["name"], marks=known_limit(case))
            if background := BACKGROUNDS.get(case["csv"].partition("\n")[0]):
                marks = [pytest.mark.thorough, *known_limit(case)]
                yield pytest.param(case, background, id=f"{case['name']}-planted", marks=marks)


def saved(text, path):
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(("case", "background"), list(dedupe_runs()))
def test_dedupe(case, background, request, tmp_path):
    company = request.getfixturevalue(background).rows.write_csv(include_header=False) if background else ""
    labels = [None, *strclust.dedupe(saved(case["csv"] + company, tmp_path / "list.csv")).labels]
    split = [group for group in case.get("together", []) if len({labels[row] for row in group}) > 1]
    pairs = [pair for group in case.get("apart", []) for pair in combinations(group, 2)]
    joined = [(a, b) for a, b in pairs if labels[a] == labels[b]]
    assert not split + joined, f"split {split}, joined {joined}. {case['why']}\n{case['csv']}"


@pytest.mark.parametrize(
    "case", [pytest.param(case, id=case["name"], marks=known_limit(case)) for case in CASES if "left" in case]
)
def test_link(case, tmp_path):
    left, right = (saved(case[side], tmp_path / f"{side}.csv") for side in ("left", "right"))
    found = (strclust.link(left, right).pairs + 1).tolist()
    missed = [pair for pair in case.get("linked", []) if pair not in found]
    wrong = [pair for pair in case.get("unlinked", []) if pair in found]
    assert not missed + wrong, f"missed {missed}, linked {wrong}. {case['why']}"


def test_every_case_is_well_formed():
    assert len({case["name"] for case in CASES}) == len(CASES)
    for case in CASES:
        tables, claims = (
            ({"csv"}, {"together", "apart"}) if "csv" in case else ({"left", "right"}, {"linked", "unlinked"})
        )
        assert {"name", "why", *tables} < set(case) <= {"name", "why", "limit", *tables, *claims}, case[
            "name"
        ]
        for name in tables:
            assert len({len(row) for row in csv.reader(io.StringIO(case[name]))}) == 1, case["name"]
