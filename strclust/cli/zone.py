"""`strclust zone`: cut a map into compact zones of equal load."""

from typing import Any

import click
lazy import numpy as np
lazy from scipy.sparse import coo_array

from strclust.cli.display import read_table
from strclust.cli.fronts import check_front_options, chosen_solution, front_options
from strclust.cli.options import INPUT_FILE, OUTPUT_FILE, output_option, reading_options, run_options
from strclust.errors import StrclustError
from strclust.runtime import progress
lazy from strclust import tabu
lazy from strclust.clustering.pictures import picture_format, save
lazy from strclust.report.zones import plot_zones
lazy from strclust.tables import Reading, atomic_write, load, numbers, write
lazy from strclust.tabu.maps import UnitsError, degree_columns


@click.command()
@click.argument("file", type=INPUT_FILE)
@click.option("-k", type=click.IntRange(min=1), required=True, metavar="K", help="The number of zones.")
@click.option("--x", required=True, metavar="COLUMN", help="The longitude, or the position east.")
@click.option("--y", required=True, metavar="COLUMN", help="The latitude, or the position north.")
@click.option("--balance", multiple=True, metavar="COLUMN", help="A load to share; repeats.  [default: rows]")
@click.option("--alike", multiple=True, metavar="COLUMN", help="A number to vary little in a zone; repeats.")
@click.option(
    "--adjacency", type=INPUT_FILE, metavar="FILE", help="Pairs of rows that touch: keep zones connected."
)
@click.option(
    "--geographic/--planar",
    default=None,
    help="Whether x and y are degrees.  [default: if they are named so]",
)
@click.option(
    "--plot", type=OUTPUT_FILE, metavar="FILE", help="Draw the map and the front: .png, .svg or .pdf."
)
@front_options
@click.option(
    "--seed", type=click.IntRange(min=0), default=0, metavar="N", help="Another seed, another search."
)
@output_option
@reading_options
@run_options
def zone(
    file: str,
    k: int,
    x: str,
    y: str,
    balance: tuple[str, ...],
    alike: tuple[str, ...],
    adjacency: str | None,
    geographic: bool | None,
    plot: str | None,
    front: str | None,
    choose: int | None,
    output: str | None,
    reading: Reading,
    **search: Any,
) -> None:
    """Cut a map into compact zones of equal load, and write its rows plus `zone`.

    Of all the trade-offs found, it takes the most compact in which each zone is within 2% of its share.

    \b
    Example: strclust zone stops.csv -k 8 --x lon --y lat --balance parcels --plot zones.png
    """
    check_front_options(front, choose, search["seconds"], output)
    if plot:
        picture_format(plot)
    table = read_table(file, reading)

    def columns(names: tuple[str, ...]) -> dict[str, Any]:
        return {table.find(name): numbers(table, name) for name in names}

    points = columns((x, y))
    if len(points) < 2:
        raise StrclustError("--x and --y name the same column. Give the two coordinates of the map.")
    if geographic is None:
        geographic = degree_columns(list(points)) is not None
    try:
        found = tabu.zone(
            points,
            k,
            weights=columns(balance) or None,
            adjacency=_read_adjacency(adjacency, len(table)) if adjacency else None,
            attributes=columns(alike) or None,
            geographic=geographic,
            **search,
        )
    except UnitsError as error:
        raise StrclustError(error.naming("row", "rows", 1)) from None
    progress.note(
        "Took the coordinates for degrees, so compactness is in square km."
        if geographic
        else "Took the map for flat. If its coordinates are longitude and latitude, add --geographic."
    )
    row = chosen_solution(found, choose, front, table.source)
    progress.note(_loads(found.labels[row], columns(balance)))
    write(table.with_columns({"zone": found.labels[row] + 1}), output)
    if plot:
        with progress.task("Drawing"), atomic_write(plot) as picture:
            save(plot_zones(points, found, row, geographic=geographic), picture, picture_format(plot))


def _loads(labels: Any, balanced: dict[str, Any]) -> str:
    """Return a table of each zone's rows and loads, and how far each load is from an equal share."""
    counts = np.bincount(labels)
    columns = [["Zone", *map(str, range(1, len(counts) + 1))]]
    if balanced:
        columns.append(["Rows", *(f"{count:,}" for count in counts)])
    for name, weights in (balanced or {"Rows": None}).items():
        loads = np.bincount(labels, weights)
        columns.append([name, *(f"{load:,.10g}" for load in loads)])
        columns.append(["", *(f"{load / loads.mean() - 1:+z.1%}" for load in loads)])
    aligned = [[cell.rjust(max(map(len, column))) for cell in column] for column in columns]
    return "\n".join("  ".join(line).rstrip() for line in zip(*aligned, strict=True))


def _read_adjacency(path: str, size: int) -> Any:
    table = load(path)
    if all(str(column.header).strip().isdigit() for column in table.columns[:2]) and path != "-":
        table = load(path, Reading(no_header=True))
    advice = f"Each line needs the numbers of two rows that touch, from 1 to {size:,}."
    if len(table.names) != 2:
        raise StrclustError(f"{table.source.name} must have two columns, not {len(table.names)}. {advice}")
    pairs = np.array([numbers(table, name) for name in table.names])
    if (bad := np.flatnonzero(~((pairs >= 1) & (pairs <= size) & (pairs == pairs.round())).all(axis=0))).size:
        cells = " and ".join(f'"{cell}"' for cell in table.text.row(int(bad[0])))
        raise StrclustError(f"Row {bad[0] + 1} of {table.source.name} has {cells}. {advice}")
    return coo_array((np.ones(len(table)), tuple(pairs.astype(np.intp) - 1)), shape=(size, size))
