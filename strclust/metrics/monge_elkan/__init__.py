"""Monge-Elkan over any metric of tokens."""
