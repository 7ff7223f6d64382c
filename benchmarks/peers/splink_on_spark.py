# /// script
# requires-python = ">=3.11"
# dependencies = ["numpy", "pandas", "pyarrow", "pyspark==4.3.0", "splink==5.0.0"]
# ///
"""Splink's Spark back end on generated people, with the settings in run_peer.py: RECORDS.csv OUT_FOLDER."""

import os
import sys
import tempfile
from pathlib import Path

import sqlglot
from pyspark.sql import SparkSession
from pyspark.sql import functions as f
from splink import Linker, SettingsCreator, SparkAPI, block_on
from splink.backends.spark import similarity_jar_location

sys.path.insert(0, str(Path(__file__).parents[1]))
from run_peer import SPLINK, THRESHOLDS, splink_comparison

PARTITIONS = 8  # a few for each core, as Splink's guide advises; Spark's 200 would slow it


def rules(texts):
    return [block_on(*text.split(" & ")) for text in texts]


def main(records, out, scratch):
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    options = {
        "spark.ui.enabled": "false",
        "spark.driver.memory": "8g",
        "spark.default.parallelism": PARTITIONS,
        "spark.sql.shuffle.partitions": PARTITIONS,
        "spark.sql.warehouse.dir": scratch,
        "spark.sql.ansi.enabled": "false",
        "spark.jars": similarity_jar_location(),
    }
    spark = SparkSession.builder.master("local[2]").config(map=options).getOrCreate()
    spark.sparkContext.setCheckpointDir(scratch)
    model, threshold = SPLINK["people"], THRESHOLDS["splink"][0]

    given = spark.read.csv(records, header=True, escape='"')
    numbered = given.withColumn("unique_id", f.monotonically_increasing_id()).cache()
    cleaned = (f.nullif(f.lower(f.trim(name)), f.lit("")).alias(name) for name in given.columns)
    rows = numbered.select("unique_id", *cleaned)
    for name, sql in model["derive"].items():
        rows = rows.withColumn(
            name, f.nullif(f.expr(sqlglot.transpile(sql, "duckdb", "spark")[0]), f.lit(""))
        )

    settings = SettingsCreator(
        link_type="dedupe_only",
        comparisons=[splink_comparison(column, kind) for column, kind in model["compare"].items()],
        blocking_rules_to_generate_predictions=rules(model["block"]),
        retain_matching_columns=False,
    )
    linker = Linker(SparkAPI(spark_session=spark).register(rows.cache()), settings)
    linker.training.estimate_probability_two_random_records_match(rules(model["sure"]), recall=0.7)
    linker.training.estimate_u_using_random_sampling(max_pairs=2e6, seed=1)
    for rule in rules(model["train"]):
        linker.training.estimate_parameters_using_expectation_maximisation(rule)
    scored = linker.inference.predict(threshold_match_probability=threshold)
    clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(scored, threshold)
    labels = clusters.as_spark_dataframe().select("unique_id", "cluster_id")
    numbered.join(labels, "unique_id").write.csv(out, header=True, escape='"')
    spark.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=Path(sys.argv[2]).parent) as folder:
        main(*sys.argv[1:], folder)
