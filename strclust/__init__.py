"""Record linkage and clustering of strings.

Each name loads its module on first use, so `import strclust` costs almost nothing.
"""

from strclust.errors import StrclustError
from strclust.version import __version__ as __version__
lazy import strclust.clustering as clustering
lazy import strclust.evaluation as evaluation
lazy import strclust.metrics as metrics
lazy import strclust.phonetic as phonetic
lazy import strclust.tabu as tabu
lazy from strclust.clustering import hierarchy, partition, relation
lazy from strclust.evaluation import evaluate
lazy from strclust.fields.kinds.text.metric import LearnedSimilarity
lazy from strclust.folding import fold
lazy from strclust.jobs import dedupe, link
lazy from strclust.jobs.index.index import load
lazy from strclust.matrix import distance_matrix, neighbours

__all__ = [
    "LearnedSimilarity",
    "StrclustError",
    "clustering",
    "dedupe",
    "distance_matrix",
    "evaluate",
    "evaluation",
    "fold",
    "hierarchy",
    "link",
    "load",
    "metrics",
    "neighbours",
    "partition",
    "phonetic",
    "relation",
    "tabu",
]
