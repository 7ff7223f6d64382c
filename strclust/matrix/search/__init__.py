"""Find the close pairs of a list without scoring every pair."""
