"""Finds the tasks: Footfall's own, and those in the modules under `[tasks]`."""

from footfall.errors import FootfallError, UsageError, did_you_mean, summary_of
from footfall.plugins.registry import import_user_module
from footfall.tasks.api import Task
from footfall.workspace import Workspace

_BUILT_IN = ["footfall.tasks.search_terms"]


def registered_tasks(workspace: Workspace) -> dict[str, Task]:
    tasks: dict[str, Task] = {}
    for name in (*_BUILT_IN, *workspace.settings.tasks.modules):
        try:
            module = import_user_module(workspace, name)
        except Exception as error:
            raise FootfallError(
                f"The task module {name} cannot be imported: {type(error).__name__}: {summary_of(error)}"
            ) from None
        tasks |= {found.name: found for found in vars(module).values() if isinstance(found, Task)}
    return tasks


def task_named(workspace: Workspace, name: str) -> Task:
    tasks = registered_tasks(workspace)
    if name not in tasks:
        raise UsageError(f'There is no task "{name}". {did_you_mean(name, tasks)} Name your modules under [tasks].')
    return tasks[name]
