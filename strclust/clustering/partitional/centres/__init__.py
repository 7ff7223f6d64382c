"""Partitions around centres: k-means, k-medoids and mixtures."""
