"""Train the model that tells a column's kind from its values."""
