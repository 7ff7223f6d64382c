"""Partitions into connected regions: density, grid and threshold."""
