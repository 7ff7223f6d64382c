import os
import shutil
import sys
import warnings
from pathlib import Path

import polars as pl
import pytest

from strclust.spark import duplicates, shards

BACKGROUNDS = Path(__file__).parents[1] / "matching" / "backgrounds"


@pytest.fixture(scope="session")
def spark():
    """One session for all tests. A task may fail once."""
    sql = pytest.importorskip("pyspark.sql")
    if not shutil.which("java") and "JAVA_HOME" not in os.environ:
        pytest.skip("Spark needs Java")
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    options = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.maxResultSize": "32m",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.log.level": "OFF",
    }
    with warnings.catch_warnings(action="ignore"):
        session = sql.SparkSession.builder.master("local[2,2]").config(map=options).getOrCreate()
    yield session
    session.stop()


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.filterwarnings("ignore:PySpark does not yet fully support"))


@pytest.fixture(autouse=True)
def _small_shards(monkeypatch):
    monkeypatch.setattr(shards, "FEWEST_ROWS", 300)


@pytest.fixture
def spread(monkeypatch):
    """Spread even a short list over the executors, as a long one would be."""
    monkeypatch.setattr(duplicates, "LONGEST_RECOUNTED", 0)


@pytest.fixture(scope="session")
def truth():
    return pl.read_csv(BACKGROUNDS / "full.csv.gz", infer_schema=False).fill_null("")


@pytest.fixture(scope="session")
def people(truth):
    """2,000 generated people, some of them several times."""
    return truth.drop("entity", "household")
