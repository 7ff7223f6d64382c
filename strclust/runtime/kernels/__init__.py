"""What stands behind `jit.kernel`: the choice to interpret or to compile, both ways, and the disk cache."""
