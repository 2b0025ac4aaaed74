"""`footfall run`: one pass of everything that keeps the reports current."""

from dataclasses import dataclass

from footfall.backlog import share_backlog
from footfall.dbt.report import WorkReport
from footfall.errors import DamagedStoreError
from footfall.ingest.landing import ingest_landing
from footfall.ingest.report import IngestReport
from footfall.plugins.delivery import deliver, plugins_with_calls
from footfall.processing.drain import Progress, drain
from footfall.processing.mending import mend
from footfall.storage.worker import reap
from footfall.upkeep import delete_replaced_files, tidy_up
from footfall.workspace import Workspace


@dataclass(frozen=True)
class RunReport:
    ingested: IngestReport
    work: WorkReport


def run(workspace: Workspace, on_attempt: Progress = lambda _attempt: None) -> RunReport:
    # Room is made first, so that a run can recover from a full disk.
    reap(workspace)
    delete_replaced_files(workspace, workspace.settings.processing.grace_seconds)
    ingested = _ingest_despite_damage(workspace)
    shared = share_backlog(workspace, on_attempt=on_attempt)
    report = RunReport(ingested, WorkReport(shared + drain(workspace, on_attempt=on_attempt).attempts))
    finish_chores(workspace)
    return report


def _ingest_despite_damage(workspace: Workspace) -> IngestReport:
    """Files that need a damaged part of the collection stay in landing/, and the rest of the run goes on."""
    mend(workspace)
    try:
        return ingest_landing(workspace)
    except DamagedStoreError:
        return IngestReport(notes=["Files in landing/ wait until the damaged collection is restored."])


def finish_chores(workspace: Workspace) -> None:
    """What comes after the reports are out."""
    for plugin in sorted(plugins_with_calls(workspace)):
        deliver(workspace, plugin, wait=True)
    tidy_up(workspace)
