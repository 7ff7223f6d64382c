"""String metrics. Each has `similarity`, `distance` and `matches`, and can fill a matrix."""

from strclust.metrics.base import Metric, Scorer
from strclust.metrics.comparators import Comparator, Phonix, SameSignature, Soundex
from strclust.metrics.edit import JaroWinkler, Levenshtein
from strclust.metrics.function import Function
from strclust.metrics.gotoh.metric import SIMILAR_LETTERS, Gotoh
from strclust.metrics.lookup import DEFAULT_METRIC, METRICS, MetricLike, as_metric
from strclust.metrics.monge_elkan.metric import MongeElkan
from strclust.metrics.sets import Dice, Jaccard, bigrams, dice, jaccard

METRICS.update(
    {
        "levenshtein": Levenshtein,
        "gotoh": Gotoh,
        "monge-elkan": MongeElkan,
        "monge-elkan-levenshtein": lambda: MongeElkan(Levenshtein()),
        "jaro-winkler": JaroWinkler,
        "dice": Dice,
        "jaccard": Jaccard,
        "soundex": Soundex,
        "phonix": Phonix,
    }
)

__all__ = [
    "DEFAULT_METRIC",
    "METRICS",
    "SIMILAR_LETTERS",
    "Comparator",
    "Dice",
    "Function",
    "Gotoh",
    "Jaccard",
    "JaroWinkler",
    "Levenshtein",
    "Metric",
    "MetricLike",
    "MongeElkan",
    "Phonix",
    "SameSignature",
    "Scorer",
    "Soundex",
    "as_metric",
    "bigrams",
    "dice",
    "jaccard",
]
