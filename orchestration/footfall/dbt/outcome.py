"""What a dbt invocation built, and which of that has passed its audit."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from footfall.dbt.graph import TEST, Graph, Node
from footfall.errors import summary_of
from footfall.ledger.pool import Work

COMMITTED_TOGETHER = (Work.DAY, Work.INSIGHTS)


@dataclass(frozen=True)
class Outcome:
    """Nodes go by their unique ids."""

    passed: dict[str, float] = field(default_factory=dict)
    """With the seconds that each took."""
    failures: dict[str, str] = field(default_factory=dict)
    warnings: dict[str, str] = field(default_factory=dict)
    skipped: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, results: Iterable[Any]) -> "Outcome":
        outcome = cls()
        for result in results:
            node_id, status = result.node.unique_id, str(result.status)
            if status == "skipped":
                outcome.skipped.add(node_id)
            elif status == "fail":
                outcome.failures[node_id] = f"The test {result.node.name} found {result.failures} wrong rows."
            elif status in ("success", "pass", "warn"):
                outcome.passed[node_id] = result.execution_time
                if status == "warn":
                    outcome.warnings[node_id] = str(result.message)
            else:
                outcome.failures[node_id] = summary_of(result.message, lines=3)
        return outcome

    @property
    def error(self) -> str:
        return " ".join(list(self.failures.values())[:3])

    def fit_to_commit(self, graph: Graph) -> list[Node]:
        """A failure takes down the models that read it, and all others of a stage that is committed together."""
        failed = graph.where(lambda node: node.id in self.failures or (node.id in self.skipped and node.kind != TEST))
        tests = [node for node in failed if node.kind == TEST]
        tested = graph.where(lambda node: any(node.id in test.parents and node.stage == test.stage for test in tests))
        unfit = graph.descendants(failed + tested)
        tried = {*self.passed, *self.failures, *self.skipped}
        for stage in COMMITTED_TOGETHER:
            if any(node.id in tried and node in unfit for node in graph.stored_by(stage)):
                unfit = graph.descendants(unfit + [node for node in graph.stored_by(stage) if node.id in self.passed])
        return graph.where(lambda node: node.id in self.passed and node not in unfit)
