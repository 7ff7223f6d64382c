"""Trees that are built from the leaves up."""
