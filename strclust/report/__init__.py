"""Pages and plots that show a result."""
