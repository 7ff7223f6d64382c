"""Judge a clustering: against the truth (external measures), or by its distances alone (internal)."""

from strclust.evaluation.external import Evaluation, LinkEvaluation, evaluate, evaluate_links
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
    "Evaluation",
    "LinkEvaluation",
    "connectivity",
    "cophenetic_correlation",
    "diameter",
    "evaluate",
    "evaluate_links",
    "inter",
    "intra",
    "radius",
    "silhouette",
]
