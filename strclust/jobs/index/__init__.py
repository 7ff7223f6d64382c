"""The saved index: its file, and matching and adding rows."""
