"""Matching for a list in several shards. It moves records to the stages that a whole list gets."""
