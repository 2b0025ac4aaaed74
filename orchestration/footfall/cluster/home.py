"""Dagster's home in the workspace, with its storage where the ledger is."""

import uuid
from importlib.resources import files
from pathlib import Path

import yaml

from footfall.workspace import Workspace

_MOST_RUNS_WITH_WORKERS = 32


def prepared_home(workspace: Workspace) -> Path:
    """Its `dagster.yaml` is the user's to edit, apart from what follows from `[cluster]`."""
    home, cluster = workspace.dagster_home, workspace.settings.cluster
    path = home / "dagster.yaml"
    text = (path if path.exists() else files(__package__).joinpath(path.name)).read_text(encoding="utf-8")
    config = yaml.safe_load(text) or {}
    storage = {"postgres": {"postgres_url": cluster.server_url}}
    if cluster.ledger_url and config.get("storage") != storage:
        runs = {"concurrency": {"runs": {"max_concurrent_runs": _MOST_RUNS_WITH_WORKERS}}} if cluster.broker_url else {}
        text = yaml.safe_dump({**config, "storage": storage, **runs})
    elif path.exists():
        return home
    home.mkdir(parents=True, exist_ok=True)
    (temporary := home / uuid.uuid4().hex).write_text(text, encoding="utf-8")
    temporary.replace(path)
    return home
