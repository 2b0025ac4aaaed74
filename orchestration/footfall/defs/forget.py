"""Erasure from the UI."""

from pathlib import Path
from typing import Any

import dagster as dg
from pydantic import Field

from footfall.dagster_internals import is_launched_by_a_server, is_launched_by_its_own_server
from footfall.dashboard.ui import is_under_ui
from footfall.defs.forget_secret import ForgetSecret
from footfall.defs.resources import WorkspaceResource
from footfall.ingest.erasures import Erasure
from footfall.privacy.forget import ErasureReport, forget
from footfall.workspace import Workspace


class ForgetConfig(dg.Config):
    """Erasure empties the lists of these names in Dagster's own record of the run."""

    forget_contact_ids: list[str] = Field(default=[])
    forget_emails: list[str] = Field(default=[])
    forget_visitor_ids: list[str] = Field(default=[])
    with_orders: bool = False
    secret: str = Field("", description="What state/forget.secret holds now. Not needed under `footfall ui`.")


def forget_job(workspace: Workspace) -> dg.JobDefinition:
    secret = ForgetSecret(workspace.state)
    if workspace.exists:
        secret.prepare()

    @dg.op(name="erase_people")
    def erase_people(context: dg.OpExecutionContext, config: ForgetConfig, workspace: WorkspaceResource) -> None:
        erasure = Erasure(
            config.forget_contact_ids, config.forget_emails, (), config.forget_visitor_ids, config.with_orders
        )
        is_allowed = secret.spend(config.secret, config.model_dump_json()) and not _is_replay(context, config.secret)
        if not is_allowed and _may_be_from_anyone(context.run):
            secret.prepare()
            raise dg.Failure(
                f"Nothing was erased. Outside `footfall ui`, this job needs the secret in {secret.path} as "
                "`secret` in its config. A secret serves one launch, so read the file again each time. "
                "Or run `footfall forget` in a terminal.",
                allow_retries=False,
            )
        with workspace.open() as opened:
            log_erasure(context, forget(opened, erasure, dagster_homes=[Path(context.instance.root_directory)]))

    # Dagster calls this as it plans a run, before the run and its config are stored for all to see.
    @dg.configured(erase_people, config_schema=ForgetConfig.to_config_schema().as_field())
    def erase(config: dict[str, Any]) -> dict[str, Any]:
        secret.reserve(config["secret"], ForgetConfig(**config).model_dump_json())
        return config

    @dg.job(name="forget", executor_def=dg.in_process_executor)
    def job() -> None:
        """Erases people from the workspace and from every export."""
        erase()

    return job


def _may_be_from_anyone(run: dg.DagsterRun) -> bool:
    """A program that executes the job itself has the workspace's files anyway.

    A plain `dagster dev` can share its run queue with `footfall ui`, so running under the latter is not enough.
    """
    return is_launched_by_a_server(run) and not (is_under_ui() and is_launched_by_its_own_server(run))


def _is_replay(context: dg.OpExecutionContext, given: str) -> bool:
    """A run that was cancelled before it began has shown its secret, but not spent it."""
    runs = context.instance.get_runs(dg.RunsFilter(job_name=context.job_name))
    return any(given.strip() in str(run.run_config) for run in runs if run.run_id != context.run.run_id)


def log_erasure(context: dg.OpExecutionContext, report: ErasureReport) -> None:
    if report.receipt:
        context.log.info("Erased %s. The receipt is %s.", dict(report.counts), report.receipt)
    for remark in [*report.remarks, *(f"{path} still holds them." for path in report.input_files)]:
        context.log.warning("%s", remark)
    if report.errors:
        raise dg.Failure(report.errors[0], allow_retries=False)
