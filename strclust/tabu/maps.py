"""Check the columns of a map, and put latitude and longitude where distances are true."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
lazy from scipy.sparse import csr_array, issparse
lazy from scipy.sparse.csgraph import connected_components

from strclust.arrays.labels import Indices
from strclust.errors import StrclustError
from strclust.evaluation.checks import LARGEST
from strclust.evaluation.items import Floats
from strclust.folding import fold

EARTH_RADIUS = 6371.0088  # km
LATITUDE_WORDS = frozenset({"lat", "latitude", "latitud", "latitudine", "breite", "breitengrad"})
LONGITUDE_WORDS = frozenset(
    {"lon", "lng", "long", "longitude", "longitud", "longitudine", "lange", "laenge", "langengrad"}
)
SHOWN = 10  # units that a message names


class UnitsError(StrclustError):
    """A fault in some units. Its message has `{}` where they are named."""

    def __init__(self, message: str, units: Indices) -> None:
        super().__init__(message, units)

    def __str__(self) -> str:
        return self.naming("index", "indices", 0)

    def naming(self, one: str, many: str, first: int) -> str:
        """Return the message, with the units counted from `first`."""
        message, units = self.args
        listed = ", ".join(str(unit + first) for unit in units[:SHOWN])
        more = f" and {len(units) - SHOWN:,} more" if len(units) > SHOWN else ""
        return f"{one if len(units) == 1 else many} {listed}{more}".join(message.rsplit("{}", 1))


def refuse(faulty: Any, message: str) -> None:
    """Raise if any unit is marked `faulty`."""
    if np.any(faulty):
        raise UnitsError(message, np.flatnonzero(faulty))


def as_columns(given: Any, what: str, size: int | None = None) -> tuple[Floats, list[str]]:
    """Return an array, a frame or a dict of columns as one row a unit, with the columns' names or ""."""
    names = list(given) if isinstance(given, Mapping) else getattr(given, "column_names", None)
    names = names or list(getattr(given, "columns", ()))
    try:
        table = (
            np.array([given[name] for name in names], np.float64).T if names else np.array(given, np.float64)
        )
    except TypeError, ValueError:
        table = np.empty(())
    table = table[:, None] if table.ndim == 1 else table
    if table.ndim != 2 or not table.shape[1]:
        raise StrclustError(f"The {what} must be numbers: one row a unit, and one or more columns.")
    if size is not None and len(table) != size:
        raise StrclustError(f"There are {len(table):,} rows of {what} for {size:,} units. Give one for each.")
    refuse(
        ~(np.abs(table) < LARGEST**0.5).all(axis=1),
        f"The {what} are missing or not finite at {{}}. Fill them in, or leave those units out.",
    )
    return table, [str(name) for name in names] or [""] * table.shape[1]


def degree_columns(names: Sequence[str]) -> tuple[int, int] | None:
    """Return the places of longitude and latitude, if two columns are named so.

    >>> degree_columns(["Shop latitude", "shopLng"]), degree_columns(["x", "y"])
    ((1, 0), None)
    """
    spaced = [
        "".join(f" {c}" if c.isupper() and b.islower() else c for b, c in zip(f" {n}", n, strict=False))
        for n in names
    ]
    words = [set(fold(name.replace("_", " ")).split()) for name in spaced]
    for east, north in ((0, 1), (1, 0)) if len(names) == 2 else ():
        if words[east] & LONGITUDE_WORDS and words[north] & LATITUDE_WORDS:
            return east, north
    return None


def on_the_globe(degrees: Floats) -> Floats:
    """Return longitudes and latitudes as points in space, in km from the Earth's centre.

    The straight line between two is within 0.1% of the way over the surface, up to 1,000 km.
    """
    if degrees.shape[1] != 2:
        raise StrclustError(
            f"Geographic points have a longitude and a latitude, not {degrees.shape[1]} columns."
        )
    refuse(
        (np.abs(degrees) > (360, 90)).any(axis=1),
        "The latitude is beyond 90 degrees, or the longitude beyond 360, at {}. Check that the two are not "
        "swapped; if they are not degrees, give --planar (in Python, geographic=False).",
    )
    east, north = np.radians(degrees).T
    directions = np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)
    return np.asarray(EARTH_RADIUS * np.column_stack(directions))


def as_adjacency(given: Any, size: int, k: int) -> Any:
    """Return a symmetric sparse matrix in which `k` connected zones can cover all the units."""

    matrix: Any = given
    try:
        touching: Any = csr_array(matrix if issparse(given) else np.asarray(given, np.float64)).astype(bool)
        touching.eliminate_zeros()
    except TypeError, ValueError:
        touching = None
    if touching is None or touching.shape != (size, size):
        raise StrclustError(
            f"The adjacency must be a sparse {size:,} x {size:,} matrix, not zero where two units touch."
        )
    count, island = connected_components(touching, directed=False)
    if count > k:
        smallest = np.argsort(np.bincount(island), kind="stable")[: count - k]
        refuse(
            np.isin(island, smallest),
            f"The adjacency leaves {count:,} islands, more than the {k:,} zones, and a connected zone cannot "
            f"span two. Join the smallest to a neighbour ({{}}), or ask for {count:,} zones or more.",
        )
    return (touching + touching.T).astype(np.float64)
