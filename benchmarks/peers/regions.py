# /// script
# requires-python = ">=3.11"
# dependencies = ["geopandas", "libpysal==4.14.1", "pygeoda==0.1.3", "spopt==0.7.0"]
# ///
"""Print, as JSON, two of libpysal's example maps and the regions that spopt and pygeoda find on them."""

import json
import random
import warnings

import geopandas
import libpysal
import numpy as np
import pygeoda
from spopt.region import AZP, Skater

MAPS = {
    "mexico": ("mexicojoin.shp", [f"PCGDP{year}" for year in range(1940, 2001, 10)], 5),
    "sids2": ("sids2.shp", ["SIDR74", "SIDR79", "NWR74", "NWR79"], 6),
}
SEEDS = range(5)


def solve(file, columns, k):
    path = libpysal.examples.get_path(file)
    areas = geopandas.read_file(path)
    areas[columns] = (areas[columns] - areas[columns].mean()) / areas[columns].std()
    queen = libpysal.weights.Queen.from_dataframe(areas, use_index=False)
    geoda_queen = pygeoda.queen_weights(pygeoda.open(path))

    def spopt_labels(model, seed):
        random.seed(seed)
        np.random.seed(seed)
        model.solve()
        return model.labels_

    def geoda_labels(starts, seed):
        options = {"tabu_length": 10, "inits": starts, "random_seed": seed + 1}
        return pygeoda.azp_tabu(k, geoda_queen, areas[columns], **options)["Clusters"]

    peers = {
        "spopt AZP": lambda seed: spopt_labels(AZP(areas, queen, columns, k, random_state=seed), seed),
        "spopt SKATER": lambda seed: spopt_labels(Skater(areas, queen, columns, k), seed),
        "pygeoda tabu": lambda seed: geoda_labels(0, seed),
        "pygeoda tabu, 100 starts": lambda seed: geoda_labels(100, seed),
    }
    runs = {name: [[int(label) for label in peer(seed)] for seed in SEEDS] for name, peer in peers.items()}
    return {
        "k": k,
        "points": areas.centroid.get_coordinates().to_numpy().tolist(),
        "attributes": areas[columns].to_numpy().tolist(),
        "adjacency": queen.full()[0].tolist(),
        "runs": runs,
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(json.dumps({name: solve(*arguments) for name, arguments in MAPS.items()}))
