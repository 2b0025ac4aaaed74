"""What `dagster dev` loads: the definitions for the workspace in FOOTFALL_WORKSPACE, else ./data."""

from footfall.dagster_internals import fork_runs_with
from footfall.defs.assemble import build_definitions
from footfall.settings.environment import workspace_root

# Importing these takes longer than a small run does. Each run still reads the settings and models anew.
fork_runs_with(["footfall.defs.assemble", "footfall.ingest.load", "dbt.task.build", "dbt.adapters.duckdb", "pandas"])
defs = build_definitions(workspace_root())
