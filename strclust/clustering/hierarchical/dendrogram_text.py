"""A dendrogram in box-drawing characters, one line a leaf."""

import numpy as np
from rich.cells import cell_len, set_cell_size

from strclust.clustering.hierarchical.dendrogram import NO_CLUSTER, Dendrogram
from strclust.evaluation.checks import check_count

LEFT, RIGHT, UP, DOWN = 1, 2, 4, 8
STROKES = " ───│┘└┴│┐┌┬│┤├┼"  # indexed by the sum of the directions in which a cell has a line
CUT = len(STROKES)  # marks the cells of the cut that no upright line takes
NAMES_SHARE = 0.6  # of the width, at most


def draw(dendrogram: Dendrogram, width: int) -> str:
    """Return the names, with the tree growing to their right under a scale of heights."""
    check_count("width", width, 20)
    names = _numbered(dendrogram)
    if not dendrogram.merges:
        return "".join(names)
    margin = min(max(map(cell_len, names)), int(width * NAMES_SHARE))
    span = width - margin - 1
    cells = np.zeros((len(names), span), np.uint8)
    cells[:, 0] = LEFT
    ends = [(row, 0) for row in range(len(names))]  # of each node: its row and column
    for upper, lower, height in dendrogram.merges:
        (top, _), (bottom, _) = children = ends[upper], ends[lower]
        column = max(round(height / dendrogram.top * (span - 1)), *(start for _, start in children))
        for row, start in children:
            cells[row, start:column] |= RIGHT
            cells[row, start + 1 : column + 1] |= LEFT
        cells[top:bottom, column] |= DOWN
        cells[top + 1 : bottom + 1, column] |= UP
        ends.append((bottom, column))
    if dendrogram.cut is not None:
        at_cut = cells[:, round(dendrogram.cut / dendrogram.top * (span - 1))]
        at_cut[at_cut < UP] = CUT

    lines = [" " * margin + " 0" + f"{dendrogram.top:.3g}".rjust(span - 1)]
    for name, line in zip(names, cells, strict=True):
        fitted = name if cell_len(name) <= margin else set_cell_size(name, margin - 1) + "…"
        strokes = line.tobytes().decode().translate(STROKES + "┆")
        lines.append(f"{' ' * (margin - cell_len(fitted))}{fitted} {strokes}".rstrip())
    return "\n".join(lines)


def _numbered(dendrogram: Dendrogram) -> list[str]:
    """With no colour to show the clusters, letter them."""
    return [
        name if cluster == NO_CLUSTER else f"[{chr(ord('a') + cluster % 26)}] {name}"
        for name, cluster in zip(dendrogram.names, dendrogram.clusters, strict=False)
    ]
