"""Hierarchies: how each is built, cut and drawn."""
