import os
import shutil
import socket
import sys
import warnings
from pathlib import Path

import polars as pl
import pytest

from strclust.matching.sharded import dedupe, link
from strclust.spark import engine

BACKGROUNDS = Path(__file__).parents[1] / "matching" / "backgrounds"


@pytest.fixture(scope="session")
def classic():
    """One session for all tests, which also serves Spark Connect. A task may fail once."""
    sql = pytest.importorskip("pyspark.sql")
    if not shutil.which("java") and "JAVA_HOME" not in os.environ:
        pytest.skip("Spark needs Java")
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = {
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": str(port),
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


@pytest.fixture(scope="session")
def connect(classic):
    from pyspark.sql.connect.session import SparkSession

    port = classic.conf.get("spark.connect.grpc.binding.port")
    with warnings.catch_warnings(action="ignore"):
        session = SparkSession.builder.remote(f"sc://127.0.0.1:{port}").create()
    yield session
    session.client.close()


@pytest.fixture(params=["classic", "connect"])
def spark(request):
    return request.getfixturevalue(request.param)


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.filterwarnings("ignore:PySpark does not yet fully support"))


@pytest.fixture(autouse=True)
def _small_shards(monkeypatch):
    monkeypatch.setattr(engine, "FEWEST_ROWS", 300)


@pytest.fixture
def spread(monkeypatch):
    """Spread even a short list over the executors, as a long one would be."""
    for job in (dedupe, link):
        monkeypatch.setattr(job, "WHOLE_LIST", 0)


@pytest.fixture(scope="session")
def truth():
    return pl.read_csv(BACKGROUNDS / "full.csv.gz", infer_schema=False).fill_null("")


@pytest.fixture(scope="session")
def people(truth):
    """2,000 generated people, some of them several times."""
    return truth.drop("entity", "household")
