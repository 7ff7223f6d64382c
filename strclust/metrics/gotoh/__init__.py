"""Gotoh's alignment with affine gaps."""
