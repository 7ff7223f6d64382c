import io

import numpy as np

from strclust.clustering.pictures import save
from strclust.report.zones import plot_zones
from strclust.tabu import Front

NAMES = ("compactness", "imbalance_$a_$", "imbalance_b")
FRONT = Front(
    np.array([[0, 0, 1, 1], [0, 1, 1, 1]]), np.array([[1, 0, 3], [2, 0.5, 0]]), NAMES, np.zeros(3, bool), 0
)


def test_the_map_shows_the_chosen_zones_with_longitude_across_and_in_one_piece():
    points = {"lat": [60, 61, 60, 61], "lon": [179, 179.5, -179.5, -179]}
    panel, *fronts = plot_zones(points, FRONT, chosen=1).axes
    assert [list(line.get_xdata()) for line in panel.lines if len(line.get_xdata())] == [
        [179],
        [179.5, 180.5, 181],
    ]
    assert panel.get_xlabel() == "lon"
    assert [front.collections[1].get_offsets().tolist() for front in fronts] == [[[2, 0.5]], [[2, 0]]]


def test_column_names_stay_text():
    save(plot_zones({"$x^$": [0, 1, 2, 3], "<y>": [0, 1, 0, 1]}, FRONT), picture := io.BytesIO(), "svg")
    assert all(name in picture.getvalue().decode() for name in ("$x^$", "&lt;y&gt;", "imbalance_$a_$"))
