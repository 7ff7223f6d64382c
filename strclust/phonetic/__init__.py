"""Phonetic signatures."""
