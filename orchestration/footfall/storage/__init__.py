"""Immutable Parquet files: reading, writing, publishing and removing them."""
