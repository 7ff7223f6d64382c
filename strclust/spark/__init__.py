"""`dedupe` and `link` on Spark. It only schedules: every stage is the function that one machine runs.

This is the only package that imports pyspark, and it does so on use.
"""
