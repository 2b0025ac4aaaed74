"""Processing tasks: Python over Arrow batches of sessions, events or contacts."""

from footfall.tasks.api import Task, TaskContext, task

__all__ = ["Task", "TaskContext", "task"]
