"""What Dagster has no public API for. `pyproject.toml` holds it to the minor version that this was tested with."""

import glob
import json
import time
from collections.abc import Callable, Sequence
from typing import Any

import dagster as dg
from dagster._core.execution.backfill import PartitionBackfill
from dagster._core.instance import config
from dagster._core.storage.tags import GRPC_INFO_TAG
from dagster._core.utils import make_new_backfill_id
from dagster._daemon import controller


def start_backfill(
    context: dg.OpExecutionContext, title: str, partitions: str, keys: Sequence[str], assets: Sequence[dg.AssetKey]
) -> None:
    """From inside a run. The keys become the only dynamic partitions of that name."""
    instance = context.instance
    for old in set(instance.get_dynamic_partitions(partitions)) - set(keys):
        instance.delete_dynamic_partition(partitions, old)
    instance.add_dynamic_partitions(partitions, keys)
    backfill = PartitionBackfill.from_asset_partitions(
        backfill_id=make_new_backfill_id(),
        asset_graph=context.repository_def.asset_graph,
        partition_names=keys,
        asset_selection=assets,
        backfill_timestamp=time.time(),
        tags={},
        dynamic_partitions_store=instance,
        all_partitions=False,
        title=title,
        description=None,
        run_config=None,
    )
    instance.add_backfill(backfill)
    context.log.info("Started backfill %s of %d partitions.", backfill.backfill_id, len(keys))


def poll_backfills_every(seconds: int) -> None:
    controller.DEFAULT_DAEMON_INTERVAL_SECONDS = seconds


def is_launched_by_a_server(run: dg.DagsterRun) -> bool:
    """By a web server or a daemon, as against `execute_in_process` or `dagster job execute`."""
    return run.remote_job_origin is not None


def is_launched_by_its_own_server(run: dg.DagsterRun) -> bool:
    """Whether the `dagster dev` that took the request is the one that executes it. Each has a socket of its own."""
    asked_at = run.remote_job_origin and run.remote_job_origin.repository_origin.code_location_origin
    executed_at = code_server_socket(run)
    return executed_at is not None and executed_at == getattr(asked_at, "socket", None)


def code_server_socket(run: dg.DagsterRun) -> str | None:
    """Of the process that executes the run. The launcher writes this tag, over any that came with the request."""
    path: str | None = json.loads(run.tags.get(GRPC_INFO_TAG, "{}")).get("socket")
    return path


def read_any_home() -> None:
    """Dagster takes its home for a pattern, and in a folder such as `[a]` would run without its `dagster.yaml`."""
    load = vars(config)["load_yaml_from_globs"]
    vars(config)["load_yaml_from_globs"] = lambda path: load(glob.escape(path))


def run_dev(arguments: Sequence[str], web_server: Sequence[str]) -> None:
    """`dagster dev`, with `python -m` and these words in place of the command that starts its web server."""
    from dagster._cli import dev

    start = vars(dev)["open_ipc_subprocess"]

    def start_ours(command: Sequence[str], **options: Any) -> Any:
        python, flag, module, *rest = command
        return start([python, flag, *{"dagster_webserver": web_server}.get(module, [module]), *rest], **options)

    vars(dev)["open_ipc_subprocess"] = start_ours
    dev.dev_command(arguments)


def run_web_server(arguments: Sequence[str], middleware: Callable[[Any], Any]) -> None:
    """`dagster-webserver`, with every request passing through this ASGI middleware first."""
    from dagster_webserver import cli

    create = vars(cli)["create_app_from_workspace_process_context"]
    vars(cli)["create_app_from_workspace_process_context"] = lambda *given, **named: middleware(create(*given, **named))
    cli.dagster_webserver(arguments, auto_envvar_prefix="DAGSTER_WEBSERVER")
