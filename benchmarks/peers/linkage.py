# /// script
# requires-python = ">=3.11,<3.14"
# dependencies = ["fastcluster==1.3.0", "numpy>=2"]
# ///
"""Print fastcluster's seconds for one method on condensed distances, and the sum of its heights."""

import json
import sys
import time

import fastcluster
import numpy as np

distances, times = np.load(sys.argv[1]), []
for _ in range(2):
    start = time.perf_counter()
    linkage = fastcluster.linkage(distances, sys.argv[2])
    times.append(time.perf_counter() - start)
print(json.dumps([min(times), linkage[:, 2].sum()]))
