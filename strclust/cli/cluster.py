"""`strclust cluster`: group strings or points by a method of the user's choice."""

from typing import Any

import click

from strclust.cli.display import read_table
from strclust.cli.fronts import check_front_options, chosen_solution, front_options
from strclust.cli.metric_options import chosen_metric, metric_options
from strclust.cli.options import INPUT_FILE, OUTPUT_FILE, output_option, reading_options, run_options
from strclust.errors import StrclustError, suggest
from strclust.runtime import progress
lazy from strclust import tabu
lazy from strclust.cli.cluster_files import (
    check_files,
    chosen_columns,
    draw_clusters,
    draw_tree,
    read_data,
    tags_column,
)
lazy from strclust.cli.matrix_files import require_square, write_matrix
lazy from strclust.clustering import Hierarchy, Partition, hierarchy, partition
lazy from strclust.clustering.methods import HIERARCHIES, PARTITIONS
lazy from strclust.evaluation.checks import check_k
lazy from strclust.tables import Reading, write
lazy from strclust.tables.source import counted

AMOUNT, COUNT = click.FloatRange(min=0), click.IntRange(min=1)


@click.command()
@click.argument("file", type=INPUT_FILE)
@click.option(
    "--column", multiple=True, metavar="COLUMN", help="The strings; or repeat it, for numeric points."
)
@click.option("--method", default="average", show_default=True, metavar="NAME", help="One of those above.")
@click.option("-k", type=COUNT, metavar="K", help="The number of clusters.")
@click.option("--height", type=AMOUNT, metavar="H", help="Cut a hierarchy here.")
@metric_options
@click.option(
    "--numeric", is_flag=True, help="Take a single column for numbers, even if they look like codes."
)
@click.option("--radius", type=AMOUNT, metavar="R", help="density, threshold: the distance of neighbours.")
@click.option("--threshold", type=click.FloatRange(0, 1), metavar="S", help="threshold: their similarity.")
@click.option("--cell-size", type=AMOUNT, metavar="SIZE", help="grid: the side of a cell.")
@click.option("--min-size", type=COUNT, metavar="N", help="density, grid: the rows that make a place dense.")
@click.option("--objectives", metavar="A,B", help="tabu: of intra, inter, diameter, radius, connectivity.")
@front_options
@click.option(
    "--seed", type=click.IntRange(min=0), default=0, metavar="N", help="Another seed, other starts."
)
@click.option("--tags", is_flag=True, help="Add a column of each row's tags.")
@click.option("--relation", type=OUTPUT_FILE, metavar="FILE", help="Write the tag relation: .csv or .npy.")
@click.option(
    "--dendrogram", type=OUTPUT_FILE, metavar="FILE", help="Draw the tree: .svg, .png, .pdf, .txt or -."
)
@click.option("--plot", type=OUTPUT_FILE, metavar="FILE", help="Draw the clusters: .png, .svg or .pdf.")
@output_option
@reading_options
@run_options
def cluster(
    file: str,
    column: tuple[str, ...],
    method: str,
    metric: str | None,
    raw: bool,
    numeric: bool,
    seed: int,
    tags: bool,
    relation: str | None,
    plot: str | None,
    output: str | None,
    reading: Reading,
    **options: Any,
) -> None:
    """Group strings or points, and write the rows plus `cluster_id`.

    \b
    Partitions:   kmeans, kmedoids, mixture, density, grid, threshold, tabu
    Hierarchies:  single, complete, average, weighted, centroid, median, ward, diana

    What is left out, of -k, --height, --radius and --cell-size, is chosen from the data and printed.

    \b
    Example: strclust cluster names.csv --column name --method average --dendrogram tree.svg
    """
    method, given = method.lower(), {name: value for name, value in options.items() if value is not None}
    _check_options(method, given)
    dendrogram, front, choose = (given.pop(name, None) for name in ("dendrogram", "front", "choose"))
    check_front_options(front, choose, given.get("seconds"), output)
    check_files(relation, dendrogram, plot, output)
    table = read_table(file, reading)
    items, names = read_data(table, column, chosen_metric(metric, raw), bool(metric or raw), numeric)
    if "k" in given and len(items):
        check_k(given["k"], len(items))
    if relation:
        require_square(len(items), relation, 8)

    result: Hierarchy | Partition
    if method in HIERARCHIES:
        result = hierarchy(items, method)
        labels, setting = result.cut(**given), "" if given else ", with k chosen from the data"
    elif method == "tabu":
        if "objectives" in given:
            given["objectives"] = [name.strip().lower() for name in given["objectives"].split(",")]
        found = tabu.cluster(items, seed=seed, **given)
        labels, setting = found.labels[chosen_solution(found, choose, front, table.source)], ""
        result = Partition(labels)
    else:
        result = partition(items, method, seed=seed, **given)
        labels, setting = result.labels, _chosen(result, given)

    added = {"cluster_id": labels + 1} | ({"tags": tags_column(result)} if tags else {})
    write(table.with_columns(added), output)
    if relation:
        write_matrix(result.relation_matrix(), names, relation, table.source)
    if dendrogram and isinstance(result, Hierarchy):
        draw_tree(result, labels, names, dendrogram, beside_rows=output in (None, "-"))
    if plot:
        draw_clusters(items, labels, chosen_columns(table, column), plot, seed)
    count = int(labels.max(initial=-1)) + 1
    progress.note(f"{counted(count, 'cluster')} of {counted(len(labels), 'row')} by {method}{setting}.")


def _check_options(method: str, given: dict[str, Any]) -> None:
    if method not in (methods := (*PARTITIONS, "tabu", *HIERARCHIES)):
        raise StrclustError(f'There is no method "{method}". {suggest(method, methods)}')
    takers = {
        "k": ("kmeans", "kmedoids", "mixture", "tabu", *HIERARCHIES),
        "height": HIERARCHIES,
        "dendrogram": HIERARCHIES,
        "radius": ("density", "threshold"),
        "threshold": ("threshold",),
        "cell_size": ("grid",),
        "min_size": ("density", "grid"),
    }
    for name in given:
        if method not in (those := takers.get(name, ("tabu",))):
            flag = "-k" if name == "k" else f"--{name.replace('_', '-')}"
            raise StrclustError(
                f"--method {method} takes no {flag}. Leave it out, or use {', '.join(those)}."
            )
    if "k" in given and "height" in given:
        raise StrclustError("Cut the tree by -k or by --height, not both.")
    if method == "tabu" and "k" not in given:
        raise StrclustError("--method tabu needs the number of clusters. Add -k.")


def _chosen(result: Partition, given: dict[str, Any]) -> str:
    """Say what was chosen for the user."""
    if (
        not len(result.labels)
        or given.keys() & {"k", "radius", "threshold", "cell_size"}
        or result.radius == 0
    ):
        return ""
    if result.cell_size:
        return f", with --cell-size {result.cell_size:.6g} chosen from the data"
    return f", with {f'--radius {result.radius:.6g}' if result.radius else 'k'} chosen from the data"
