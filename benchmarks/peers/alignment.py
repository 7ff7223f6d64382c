# /// script
# requires-python = ">=3.11,<3.14"  # some peers have no later build
# dependencies = [
#     "abydos==0.5.0", "biopython==1.89", "numpy==2.4.6", "parasail==1.3.4", "stringzillas-cpus==5.3.2",
# ]
# ///
"""Time the peers of Gotoh and Phonix on one thread: `alignment.py WORK STRINGS.json`.

Prints CPU seconds as JSON: for the whole matrix, or for one call.
"""

import json
import sys
import time
from itertools import pairwise
from pathlib import Path


def best(work, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def matrix(strings):
    import numpy as np
    import stringzilla
    import stringzillas

    classes, costs = (np.arange(256) % 32).astype(np.uint8), (3 * np.eye(32) - 1).astype(np.int8)
    texts, device = stringzilla.Strs(strings), stringzillas.DeviceScope(cpu_cores=1)
    whole = stringzillas.NeedlemanWunschScores(classes, costs, -2, -1)
    local = stringzillas.SmithWatermanScores(classes, costs, -2, -1)
    return {
        "global": best(lambda: whole(texts, device=device)),
        "local": best(lambda: local(texts, device=device)),
    }


def pair(strings):
    import parasail
    from Bio.Align import PairwiseAligner

    pairs = list(pairwise(strings))
    costs = parasail.matrix_create("".join(sorted(set("".join(strings)))), 2, -1)
    aligner = PairwiseAligner(match_score=2, mismatch_score=-1, open_gap_score=-2, extend_gap_score=-1)
    times = {"Biopython": best(lambda: [aligner.score(a, b) for a, b in pairs])}
    for name in ("nw", "nw_scan_16", "nw_striped_16", "nw_diag_16"):
        align = getattr(parasail, name)
        times[f"parasail `{name}`"] = best(lambda f=align: [f(a, b, 2, 1, costs).score for a, b in pairs])
    return {name: seconds / len(pairs) for name, seconds in times.items()}


def phonix(strings):
    from abydos.phonetic import Phonix

    encode = Phonix().encode
    return best(lambda: list(map(encode, strings)), 3) / len(strings)


if __name__ == "__main__":
    work = {"matrix": matrix, "pair": pair, "phonix": phonix}[sys.argv[1]]
    print(json.dumps(work(json.loads(Path(sys.argv[2]).read_text("utf-8")))))
