"""From a sample of a table to its schema: what each column holds, and which are compared."""
