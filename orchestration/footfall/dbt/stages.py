"""Works out from the graph alone how each model is stored, and by which stage."""

from collections.abc import Collection
from dataclasses import replace

from footfall.dbt.graph import BY_BATCH, BY_DAY, BY_MONTH, LIST, PINNED_VIEW, SEED, STAGES, TABLE, TEST, Graph, Node
from footfall.entities import EVENTS, FIRST_EVENTS
from footfall.ledger.pool import Work

_OF_THE_INSIGHTS = (BY_MONTH, BY_BATCH, PINNED_VIEW)


def with_stages(declared: Graph, core_ids: Collection[str], tagged_ids: Collection[str]) -> Graph:
    """A model of the user's joins the insights if one of them reads it, or if it asks to by a tag or a month column."""
    core = declared.where(lambda node: node.id in core_ids and node.kind != TEST)
    asking = declared.where(lambda node: node.id in tagged_ids or "month_column" in node.meta)
    late_views = [node for node in core if node.kind == PINNED_VIEW and node.meta.get("is_after_the_insights")]
    roots = [n for n in (*core, *asking) if (n.kind in _OF_THE_INSIGHTS and n not in late_views) or n.id in tagged_ids]
    needed, insights, daily, under_views = (
        {node.id for node in declared.ancestors(nodes)}
        for nodes in (core, roots, (n for n in core if n.kind == BY_DAY), (n for n in roots if n.kind == PINNED_VIEW))
    )
    graph = Graph({})
    for node in declared.nodes.values():
        graph.nodes[node.id] = node
        if (node.kind == BY_DAY or not node.is_stored) and _knows_its_days(graph, node, daily):
            daily.add(node.id)
        if node.kind == LIST and node.id in under_views:
            # A published view cannot be read without its parents.
            node = replace(node, kind=SEED)
        elif (node.kind == BY_DAY and node.id not in daily) or (
            node.kind in _OF_THE_INSIGHTS
            and not (node in late_views or (node.id in insights and _knows_its_months(graph, node)))
        ):
            node = replace(node, kind=TABLE)
        graph.nodes[node.id] = replace(node, stage=_stage_of(graph, node, node.id in insights, node.id in needed))
    return graph


def month_source_of(graph: Graph, model: Node) -> str | None:
    """The entity whose rows of one month give the model's rows of that month."""
    return next((node.meta["month_source"] for node in graph.inputs_of(model) if "month_source" in node.meta), None)


def _knows_its_days(graph: Graph, node: Node, daily: set[str]) -> bool:
    """Whether any change to what it reads tells which of its days to build again."""
    parents = (graph.nodes[parent] for parent in node.parents)
    return set(node.sources) <= {EVENTS.name, FIRST_EVENTS, *node.meta.get("changed_days", ())} and all(
        parent.kind in (SEED, LIST) or (parent.id in daily and parent.stage in (None, Work.DAY)) for parent in parents
    )


def _knows_its_months(graph: Graph, node: Node) -> bool:
    if node.kind == BY_BATCH and (
        any(graph.nodes[parent].kind != PINNED_VIEW for parent in node.parents)
        or any(each.kind == BY_BATCH for each in graph.ancestors([node])[:-1])
    ):
        return False
    return node.kind == PINNED_VIEW or month_source_of(graph, node) is not None


def _stage_of(graph: Graph, node: Node, is_of_the_insights: bool, is_core: bool) -> Work | None:
    if node.kind == TEST:
        stages = [Work(stage) for parent in node.parents if (stage := graph.nodes[parent].stage)]
        return max(stages, key=STAGES.index, default=None if node.parents else Work.CUSTOM)
    if node.kind == BY_DAY or not node.is_stored:
        return Work.DAY if node.is_stored else None
    read = {each.stage for each in graph.ancestors([node])} - {None}
    if is_of_the_insights or (is_core and read == {Work.INSIGHTS}):
        return Work.INSIGHTS
    return Work.TABLES if is_core else Work.CUSTOM
