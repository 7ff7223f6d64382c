"""Merge each cluster into one best row."""
