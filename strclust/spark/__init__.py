"""The engine on Spark, with its reading and writing. It uses only what Spark Connect offers too.

This is the only package that imports pyspark, and it does so on use.
"""
