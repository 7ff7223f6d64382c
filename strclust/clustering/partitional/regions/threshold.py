"""The connected components of a comparator: two items that are alike share a cluster."""

from dataclasses import replace

from strclust.clustering.copies import Copies
from strclust.clustering.partitional.regions.density import density
from strclust.clustering.partitional.result import Partition
from strclust.errors import StrclustError
from strclust.evaluation.items import Strings
from strclust.metrics import Comparator, SameSignature
from strclust.metrics.base import check_threshold


def threshold(
    copies: Copies, seed: int, *, radius: float | None = None, threshold: float | None = None
) -> Partition:
    """Items are alike within `radius`, from a similarity of `threshold`, or where a comparator says so."""
    if threshold is not None:
        if radius is not None:
            raise StrclustError("Give a radius (a distance) or a threshold (a similarity), not both.")
        check_threshold(threshold)
        radius = 1 - threshold
    items = copies.items
    if radius is None and isinstance(items, Strings) and isinstance(items.metric, Comparator | SameSignature):
        radius = 0.0
    # Where every item counts as dense, the dense regions are the components.
    return replace(density(copies, seed, radius=radius, min_size=1), noise=None)
