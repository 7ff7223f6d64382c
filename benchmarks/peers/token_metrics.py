# /// script
# requires-python = ">=3.11,<3.13"
# dependencies = ["numpy==1.26.4", "py-stringmatching==0.4.7", "rapidfuzz==4.0.1"]
# ///
"""Time py_stringmatching on each string and the next: `token_metrics.py STRINGS.json`.

Prints, as JSON, the CPU seconds for one pair.
"""

import json
import sys
import timeit
from itertools import pairwise
from pathlib import Path
from time import process_time

import py_stringmatching as library
from rapidfuzz.distance import Levenshtein


def both_ways(base):
    score = library.MongeElkan(base).get_raw_score

    def similarity(left, right):
        left, right = left.split(), right.split()
        return (score(left, right) + score(right, left)) / 2

    return similarity


def on_bigrams(measure):
    tokenize = library.QgramTokenizer(2, padding=False, return_set=True).tokenize
    return lambda left, right: measure.get_raw_score(tokenize(left), tokenize(right))


def seconds_a_pair(similarity, pairs):
    times = timeit.repeat(
        lambda: [similarity(a, b) for a, b in pairs], timer=process_time, number=1, repeat=3
    )
    return min(times) / len(pairs)


if __name__ == "__main__":
    pairs = list(pairwise(json.loads(Path(sys.argv[1]).read_text("utf-8"))))
    affine = library.Affine(2, 1, lambda a, b: 2 if a == b else -1).get_raw_score
    metrics = {
        "monge-elkan": both_ways(affine),
        "monge-elkan-levenshtein": both_ways(Levenshtein.normalized_similarity),
        "dice": on_bigrams(library.Dice()),
        "jaccard": on_bigrams(library.Jaccard()),
    }
    print(json.dumps({name: seconds_a_pair(metric, pairs) for name, metric in metrics.items()}))
