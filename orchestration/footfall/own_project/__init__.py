"""A user's dbt project: making it, converting a copy made by an earlier version, and joining it to the package."""
