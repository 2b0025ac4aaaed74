"""The Dagster entry point: assets, checks, sensors and schedules that only wire."""

from footfall.garbage import collect_garbage_rarely

# Here it comes before the imports of Dagster and dbt, in each of Dagster's processes.
collect_garbage_rarely()
