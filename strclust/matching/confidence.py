"""The chance that each record is in the right cluster."""

import numpy as np

from strclust.matching.candidates import unpack
from strclust.matching.linkage import Floats, Nodes
from strclust.matching.scores import Scores


def record_confidence(labels: Nodes, scores: Scores) -> tuple[Floats, Floats]:
    """Return each record's chance of belonging where it is, and of having no duplicate outside."""
    left, right = unpack(scores.pairs)
    inside = labels[left] == labels[right]
    own, rival = np.zeros(len(labels)), np.zeros(len(labels))
    for side in (left, right):
        np.maximum.at(own, side[inside], scores.probability[inside])
        np.maximum.at(rival, side[~inside], scores.probability[~inside])
    own_odds, rival_odds = own / (1 + 1e-9 - own), rival / (1 + 1e-9 - rival)
    return own_odds / (1 + own_odds + rival_odds), 1 - rival
