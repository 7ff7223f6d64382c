"""Matching new rows against a list that was matched before, without matching that list again."""
