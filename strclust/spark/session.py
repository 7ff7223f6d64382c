"""Start or borrow a Spark session, and put its failures into plain words."""

import os
import re
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from strclust.errors import StrclustError
from strclust.tables.frames import is_spark_frame

_JAVA = "Install Java 17 (on Debian: apt install openjdk-17-jre-headless), or set JAVA_HOME."


def session_for(spark: Any, *tables: Any) -> Any:
    """Return the session of a Spark frame among the `tables`, or the one that `spark` is or names."""
    frames = [table for table in tables if is_spark_frame(table)]
    session = frames[0].sparkSession if frames else _start(spark) if isinstance(spark, str) else spark
    if not hasattr(type(session), "createDataFrame"):
        raise StrclustError('spark= takes a SparkSession, or a master such as "local[2]".')
    return session


def _start(master: str) -> Any:
    if missing := [name for name in ("pyspark", "pyarrow", "pandas") if not find_spec(name)]:
        raise StrclustError(f'--spark needs {missing[0]}. In strclust\'s folder, run: pip install ".[spark]"')
    from pyspark.sql import SparkSession

    if master.startswith("sc://"):
        return SparkSession.builder.remote(master).getOrCreate()
    if not shutil.which(Path(home, "bin", "java") if (home := os.environ.get("JAVA_HOME")) else "java"):
        raise StrclustError(f"--spark needs Java, and there is none. {_JAVA}")
    import pyspark

    # Spark runs one task on each core, so a task needs no threads.
    options = {"spark.ui.showConsoleProgress": "false", "spark.executorEnv.POLARS_MAX_THREADS": "1"}
    if master.startswith("local"):
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        os.environ.setdefault("SPARK_HOME", str(Path(pyspark.__file__).parent))
        logging = Path(__file__).with_name("log4j2.properties").as_uri()
        options |= {
            "spark.ui.enabled": "false",
            "spark.driver.host": "127.0.0.1",
            # The JVM only moves bytes, so its optimising compiler would cost more than it saves.
            "spark.driver.extraJavaOptions": f"-Dlog4j2.configurationFile={logging} -XX:TieredStopAtLevel=1",
        }
    try:
        return SparkSession.builder.master(master).appName("strclust").config(map={**options}).getOrCreate()
    except Exception as error:
        if "JAVA_GATEWAY_EXITED" in str(error):
            raise StrclustError(
                f'Spark did not start on "{master}". Name a master such as local[2] or spark://HOST:7077, '
                f"and check the version of Java. {_JAVA}"
            ) from None
        raise StrclustError(f'Spark did not start on "{master}": {_cause(error)}') from None


@contextmanager
def own_session(master: str) -> Iterator[Any]:
    """Run a session for the enclosed work alone. However that fails, the user is told why in a line."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="pyspark")
        session = _start(master)
        from py4j.protocol import Py4JError
        from pyspark.errors import PySparkException

        try:
            yield session
        except (Py4JError, PySparkException) as error:
            raise StrclustError(f"The Spark job failed: {_cause(error)}") from None
        finally:
            session.stop()


def _cause(error: Exception) -> str:
    causes = re.findall(r"^[\w.: ]*?(?:Error|Exception): (.+)", str(error), re.MULTILINE)
    return str(causes[-1] if causes else error)[:300]
