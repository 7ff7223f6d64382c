"""The names of organisations and things, and other running text."""
