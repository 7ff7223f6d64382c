"""Train the trees of the learned text similarity."""
