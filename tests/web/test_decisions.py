import random
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import strclust


def later(*files, **options):
    """Run the job as a later command would."""
    run = strclust.link if files[1:] else strclust.dedupe
    return run(*files, review="review.csv", ask=False, **options)


def shown(site, row):
    return {*map(int, site.form(f"cluster?row={row}")["rows"].split())}


@pytest.mark.parametrize("seed", range(2))
def test_each_decision_on_a_cluster_shows_at_once_and_binds_a_later_run(site, seed):
    people, chance = site("people.csv"), random.Random(seed)
    for _ in range(6):
        row, other = chance.sample(range(12), 2)
        ours, theirs = shown(people, row), shown(people, other)
        if len(ours) > 2 and chance.random() < 0.7:
            leaving = {*chance.sample(sorted(ours), chance.randint(1, 2))}
            assert people.on_card(row, "out", ticked=list(leaving)).status_code == 200
            assert not shown(people, min(ours - leaving)) & leaving
            labels = people.settle()
            assert not {*labels[[*leaving]]} & {*labels[[*(ours - leaving)]]}
        elif ours != theirs:
            assert people.on_card(row, f"join {other}").status_code == 200
            assert shown(people, row) >= ours | theirs
            assert len({*people.settle()[[*ours, *theirs]]}) == 1
    assert np.array_equal(later("people.csv").labels, people.settle() + 1)


def test_undo_takes_back_a_tabs_own_decisions_in_turn(site):
    people = site("people.csv")
    before = people.settle().copy()
    people.on_card(0, "accept")
    people.on_card(0, "out 3")
    assert people.post("undo", tab="two").status_code == 422
    assert people.settle()[0] != people.settle()[3]
    people.post("undo")
    assert people.session.decided().answer(0, 3) == "yes"
    people.post("undo")
    assert people.session.decided().answers == {}
    assert np.array_equal(people.settle(), before)


def test_a_stale_tab_overwrites_nothing(site):
    people = site("people.csv")
    pair, card = people.form("pairs?rows=0+3"), people.form("cluster?row=0")
    people.post("pairs", tab="two", **pair, answer="no")
    assert people.post("pairs", **pair, answer="yes 3").status_code == 409
    assert people.post("cluster", **card, do="accept").status_code == 409
    people.post("pairs", **people.form("pairs?rows=0+3"), answer="unsure")
    assert people.post("undo", tab="two").status_code == 409
    assert people.session.decided().answers == {(0, 3): "unsure"}


def test_two_servers_share_one_file(site):
    one, two = site("people.csv"), site("people.csv")
    first, second = one.form("pairs?rows=0+3"), two.form("pairs?rows=1+2")
    one.post("pairs", **first, answer="no")
    two.post("pairs", **second, answer="yes 2")
    assert two.post("pairs", **first, answer="yes 3").status_code == 409
    assert one.session.decided().answers == {(0, 3): "no", (1, 2): "yes"}
    assert one.settle()[1] == one.settle()[2]


def test_a_contradiction_is_refused(site):
    people = site("people.csv")
    for rows, answer, status in (("0 1", "yes 1", 200), ("1 2", "yes 2", 200), ("0 2", "no", 422)):
        assert people.post("pairs", **people.form(f"pairs?rows={rows}"), answer=answer).status_code == status
    assert len({*later("people.csv").labels[:3]}) == 1


def test_the_queue_ends_and_asks_nothing_twice(site):
    people, asked = site("people.csv"), []
    while question := people.form("pairs"):
        asked.append(frozenset(question["rows"].split()))
        assert people.post("pairs", **question, answer="unsure").status_code == 200
    assert len(set(asked)) == len(asked) > 0


def test_a_damaged_file_is_named_and_left_alone_until_it_is_mended(site):
    people = site("people.csv")
    question = people.form("pairs?rows=0+3")
    Path("review.csv").write_text(damaged := "left_row,right_row,same\n2,3,perhaps\n")
    assert "perhaps" in people.get("pairs").text
    assert people.post("pairs", **question, answer="no").status_code == 422
    assert Path("review.csv").read_text() == damaged
    Path("review.csv").write_text("left_row,right_row,same\n2,3,yes\n")
    assert people.get("pairs").status_code == 200
    assert people.settle()[1] == people.settle()[2]


def test_copies_of_a_spelling_leave_together(site):
    firms = site("firms.csv")
    firms.on_card(0, "accept")
    assert firms.on_card(0, "out 0").status_code == 200
    labels = later("firms.csv").labels
    assert labels[0] == labels[1] == labels[2] != labels[4]


def test_a_spelling_leaves_with_all_its_rows_whatever_their_other_cells(site):
    pl.read_csv("firms.csv").with_row_index("id").write_csv("numbered.csv")
    firms = site("numbered.csv", ignore=("id",))
    firms.on_card(0, "accept")
    assert firms.on_card(0, "out 0").status_code == 200
    assert shown(firms, 4) == {3, 4}
    labels = later("numbered.csv", ignore="id").labels
    assert labels[0] == labels[1] == labels[2] != labels[4] == labels[3]


def test_rows_that_differ_only_in_an_id_can_be_parted(site):
    Path("twins.csv").write_text(
        "id,name,street\n1,Ann Lee,4 Elm Road\n2,Ann Lee,4 Elm Road\n3,Bo Wren,9 Oak St\n"
    )
    twins = site("twins.csv", ignore=("id",))
    assert twins.on_card(0, "out 1").status_code == 200
    assert shown(twins, 0) == {0}
    assert len({*later("twins.csv", ignore="id").labels}) == 3
    assert twins.on_card(0, "join 1").status_code == 200
    assert len({*later("twins.csv", ignore="id").labels}) == 2


def test_a_chosen_value_survives_until_its_box_is_emptied(site):
    people = site("people.csv")
    usual = later("people.csv", merge=True).table["name"][0]
    people.on_card(0, "values", column="name", value="=Peg <Okafor>")
    assert later("people.csv", merge=True).table["name"][0] == "=Peg <Okafor>"
    people.on_card(3, "values", column="name", value="")
    assert later("people.csv", merge=True).table["name"][0] == usual


def test_links_are_undone_and_made(site):
    links = site("left.csv", "right.csv", how="one-to-one")
    (left, right), shift = links.session.run.links[0].tolist(), 6
    alone = shift + int(later("left.csv", "right.csv").unmatched_right[0])
    assert links.on_card(left, f"out {right}").status_code == 200
    assert links.on_card(left, f"join {alone}").status_code == 200
    assert shown(links, left) == {left, alone}
    assert [
        b + shift for a, b in later("left.csv", "right.csv", how="one-to-one").pairs.tolist() if a == left
    ] == [alone]
    assert (
        "one file"
        in links.on_card(
            right, f"join {shift + int(later('left.csv', 'right.csv').unmatched_right[-1])}"
        ).json["message"]
    )


def test_a_correction_that_leaves_nothing_to_compare_is_taken_back(site):
    firms = site("firms.csv")
    firms.post("columns", column="employer", kind="ignore")
    firms.session.wait()
    assert "No column is left" in firms.get("status").json["failure"]
    assert not firms.session.job.options.get("ignore")


@pytest.mark.parametrize("text", ["name,street\n", "name,street\n,\nAnn,\n"])
def test_lists_with_next_to_nothing_have_every_screen(site, text):
    Path("tiny.csv").write_text(text)
    for opened in (site("tiny.csv"), site("tiny.csv", "people.csv"), site("people.csv", "tiny.csv")):
        for path in ("columns", "pairs", "clusters", "clusters?q=a", "clusters?q=row+1", "export"):
            assert opened.get(path).status_code == 200
