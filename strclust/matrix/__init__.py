"""Distances between many strings: dense matrices, sparse neighbours, and points that stand for them."""

from strclust.matrix.checks import checked_distances, checked_strings, require_matrix
from strclust.matrix.dense import distance_matrix
from strclust.matrix.embedding import Embedding, embed, embed_with
from strclust.matrix.sparse import neighbours

__all__ = [
    "Embedding",
    "checked_distances",
    "checked_strings",
    "distance_matrix",
    "embed",
    "embed_with",
    "neighbours",
    "require_matrix",
]
