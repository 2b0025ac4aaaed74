"""What `dagster dev` loads: the definitions for the workspace in FOOTFALL_WORKSPACE, else ./data."""

from footfall.defs.assemble import build_definitions
from footfall.settings.environment import workspace_root

defs = build_definitions(workspace_root())
