"""The Dagster entry point: assets, checks, sensors and schedules that only wire."""
