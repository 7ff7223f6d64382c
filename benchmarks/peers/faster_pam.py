# /// script
# requires-python = ">=3.11,<3.14"  # some peers have no later build
# dependencies = ["kmedoids==0.5.5", "numpy", "scikit-learn"]
# ///
"""Print, as JSON, the best seconds and the cost of the kmedoids package: faster_pam.py SQUARE.npy K SEED."""

import json
import sys
import time

import kmedoids
import numpy as np

square, k, seed = np.load(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
runs = []
for threads in (1, 1, -1, -1):  # It gets the better of one thread and all.
    start = time.perf_counter()
    cost = kmedoids.fasterpam(square, k, random_state=seed, n_cpu=threads).loss
    runs.append((time.perf_counter() - start, cost))
print(json.dumps(min(runs)))
