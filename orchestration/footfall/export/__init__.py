"""The daily Parquet lake export."""
