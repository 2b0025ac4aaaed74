"""Keeps the stored rows of the user's entities in step with their declarations in the settings."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from footfall.entities import Entity
from footfall.errors import FootfallError
from footfall.ledger.database import Transaction
from footfall.storage.edit import COLLECTION_LOCK, editing
from footfall.storage.snapshot import DECLARATIONS, Snapshot, stored_entities
from footfall.workspace import Workspace

_refusals: dict[str, str] = {}
"""By all that each rests on, so that `live` does not read the rows again every second."""


class MisfitError(FootfallError):
    """The stored rows cannot follow a changed declaration."""


@dataclass
class Followed:
    notes: list[str] = field(default_factory=list)
    refusals: dict[str, str] = field(default_factory=dict)
    """By entity. Each follows the name of the settings file. The entity's rows stay as they are."""
    is_news: bool = False
    """Whether this process has not met one of the refusals before."""


def follow_declarations(workspace: Workspace, only: Collection[str] | None = None) -> Followed:
    """Notes new declarations in the ledger, and converts the rows of changed ones. A removed one stays noted."""
    followed = Followed()
    if _changed(workspace, only):
        with workspace.lock(COLLECTION_LOCK):
            # Or a process that started before the change would convert the rows back.
            workspace.reload_settings()
            for entity in _changed(workspace, only):
                _follow(workspace, entity, followed)
    return followed


def _changed(workspace: Workspace, only: Collection[str] | None) -> list[Entity]:
    settings = workspace.settings
    with workspace.ledger.read() as tx:
        stored = stored_entities(tx)
    # A built-in entity takes over the rows of the user's namesake once that is no longer declared.
    names = [name for name in settings.all_entities if name in settings.entities or name in stored]
    names = [name for name in names if only is None or name in only]
    return [entity for name in names if (entity := settings.all_entities[name]) != stored.get(name)]


def _follow(workspace: Workspace, entity: Entity, followed: Followed) -> None:
    with workspace.ledger.read() as tx:
        collection = Snapshot.take(tx, workspace.store)
    files, old = collection.files(entity.name), collection.entities.get(entity.name)
    if not files or not old or replace(old, description=entity.description) == entity:
        with workspace.ledger.write() as tx:
            _note(tx, entity)
        return
    attempt = repr((entity, workspace.settings.sources, files, collection.files(entity.versions_table)))
    if attempt not in _refusals:
        try:
            followed.notes.append(_convert(workspace, entity))
            return
        except MisfitError as error:
            followed.is_news = True
            _refusals[attempt] = (
                f"has changed [entities.{entity.name}] in a way that the stored rows cannot follow. {error} "
                "Nothing was changed. Put the declaration back, or take the files back with `ingest --undo`."
            )
    followed.refusals[entity.name] = _refusals[attempt]


def _convert(workspace: Workspace, entity: Entity) -> str:
    # Here, so that a run with nothing to convert does not pay for importing the readers.
    from footfall.ingest.converting import convert

    with editing(workspace, "convert") as edit:
        before = edit.before.rows(entity.name)
        affected = convert(edit, entity)
        after = sum(file.rows for file in edit.files(entity.name))
        with edit.worker.commit() as tx:
            edit.apply(tx)
            affected.queue(tx)
            _note(tx, entity)
    change = f" There were {before:,}, and now there are {after:,}." if after != before else ""
    return f"The stored rows of {entity.name} now follow its changed declaration.{change}"


def _note(tx: Transaction, entity: Entity) -> None:
    # As text, since the order of the columns matters.
    noted = {**tx.get(DECLARATIONS, {}), entity.name: json.dumps(entity.declaration)}
    tx.set(DECLARATIONS, {name: text for name, text in noted.items() if entity.is_own or name != entity.name})
