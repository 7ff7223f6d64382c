from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

import strclust
from strclust import StrclustError
from strclust.jobs.review.decisions import Decisions
from strclust.tables import load


@pytest.fixture(params=[".csv", ".xlsx"])
def path(tmp_path, request):
    return tmp_path / f"review{request.param}"


def test_a_mark_is_recorded_changed_and_withdrawn(customers, path):
    book = Decisions(path, load(customers))
    for answer, labels in (("no", [1, 2, 3]), ("unsure", [1, 2, 1]), (None, [1, 2, 1])):
        book.record({(2, 0): answer})
        assert book.answers() == ({(0, 2): answer} if answer else {})
        assert strclust.dedupe(customers, review=path, ask=False).labels[:3].tolist() == labels
    assert len(load(path)) == 1
    assert [file.name for file in path.parent.iterdir()] == [path.name]


def test_a_refused_batch_writes_nothing(customers, path):
    book = Decisions(path, load(pl.concat([customers, customers[0]])))
    book.record({(0, 1): "yes"})
    before = path.read_bytes()
    for answers, expected, message in (
        ({(1, 2): "yes", (0, 2): "no"}, None, "contradict"),
        ({(0, 1): "no"}, {(1, 6): None}, "changed elsewhere"),
        ({(0, 6): "no"}, None, "same in every cell"),
        ({(0, 7): "yes"}, None, "no row 8"),
    ):
        with pytest.raises(StrclustError, match=message):
            book.record(answers, expected=expected)
    assert path.read_bytes() == before
    assert book.representatives([6, 2]) == [0, 2]


def test_writers_lose_none_of_each_others_marks(people, tmp_path):
    table, pairs = load(people(16, repeats=0)), [(a, a + 1) for a in range(0, 16, 2)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda pair: Decisions(tmp_path / "review.csv", table).record({pair: "no"}), pairs))
    assert Decisions(tmp_path / "review.csv", table).answers() == dict.fromkeys(pairs, "no")


def test_chosen_values_survive_a_merge_and_are_canonical(customers, path):
    book = Decisions(path, load(customers))
    book.record(choices={(0, "name"): "Bob Quillen", (3, "name"): "=Toby", (1, "city"): "Nowhere"})
    book.record(choices={(2, "name"): "Rob Quillen", (1, "city"): None})
    later, names = customers.reverse(), ["Paloma Everly", "Ione Farthing", "=Toby", "Rob Quillen"]
    merged = strclust.dedupe(later, review=path, merge=True).table
    assert merged["name"].to_list() == names
    assert (merged["city"][1], merged["other_values"][2]) == ("Keene", "name: Tobias Wrenfield")
    book.record(choices={(0, "name"): "Robert Quillen"})
    canonical = strclust.dedupe(later, review=path, canonical=True).table["canonical_name"]
    assert canonical[[2, 3, 5]].to_list() == ["=Toby", "Robert Quillen", "Robert Quillen"]


def test_a_chosen_number_outlasts_a_spreadsheet(customers, tmp_path):
    Decisions(path := tmp_path / "review.csv", load(customers)).record(choices={(0, "zip"): "00754"})
    path.write_text(path.read_text().replace(",00754", ",754"))
    assert strclust.dedupe(customers, review=path, merge=True).table["zip"][0] == "00754"


def test_a_link_is_marked_from_left_to_right(customers, path):
    left, right = customers.head(2), customers.tail(4).rename({"name": "donor"})
    Decisions(path, load(left), load(right)).record({(0, 0): "no", (1, 3): "yes"})
    pairs = strclust.link(left.reverse(), right, review=path).pairs.tolist()
    assert [0, 3] in pairs
    assert [1, 0] not in pairs
