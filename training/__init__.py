"""The commands that make the weights that ship with the package."""
