"""Made-up maps for zoning. `python -m benchmarks.make_maps data` writes the sample in data/."""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import Delaunay, KDTree


def u_shape(seed: int) -> tuple[np.ndarray, np.ndarray, coo_array]:
    """Return 1,000 squares in a U with a narrow gap, their uneven populations, and which share a side."""
    random = np.random.default_rng(seed)
    x, y = np.indices((32, 35)).reshape(2, -1)
    points = np.column_stack([x, y])[~((x >= 14) & (x < 18) & (y >= 5))].astype(float)
    town = np.exp(-np.sum((points - points[random.integers(len(points))]) ** 2, axis=1) / 100)
    population = np.ceil(random.lognormal(4, 0.5, len(points)) * (1 + 2 * town))
    pairs = KDTree(points).query_pairs(1.01, output_type="ndarray")
    return points, population, _matrix(pairs, len(points))


def addresses(size: int, seed: int, towns: int = 30) -> tuple[np.ndarray, np.ndarray]:
    """Return longitudes and latitudes in and between towns of very different sizes, and their parcels."""
    random = np.random.default_rng(seed)
    shares = 1 / np.arange(1, towns + 1)
    town = random.choice(towns, size, p=shares / shares.sum())
    places = (
        random.random((towns, 2))[town] + random.normal(size=(size, 2)) * 0.05 * shares[town, None] ** 0.4
    )
    rural = random.random(size) < 0.25
    places[rural] = random.random((rural.sum(), 2))
    return places * (1.6, 1.0) + (-21.0, 51.0), 1.0 + random.poisson(2, size)


def touching(points: np.ndarray, longest: float = np.inf) -> coo_array:
    """Return the sides of the points' Delaunay triangles, up to a length."""
    corners = Delaunay(points).simplices
    pairs = np.unique(np.sort(np.vstack([corners[:, :2], corners[:, 1:], corners[:, ::2]])), axis=0)
    return _matrix(pairs[np.hypot(*(points[pairs[:, 0]] - points[pairs[:, 1]]).T) < longest], len(points))


def write_sample(folder: Path) -> None:
    """Write the districts of an imaginary island around a long bay, and which of them touch."""
    random = np.random.default_rng(3)
    grid = np.indices((30, 26)).reshape(2, -1).T - (14.5, 12.5)
    x, y = (grid + random.uniform(-0.3, 0.3, grid.shape)).T
    coast = np.hypot(x / 14, y / 12) < 0.93 + 0.07 * np.sin(5 * np.arctan2(y, x))
    points = np.column_stack([x, y])[coast & ~((np.abs(x - 0.25 * y) < 1.3) & (y > -5))]
    links = touching(points, longest=1.9)
    assert connected_components(links, directed=False)[0] == 1
    town = sum(np.exp(-np.sum((points - centre) ** 2, axis=1) / 14) for centre in ((-4, 2), (7, -4)))
    households = np.ceil(random.lognormal(4.5, 0.35, len(points)) * (1 + 3 * town)).astype(int)
    districts = {
        "district": [f"D{number:03}" for number in range(1, len(points) + 1)],
        "longitude": (-21 + points[:, 0] / 68.5).round(5),
        "latitude": (52 + points[:, 1] / 111.2).round(5),
        "households": households,
        "visits": random.poisson(4 + households / 25),
        "income": (31_000 + 500 * points[:, 1] + 9_000 * town + random.normal(0, 1_500, len(points))).astype(
            int
        ),
    }
    pl.DataFrame(districts).write_csv(folder / "districts.csv")
    pl.DataFrame({"row": links.row + 1, "neighbour": links.col + 1}).write_csv(
        folder / "districts_adjacency.csv"
    )


def _matrix(pairs: np.ndarray, size: int) -> coo_array:
    return coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(size, size))


if __name__ == "__main__":
    write_sample(Path(sys.argv[1]))
