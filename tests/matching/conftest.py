"""Generated lists with their truth.

Each background is records.csv beside truth.csv from `benchmarks/make_people.py 2000 OUT --layout L --seed 7`.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import pytest


class Generated(NamedTuple):
    rows: pl.DataFrame
    entities: np.ndarray
    households: np.ndarray


def _generated(layout):
    table = pl.read_csv(Path(__file__).parent / "backgrounds" / f"{layout}.csv.gz", infer_schema=False)
    truth = table.select("entity", "household").cast(pl.Int64)
    return Generated(table.drop(truth.columns).fill_null(""), *truth.to_numpy().T)


@pytest.fixture(scope="session")
def people():
    return _generated("full")


@pytest.fixture(scope="session")
def mailing():
    return _generated("mailing")


@pytest.fixture(scope="session")
def table():
    """Make a frame from lines of cells with | between them; the first line is the header."""

    def make(*lines):
        header, *rows = (line.split("|") for line in lines)
        return pl.DataFrame(rows, schema=dict.fromkeys(header, pl.String), orient="row")

    return make
