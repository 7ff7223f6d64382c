"""Primitives on arrays that the matcher and the toolkit share: hashing, sorting, runs, pairs, components."""
