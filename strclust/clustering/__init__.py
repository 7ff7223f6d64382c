"""Partitions, hierarchies, and the tags that they give to items."""

from strclust.clustering.groups import Partition
from strclust.clustering.hierarchies import hierarchy
from strclust.clustering.partitions import partition
from strclust.clustering.tags import relation
from strclust.clustering.tree import Hierarchy

__all__ = ["Hierarchy", "Partition", "hierarchy", "partition", "relation"]
