"""Which of the insights' models and tests run before the batches, in each, and after them."""

from footfall.dbt.graph import BY_BATCH, BY_MONTH, TEST, Graph, Node
from footfall.ledger.pool import Work
from footfall.ledger.rounds import Step


def models_of(graph: Graph, step: Step) -> list[Node]:
    batched = graph.of_kind(BY_BATCH)
    needed = graph.ancestors([*batched, *graph.of_kind(BY_MONTH), graph.named("dim_customers")])

    def step_of(node: Node) -> Step:
        return Step.BATCHES if node in batched else Step.PLAN if node in needed else Step.FINISH

    return [node for node in graph.stored_by(Work.INSIGHTS) if step_of(node) == step]


def nodes_of(graph: Graph, step: Step) -> list[Node]:
    """A test that compares the steps' tables with each other has to wait for the last."""
    if step != Step.FINISH:
        return graph.with_tests(graph.with_helpers(models_of(graph, step)), Work.INSIGHTS)
    earlier = {node.id for each in (Step.PLAN, Step.BATCHES) for node in nodes_of(graph, each)}
    every = graph.with_tests(graph.with_helpers(graph.stored_by(Work.INSIGHTS)), Work.INSIGHTS)
    return graph.with_helpers(models_of(graph, step)) + [n for n in every if n.kind == TEST and n.id not in earlier]
