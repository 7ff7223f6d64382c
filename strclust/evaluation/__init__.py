"""Judge a clustering: against the truth (external measures), or by its distances alone (internal)."""

from strclust.evaluation.external import Scores, evaluate
from strclust.evaluation.internal import (
    connectivity,
    cophenetic_correlation,
    diameter,
    inter,
    intra,
    radius,
    silhouette,
)

__all__ = [
    "Scores",
    "connectivity",
    "cophenetic_correlation",
    "diameter",
    "evaluate",
    "inter",
    "intra",
    "radius",
    "silhouette",
]
