"""What each memory of the tabu search adds: `python -m benchmarks.tabu_ablation [SEEDS]`.

Each cell is the share of the best known hypervolume that the front misses, with its standard error.
"""

import sys
from contextlib import nullcontext
from functools import partial
from math import inf
from unittest.mock import patch

import numpy as np

from benchmarks.make_maps import addresses, touching
from benchmarks.tabu_common import classic, print_row, volume_shares
from strclust import tabu
from strclust.tabu.search import team

WALKS = 288
WITHOUT = {
    "Nothing": {},
    "Tabu list": {"TENURE": 0},
    "Aspiration": {"ASPIRATION": inf},
    "Frequency memory": {"FREQUENCY_PENALTY": 0},
    "Intensification": {"FRESH_SHARE": 1},
    "Diversification": {"FRESH_SHARE": 0, "RELOCATE_SHARE": 0},
}


def problems():
    wine = classic("wine")[0]
    points, parcels = addresses(150, seed=0)
    adjacency, attributes = touching(points), np.random.default_rng(0).normal(size=(150, 3))
    return {
        "Wine, k = 8": partial(tabu.cluster, wine, 8),
        "Balance, 8 zones": partial(tabu.zone, points, 8, parcels, adjacency),
        "Likeness, 6 zones": partial(tabu.zone, points, 6, None, adjacency, attributes=attributes),
    }


def misses(search, seeds):
    fronts = []
    for settings in WITHOUT.values():
        with patch.multiple(team, **settings) if settings else nullcontext():
            fronts += [search(seed=seed, iterations=WALKS, jobs=1) for seed in range(seeds)]
    shares = volume_shares([front.costs for front in fronts], fronts[0].names)
    return 100 * (1 - shares.reshape(len(WITHOUT), seeds))


def main(seeds):
    columns = {title: misses(search, seeds) for title, search in problems().items()}
    columns["Mean"] = np.mean(list(columns.values()), axis=0)
    print_row("Left out", *columns, header=True)
    for row, name in enumerate(WITHOUT):
        cells = (column[row] for column in columns.values())
        print_row(name, *(f"{cell.mean():.1f} ± {cell.std(ddof=1) / seeds**0.5:.1f}%" for cell in cells))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 20)
