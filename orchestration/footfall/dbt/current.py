"""The graph of a workspace's project as it is now. dbt is imported only if the project has changed."""

from footfall.dbt.graph import Graph
from footfall.dbt.project import Project
from footfall.workspace import Workspace


def current_graph(workspace: Workspace) -> Graph:
    project = Project.of(workspace)
    graph: Graph | None = next(project.remembered(project.fingerprint()), None)
    if graph:
        return graph
    from footfall.dbt.parsing import parse

    return parse(project).graph
