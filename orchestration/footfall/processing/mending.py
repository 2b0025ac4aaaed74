"""Recovers from damage to the store: all that was built from the collection can be built again."""

import time
from collections.abc import Sequence
from pathlib import Path

from footfall.ingest.damaged import replace_first_events
from footfall.ledger import builds, files, pool, refreshes, targets
from footfall.ledger.database import Transaction
from footfall.ledger.files import COLLECTION, TASKS
from footfall.ledger.pool import Work
from footfall.storage.damage import Damage, find_damage
from footfall.storage.snapshot import PINNED
from footfall.workspace import Workspace

_last_looks: dict[Path, float] = {}


def mend(workspace: Workspace, rest_seconds: float = 0) -> None:
    """Queue the work that replaces damaged reports. Their files stay listed until then, so no total is short.

    It does nothing if this process has looked within `rest_seconds`.
    """
    if time.monotonic() < _last_looks.get(workspace.store, float("-inf")) + rest_seconds:
        return
    _last_looks[workspace.store] = time.monotonic()
    damage = [each for each in find_damage(workspace) if not each.is_collected]
    if any(COLLECTION in each.tables for each in damage):
        replace_first_events(workspace)
    if reports := [each for each in damage if each.tables.keys() - {COLLECTION, TASKS}]:
        with workspace.ledger.write() as tx:
            for target in targets.tracked(tx):
                _queue_for(tx, target, reports)


def _queue_for(tx: Transaction, target: str, damage: Sequence[Damage]) -> None:
    paths = {each.file.path for each in damage}
    damaged = [file for found in files.live(tx, target).values() for file in found if file.path in paths]
    days = {file.part for file in damaged if len(file.part) == builds.DAY_LENGTH and not file.table.startswith(PINNED)}
    # Queueing a day again would end a back-off, and undo the check-in of a build that is under way.
    waiting = {item.key for item in pool.items(tx, target, Work.DAY) if item.is_waiting and not item.details}
    pool.queue(tx, Work.DAY, days - waiting, target)
    whole = {file.table for file in damaged if file.part not in days or file.table.startswith(PINNED)}
    if any(table.startswith(PINNED) for table in whole):
        whole.update(name for name, model in files.stored_models(tx, target).items() if model.view_sql)
    is_staged = any(refreshes.staging_area(target) in each.tables for each in damage)
    if is_staged or not whole.isdisjoint(builds.versions(tx, target)):
        refreshes.make_stale(tx, target, whole)
    if target not in targets.attached(tx):
        # Nobody reads it, and nothing is built for it before a switch back.
        files.remove(tx, target, damaged)
