"""Record linkage and clustering of strings.

Each name loads its module on first use, so `import strclust` costs almost nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from strclust.errors import StrclustError

if TYPE_CHECKING:
    from strclust import clustering, evaluation, metrics, phonetic, tabu
    from strclust.clustering import hierarchy, partition, relation
    from strclust.evaluation import evaluate
    from strclust.folding import fold
    from strclust.jobs import dedupe, link
    from strclust.matrix import distance_matrix, neighbours

__version__ = "0.3.1"
__all__ = [
    "StrclustError",
    "clustering",
    "dedupe",
    "distance_matrix",
    "evaluate",
    "evaluation",
    "fold",
    "hierarchy",
    "link",
    "metrics",
    "neighbours",
    "partition",
    "phonetic",
    "relation",
    "tabu",
]

_HOMES = {
    "dedupe": "jobs",
    "distance_matrix": "matrix",
    "evaluate": "evaluation",
    "fold": "folding",
    "hierarchy": "clustering",
    "link": "jobs",
    "neighbours": "matrix",
    "partition": "clustering",
    "relation": "clustering",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'strclust' has no attribute {name!r}")
    module = import_module(f"strclust.{_HOMES.get(name, name)}")
    globals()[name] = found = getattr(module, name) if name in _HOMES else module
    return found


def __dir__() -> list[str]:
    return __all__
