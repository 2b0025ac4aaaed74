"""From the collection to the reports: leases work from the pool and runs dbt on it."""
