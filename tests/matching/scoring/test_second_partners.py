import numpy as np

import strclust
from strclust.matching.resolution.competition import Contest


def test_badly_spelt_duplicates_of_one_side_are_linked_too(recordings):
    left = recordings.make(300)
    worse = [
        {"title": recordings.slipped(row["title"].rpartition(" ")[0]), "artist": row["artist"], "album": ""}
        for row in left[:150]
    ]
    links = strclust.link(left, left + worse)
    assert links.how == "one-to-many"
    assert (links.pairs[:, 0] == links.pairs[:, 1] % 300).all()
    assert len(links.pairs) >= 440


def test_second_partners_are_no_surplus_if_runners_up_are_as_common():
    rows = np.arange(200)
    firsts, seconds, runners_up = (rows, rows), (rows, rows + 200), (np.roll(rows, 1), rows)

    def surplus(*pairs):
        contest = Contest.among(*np.hstack(pairs) + np.array([[0], [1000]]), np.ones(2000, int))
        best = np.geomspace(10, 1000, 200)
        odds = np.append(best, np.tile(0.9 * best, len(pairs) - 1))
        return contest.surplus(odds, np.array([200, 400]))

    assert surplus(firsts, seconds)[1] > 0.5
    assert surplus(firsts, seconds, runners_up).tolist() == [0, 0]
