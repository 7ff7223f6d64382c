# /// script
# requires-python = ">=3.11,<3.14"  # some peers have no later build
# dependencies = [
#     "abydos==0.5.0", "fastcluster==1.3.0", "kmedoids==0.5.5", "numpy==2.4.6", "parasail==1.3.4",
#     "scikit-learn", "stringzillas-cpus==5.3.2",
# ]
# ///
"""Time a peer of the toolkit, and print JSON: `toolkit_peers.py WORK DATA.npy [ARGUMENT...]`."""

import json
import sys
import time
from itertools import pairwise

import numpy as np


def best(work, repeats=5, clock=time.process_time):
    """Return the least seconds of some calls, and the result of the last."""
    times = []
    for _ in range(repeats):
        start = clock()
        result = work()
        times.append(clock() - start)
    return min(times), result


def matrix(strings):
    import stringzilla
    import stringzillas

    classes, costs = (np.arange(256) % 32).astype(np.uint8), (3 * np.eye(32) - 1).astype(np.int8)
    texts, device = stringzilla.Strs(strings.tolist()), stringzillas.DeviceScope(cpu_cores=1)
    align = stringzillas.NeedlemanWunschScores(classes, costs, -2, -1)
    return best(lambda: align(texts, device=device))[0]


def pair(strings):
    """The seconds of one pair, by the fastest of parasail's global alignments."""
    import parasail

    pairs = list(pairwise(strings.tolist()))
    costs = parasail.matrix_create("".join(sorted(set("".join(strings)))), 2, -1)
    ways = parasail.nw, parasail.nw_scan_16, parasail.nw_striped_16, parasail.nw_diag_16
    return min(best(lambda f=f: [f(a, b, 2, 1, costs).score for a, b in pairs])[0] for f in ways) / len(pairs)


def phonix(strings):
    from abydos.phonetic import Phonix

    return best(lambda: list(map(Phonix().encode, strings.tolist())), 3)[0] / len(strings)


def linkage(distances, method):
    import fastcluster

    seconds, tree = best(lambda: fastcluster.linkage(distances, method), 2, time.perf_counter)
    return seconds, tree[:, 2].sum()


def medoids(square, k, seed):
    """The seconds and the cost, with the better of one thread and all."""
    import kmedoids

    def run(threads):
        return kmedoids.fasterpam(square, int(k), random_state=int(seed), n_cpu=threads).loss

    return min(best(lambda threads=threads: run(threads), 2, time.perf_counter) for threads in (1, -1))


if __name__ == "__main__":
    work = {work.__name__: work for work in (matrix, pair, phonix, linkage, medoids)}[sys.argv[1]]
    print(json.dumps(work(np.load(sys.argv[2]), *sys.argv[3:])))
