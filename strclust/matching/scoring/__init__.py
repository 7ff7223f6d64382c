"""Compare pairs of records, fit the model, and give each pair its probability."""
