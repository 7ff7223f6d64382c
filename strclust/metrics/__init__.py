"""String metrics."""
