"""Erasure from the UI."""

from pathlib import Path

import dagster as dg
from pydantic import Field

from footfall.defs.resources import WorkspaceResource
from footfall.ledger.erasures import Erasure
from footfall.privacy.forget import ErasureReport, forget


class ForgetConfig(dg.Config):
    """Erasure empties the lists of these names in Dagster's own record of the run."""

    forget_contact_ids: list[str] = Field(default=[])
    forget_emails: list[str] = Field(default=[])
    forget_visitor_ids: list[str] = Field(default=[])
    with_orders: bool = False


@dg.op
def erase(context: dg.OpExecutionContext, config: ForgetConfig, workspace: WorkspaceResource) -> None:
    erasure = Erasure(
        config.forget_contact_ids, config.forget_emails, (), config.forget_visitor_ids, config.with_orders
    )
    with workspace.open() as opened:
        log_erasure(context, forget(opened, erasure, dagster_homes=[Path(context.instance.root_directory)]))


@dg.job(name="forget", executor_def=dg.in_process_executor)
def forget_job() -> None:
    """Erases people from the workspace and from every export."""
    erase()


def log_erasure(context: dg.OpExecutionContext, report: ErasureReport) -> None:
    if report.receipt:
        context.log.info("Erased %s. The receipt is %s.", dict(report.counts), report.receipt)
    for remark in [*report.remarks, *(f"{path} still holds them." for path in report.input_files)]:
        context.log.warning("%s", remark)
    if report.errors:
        raise dg.Failure(report.errors[0], allow_retries=False)
