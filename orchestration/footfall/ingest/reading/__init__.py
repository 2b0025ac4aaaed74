"""Brings each kind of file into DuckDB as it is, with every row numbered by its line."""
