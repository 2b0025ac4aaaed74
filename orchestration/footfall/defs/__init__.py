"""The Dagster door: assets, checks, sensors and schedules that only wire."""
