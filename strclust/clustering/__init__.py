"""Partitions, hierarchies, and the tags that they give to items."""

from strclust.clustering.hierarchical.hierarchies import hierarchy
from strclust.clustering.hierarchical.tree import Hierarchy
from strclust.clustering.partitional.partitions import partition
from strclust.clustering.partitional.result import Partition
from strclust.clustering.tags import relation

__all__ = ["Hierarchy", "Partition", "hierarchy", "partition", "relation"]
