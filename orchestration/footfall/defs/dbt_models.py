"""The dbt models as assets, one step for each stage, with their tests as checks.

A step calls the same functions as the command line, and reports only what they have committed.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, dbt_assets

from footfall.dbt.graph import BY_DAY, LIST, ON_DEMAND, SEED, STAGES, TEST, Graph, Node
from footfall.dbt.internals import as_dict
from footfall.dbt.parsing import parse
from footfall.dbt.project import Project
from footfall.dbt.report import WorkReport
from footfall.defs.backfill import backfill_days, check_models, rebuild_stage
from footfall.defs.resources import WorkspaceResource
from footfall.ledger import targets
from footfall.ledger.pool import Work
from footfall.storage.snapshot import Snapshot
from footfall.workspace import Workspace

_NODE_ID = "dagster_dbt/unique_id"
_GROUPS = {Work.DAY: "traffic", Work.INSIGHTS: "customers", Work.TABLES: "identity", Work.CUSTOM: "own_models"}

Job = Callable[[dg.AssetExecutionContext, Workspace], WorkReport]


class _Translator(DagsterDbtTranslator):
    def __init__(self, graph: Graph, group: str) -> None:
        super().__init__()
        self._graph, self._group = graph, group

    def get_asset_key(self, dbt_resource_props: Mapping[str, Any]) -> dg.AssetKey:
        if dbt_resource_props["resource_type"] == "source":
            return super().get_asset_key(dbt_resource_props)
        # To dbt, the versions of a model have one name.
        node = self._graph.nodes.get(dbt_resource_props["unique_id"])
        return dg.AssetKey(node.name if node else dbt_resource_props["name"])

    def get_group_name(self, dbt_resource_props: Mapping[str, Any]) -> str:
        return self._group


class DbtModels:
    def __init__(self, workspace: Workspace, days: dg.DailyPartitionsDefinition) -> None:
        parsed = parse(Project.of(workspace))
        self.graph = parsed.graph
        self.days = days
        self._manifest = as_dict(parsed.manifest)
        self.assets: list[dg.AssetsDefinition] = []
        left = {node.id: node for node in self.graph.nodes.values() if node.kind not in (TEST, "ephemeral")}
        # In the traffic step a seed would get daily partitions, and "Materialize all" would ask which to build.
        seeds = [node for node in self.graph.with_helpers(self.graph.stored_by(Work.DAY)) if node.kind == SEED]
        self.seeds = [
            dg.AssetSpec(left.pop(node.id).name, group_name="seeds", description="A dbt seed that builds read.")
            for node in (*self.graph.where(lambda node: node.kind == LIST), *seeds)
        ]
        for stage in STAGES:
            nodes = [
                left.pop(node.id) for node in self.graph.with_helpers(self.graph.stored_by(stage)) if node.id in left
            ]
            self._define(_GROUPS[stage], nodes, _job_for(stage), days if stage == Work.DAY else None)
        rest = list(left.values())
        self._define("export", rest, lambda _context, opened: check_models(opened, [node.name for node in rest]), None)
        self._checks = {spec.metadata[_NODE_ID]: spec.key for each in self.assets for spec in each.check_specs}

    def keys_of(self, *stages: Work) -> list[dg.AssetKey]:
        return [dg.AssetKey(node.name) for stage in stages for node in self.graph.stored_by(stage)]

    def materializations(
        self, workspace: Workspace, stage: Work, keys: Sequence[str], **metadata: str
    ) -> Iterator[dg.AssetMaterialization]:
        """For work that was not done by these assets' own steps."""
        stored = _primary(workspace)
        listed = set(self.days.get_partition_keys()) if stage == Work.DAY else set()
        for node in self.graph.stored_by(stage):
            if node.kind != BY_DAY:
                yield dg.AssetMaterialization(node.name, metadata={**_size(stored, node), **metadata})
            for day in sorted(listed.intersection(keys)):
                rows = {"dagster/partition_row_count": stored.rows(node.name, [day])}
                yield dg.AssetMaterialization(
                    node.name, partition=day, metadata={**rows, **_size(stored, node), **metadata}
                )

    def check_results(self, report: WorkReport) -> dict[dg.AssetCheckKey, dg.AssetCheckResult]:
        """One result for each test that ran. A failure that isolating a session has mended does not count."""
        results: dict[dg.AssetCheckKey, dg.AssetCheckResult] = {}
        for outcome in (attempt.outcome for attempt in report.attempts):
            for node_id in self._checks.keys() & {*outcome.passed, *outcome.failures}:
                key, fault = self._checks[node_id], outcome.failures.get(node_id) or outcome.warnings.get(node_id)
                severity = dg.AssetCheckSeverity.WARN if node_id in outcome.warnings else dg.AssetCheckSeverity.ERROR
                if key not in results or fault:
                    results[key] = dg.AssetCheckResult(
                        passed=fault is None,
                        asset_key=key.asset_key,
                        check_name=key.name,
                        description=fault,
                        severity=severity,
                    )
        return results

    def _define(
        self, group: str, nodes: Sequence[Node], job: Job, partitions: dg.DailyPartitionsDefinition | None
    ) -> None:
        if not nodes:
            return

        @dbt_assets(
            manifest=self._manifest,
            select=" ".join(f"fqn:{node.selector}" for node in nodes),
            exclude=f"tag:{ON_DEMAND}",
            name=f"{group}_models",
            dagster_dbt_translator=_Translator(self.graph, group),
            partitions_def=partitions,
            backfill_policy=dg.BackfillPolicy.single_run() if partitions else None,
        )
        def models(context: dg.AssetExecutionContext, workspace: WorkspaceResource) -> Iterator[Any]:
            with workspace.open() as opened:
                report = job(context, opened)
                stored = _primary(opened)
            errors = [attempt.error for attempt in report.attempts if attempt.error]
            for node in nodes:
                # Of the user's own models, those that did build have been committed.
                is_committed = not errors or (group == _GROUPS[Work.CUSTOM] and node.name in report.rows)
                if is_committed and dg.AssetKey(node.name) in context.selected_asset_keys:
                    seconds = sum(attempt.outcome.passed.get(node.id, 0.0) for attempt in report.attempts)
                    written = {"rows_written": report.rows[node.name]} if node.kind == BY_DAY else {}
                    yield dg.MaterializeResult(
                        asset_key=node.name, metadata={**_size(stored, node), **written, "seconds": round(seconds, 2)}
                    )
            yield from (
                result for key, result in self.check_results(report).items() if key in context.selected_asset_check_keys
            )
            if errors:
                raise dg.Failure(errors[0], allow_retries=False)

        self.assets.append(models)


def _job_for(stage: Work) -> Job:
    def build_days(context: dg.AssetExecutionContext, workspace: Workspace) -> WorkReport:
        first, last = context.partition_key_range
        return backfill_days(workspace, date.fromisoformat(first), date.fromisoformat(last))

    return build_days if stage == Work.DAY else lambda _context, workspace: rebuild_stage(workspace, stage)


def _primary(workspace: Workspace) -> Snapshot:
    with workspace.ledger.read() as tx:
        return Snapshot.take(tx, workspace.store, targets.primary(tx))


def _size(stored: Snapshot, node: Node) -> dict[str, int]:
    """From the ledger, since dbt's database is gone by now. A view has no count of its own."""
    model = stored.models.get(node.name)
    return {"dagster/row_count": stored.rows(node.name)} if model and not model.view_sql else {}
