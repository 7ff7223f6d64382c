"""Partitions: each item in one cluster."""
