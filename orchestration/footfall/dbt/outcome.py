"""What a dbt invocation built, and which of that has passed its audit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from footfall.dbt.graph import STAGES, TEST, Graph
from footfall.errors import summary_of
from footfall.ledger.pool import Work


@dataclass(frozen=True)
class Outcome:
    """Nodes go by their unique ids."""

    passed: dict[str, float] = field(default_factory=dict)
    """With the seconds that each took."""
    failures: dict[str, str] = field(default_factory=dict)
    warnings: dict[str, str] = field(default_factory=dict)
    skipped: set[str] = field(default_factory=set)
    raised: Sequence[BaseException] = ()
    """The exceptions behind the failures."""

    @classmethod
    def of(cls, results: Iterable[Any], raised: Sequence[BaseException] = ()) -> "Outcome":
        outcome = cls(raised=raised)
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

    def fit_to_commit(self, graph: Graph) -> set[str]:
        """A core stage stands or falls whole. A user's model takes down only those that read it."""
        unfit: set[str] = set()
        for node_id in (self.failures.keys() | self.skipped) & graph.nodes.keys():
            node = graph.nodes[node_id]
            if node.kind != TEST:
                unfit.add(node_id)
            elif node_id in self.failures:
                unfit.update(parent for parent in node.parents if graph.nodes[parent].stage == node.stage)
        for stage in STAGES:
            unfit |= graph.descendants(unfit) & self.passed.keys()
            members = {node.id for node in graph.stored_by(stage)}
            if stage != Work.CUSTOM and unfit & members:
                unfit |= members & self.passed.keys()
        return self.passed.keys() - unfit
