"""A wrong argument to any of the toolkit's public functions gives a StrclustError, or a result."""

import inspect

import numpy as np
import pytest

import strclust
from strclust import StrclustError, evaluation, matrix, metrics, phonetic, tabu

NAMES, LABELS = ["ann lee", "anne lee", "bo berg", "bo burg"], [0, 0, 1, 1]
POINTS, FRONT = [[0, 0], [1, 0], [8, 1], [9, 1]], [[1, 2], [2, 1]]
WRONG = [
    None,
    "text",
    b"bytes",
    1.5,
    -1,
    float("nan"),
    object(),
    [None],
    ["text"],
    [[1], [2, 3]],
    {"a": 1},
    np.ones((2, 2, 2)),
]


def _tree():
    return strclust.hierarchy(POINTS)


def _front():
    return tabu.Front(np.array([LABELS] * 2), np.array(FRONT, float), ("a", "b"), np.zeros(2, bool), 0)


def _compares(kind):
    def compare(*arguments, **settings):
        metric = kind(*arguments, **settings)
        return metric.similarity(*NAMES[:2]), strclust.distance_matrix(NAMES, metric=metric)

    compare.__signature__, compare.__name__ = inspect.signature(kind), kind.__name__
    return compare


# Each function with arguments that are right, and any options that its signature does not list.
CALLS = [
    (strclust.fold, ["Ann"]),
    (strclust.distance_matrix, [NAMES]),
    (strclust.neighbours, [NAMES], {"k": 1}),
    (matrix.embed, [NAMES]),
    (strclust.hierarchy, [NAMES]),
    (strclust.relation, [{1}, {1, 2}]),
    (strclust.evaluate, [LABELS, LABELS]),
    (evaluation.evaluate_links, [FRONT, FRONT]),
    *(
        (getattr(evaluation, name), [POINTS, LABELS])
        for name in ("intra", "inter", "diameter", "radius", "connectivity", "silhouette")
    ),
    (evaluation.cophenetic_correlation, [POINTS, _tree().linkage]),
    (
        strclust.partition,
        [POINTS, "kmeans", 2],
        dict.fromkeys(["starts", "dimensions"]) | {"tolerance": 0, "max_iterations": 9},
    ),
    (strclust.partition, [POINTS, "kmedoids", 2], {"starts": 1}),
    (strclust.partition, [POINTS, "mixture", 2], {"covariance": "full"}),
    (strclust.partition, [POINTS, "density"], {"radius": 2, "min_size": 2}),
    (strclust.partition, [POINTS, "grid"], {"cell_size": 2, "min_size": 2}),
    (strclust.partition, [NAMES, "threshold"], {"threshold": 0.8}),
    *((getattr(_tree(), name), []) for name in ("cut", "text", "dendrogram", "relation_matrix")),
    (_tree().tags_at, [[1.0]]),
    (_tree().clade_height, [[0, 1]]),
    (_tree().plot, ["tree.svg"]),
    (strclust.partition(POINTS, "grid", cell_size=2).assign, [POINTS]),
    (tabu.cluster, [POINTS, 2], {"iterations": 1}),
    (tabu.zone, [POINTS, 2], {"iterations": 1}),
    (tabu.nondominated, [FRONT]),
    (tabu.hypervolume, [FRONT, [3, 3]]),
    (tabu.dominates, FRONT),
    (tabu.convergence, [FRONT, FRONT]),
    (tabu.uniformity, [FRONT]),
    (phonetic.phonix_likeness, ["Ann", "Anne"]),
    (_front().choose, []),
    *((getattr(phonetic, name), ["Ann"]) for name in ("soundex", "phonix", "phonix_parts")),
    (phonetic.signatures, [NAMES]),
    (metrics.as_metric, []),
    (metrics.bigrams, ["Ann"]),
    *((measure, [{1}, {1, 2}]) for measure in (metrics.dice, metrics.jaccard)),
    (metrics.Gotoh().matches, NAMES[:2]),
    *(
        (_compares(getattr(metrics, name)), [])
        for name in ("Gotoh", "MongeElkan", "JaroWinkler", "Dice", "Jaccard", "Soundex", "Phonix")
    ),
    (_compares(metrics.Comparator), ["gotoh"]),
    (_compares(metrics.Function), [lambda a, b: a != b]),
]


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call[0].__name__)
def test_wrong_arguments(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function, arguments, options = (*call, {})[:3]
    parameters = inspect.signature(function).parameters
    right = dict(zip(parameters, arguments, strict=False)) | options
    function(**right)
    raw = {}
    for name in {name for name, one in parameters.items() if one.kind != one.VAR_KEYWORD} | set(options):
        for wrong in WRONG:
            try:
                if (name, wrong is None) != ("path", True):  # That would open a window.
                    function(**right | {name: wrong})
            except StrclustError:
                pass
            except Exception as error:
                raw.setdefault(name, []).append(f"{wrong!r:.12}: {type(error).__name__}")
    assert not raw, raw
