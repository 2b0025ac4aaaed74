"""Dagster's home in the workspace, with its storage where the ledger is."""

import uuid
from importlib.resources import files
from pathlib import Path

import yaml

from footfall.workspace import Workspace

_MOST_RUNS_WITH_WORKERS = 32


def prepared_home(workspace: Workspace) -> Path:
    """On one machine, a `dagster.yaml` that is there is the user's to edit. For many it follows the settings."""
    home, cluster = workspace.dagster_home, workspace.settings.cluster
    text = files(__package__).joinpath("dagster.yaml").read_text(encoding="utf-8")
    if cluster.ledger_url:
        config = yaml.safe_load(text)
        config["storage"] = {"postgres": {"postgres_url": cluster.server_url}}
        if cluster.broker_url:
            config["concurrency"]["runs"]["max_concurrent_runs"] = _MOST_RUNS_WITH_WORKERS
        text = yaml.safe_dump(config)
    elif (home / "dagster.yaml").exists():
        return home
    home.mkdir(parents=True, exist_ok=True)
    (draft := home / uuid.uuid4().hex).write_text(text, encoding="utf-8")
    draft.replace(home / "dagster.yaml")
    return home
