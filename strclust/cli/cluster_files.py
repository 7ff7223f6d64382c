"""What `strclust cluster` reads from its table, and writes beside the rows."""

import shutil
from pathlib import Path

import click
import numpy as np
import polars as pl

from strclust.cli.matrix_files import check_matrix_format
from strclust.cli.metric_options import chosen_column
from strclust.clustering import Hierarchy, Partition
from strclust.clustering.pictures import FORMATS, picture_format, save
from strclust.errors import StrclustError
from strclust.evaluation.checks import as_items
from strclust.evaluation.items import Indices, Items
from strclust.metrics import Metric
from strclust.runtime import memory, progress
from strclust.tables import Table, atomic_write, numbers
lazy from strclust.clustering.hierarchical.dendrogram_figure import draw
lazy from strclust.report.clusters import plot_clusters

PADDED, LONG_NUMBER = r"^(?:\+|0\d)", r"^\d{5,}$|\d\s\d"  # marks of postcodes, phones and ids
BYTES_A_TAG = 24


def check_files(relation: str | None, dendrogram: str | None, plot: str | None, output: str | None) -> None:
    """Refuse, before any work, names that ask for what cannot be written."""
    if plot:
        picture_format(plot)
    if relation:
        check_matrix_format(relation)
    if relation == "-" and (output in (None, "-") or dendrogram == "-"):
        raise StrclustError("The relation cannot share standard output. Give it a file's name.")
    if dendrogram and dendrogram != "-" and Path(dendrogram).suffix.lower()[1:] not in (*FORMATS, "txt"):
        raise StrclustError(
            f"Cannot draw a dendrogram as {dendrogram}. End the name in .svg, .png, .pdf or .txt, "
            "or give - for the terminal."
        )


def chosen_columns(table: Table, columns: tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys(map(table.find, columns or [chosen_column(table, None).name])))


def read_data(
    table: Table, columns: tuple[str, ...], metric: Metric, textual: bool, numeric: bool
) -> tuple[Items, list[str]]:
    """Return the rows as items, and their names: the strings, or the row numbers of points."""
    chosen = chosen_columns(table, columns)
    if len(chosen) == 1 and not numeric and (textual or not _holds_amounts(table, chosen[0])):
        strings = table.column(chosen[0]).to_list()
        return as_items(strings, metric), strings
    if textual:
        raise StrclustError("--metric and --raw are for one column of strings, not for numeric points.")
    try:
        points = np.column_stack([numbers(table, name) for name in chosen])
    except StrclustError as error:
        raise StrclustError(f"{error} Points need numbers; for strings, give one --column.") from None
    if (gaps := np.argwhere(~np.isfinite(points))).size:
        raise StrclustError(
            f'Row {gaps[0, 0] + 1} of {table.source.name} has no number in column "{chosen[gaps[0, 1]]}". '
            "Fill it in, or drop the row."
        )
    return as_items(points, "euclidean"), [str(row) for row in range(1, len(table) + 1)]


def _holds_amounts(table: Table, name: str) -> bool:
    """Say whether a lone column is of amounts, and tell the user what a column of digits was taken for."""
    try:
        if np.isnan(numbers(table, name)).all():
            return False
    except StrclustError:
        return False
    cells = table.column(name).str.strip_chars()
    cells = cells.filter(cells != "")
    fixed_width = cells.str.contains(LONG_NUMBER).all() and cells.str.len_chars().n_unique() == 1
    codes = fixed_width or cells.str.contains(PADDED).any()
    progress.note(
        f'Took "{name}" for codes, compared as text. For amounts, add --numeric.'
        if codes
        else f'Took "{name}" for amounts. To compare it as text, name a --metric.'
    )
    return not codes


def tags_column(result: Hierarchy | Partition) -> pl.Series:
    """Return each row's tags: its cluster, or the merges above it. Both count from 1."""
    if isinstance(result, Partition):
        return pl.Series(result.labels + 1)
    size, merges = len(result.tags), result.linkage[:, :2].astype(np.intp).tolist()
    memory.require(BYTES_A_TAG * result.linkage[:, 3].sum(), "The tags of this tree", "Leave out --tags.")
    above = [""] * (size + len(merges))
    for merge, (left, right) in reversed(list(enumerate(merges))):
        above[left] = above[right] = f"{merge + 1} {above[size + merge]}".rstrip()
    return pl.Series(above[:size], dtype=pl.String)


def draw_tree(tree: Hierarchy, labels: Indices, names: list[str], path: str, beside_rows: bool) -> None:
    """Draw the dendrogram. On the terminal it keeps out of the rows, if those go to standard output."""
    if path == "-":
        width = max(40, shutil.get_terminal_size((100, 24)).columns)
        click.echo(tree.text(labels=labels, names=names, width=width), err=beside_rows)
        return
    with progress.task("Drawing"), atomic_write(path) as file:
        if path.lower().endswith(".txt"):
            file.write(f"{tree.text(labels=labels, names=names)}\n".encode())
        else:
            save(draw(tree.dendrogram(labels=labels, names=names)), file, picture_format(path))


def draw_clusters(items: Items, labels: Indices, columns: list[str], path: str, seed: int) -> None:
    with progress.task("Drawing"), atomic_write(path) as file:
        save(plot_clusters(items, labels, columns, seed), file, picture_format(path))
