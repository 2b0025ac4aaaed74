"""Finds the stored files that are missing or damaged, and says how each can be recovered."""

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb
from sqlalchemy.exc import OperationalError

from footfall.entities import FIRST_EVENTS
from footfall.ledger import files
from footfall.ledger.database import Transaction
from footfall.ledger.files import COLLECTION, DataFile
from footfall.storage.faults import causes_of
from footfall.storage.integrity import examine, require_sound
from footfall.workspace import Workspace

_KNOWN = "damaged_files"
_ERRORS_OF_READING = (duckdb.Error, duckdb.IOException, duckdb.InvalidInputException, duckdb.SerializationException)
_SECONDS_BETWEEN_SEARCHES = 60
_last_searches: dict[Path, float] = {}


@dataclass(frozen=True)
class Damage:
    file: DataFile
    fault: str
    """`missing` or `damaged`."""
    tables: dict[str, str]
    """The areas that list the file, each with its table there. Several can share one file."""

    @property
    def is_collected(self) -> bool:
        """Whether it holds what was ingested, which nothing else in the workspace can give again."""
        return self.tables.get(COLLECTION, FIRST_EVENTS) != FIRST_EVENTS


def find_damage(workspace: Workspace, is_thorough: bool = False) -> list[Damage]:
    """Look at every live file, and note in the ledger what was learnt. The collection's come first."""
    with workspace.ledger.read() as tx:
        listed, known = _listed(tx), known_damage(tx)
    found = {path: examine(workspace.store, file, is_thorough) for path, (file, _) in listed.items()}
    faults = {path: fault for path, fault in found.items() if isinstance(fault, str)}
    news = [file for path, file in found.items() if not isinstance(file, str) and file != listed[path][0]]
    if faults:
        # Upkeep may have deleted a file that was replaced meanwhile.
        with workspace.ledger.read() as tx:
            listed = _listed(tx)
    damage = [Damage(file, faults[path], tables) for path, (file, tables) in listed.items() if path in faults]
    # Without a change time, each quick look reads the file, and so finds the same.
    news += [each.file._replace(changed_ns=None) for each in damage if each.file.changed_ns]
    if news or known != {each.file.path for each in damage}:
        # The answer holds on a full or read-only disk too.
        with suppress(OperationalError), workspace.ledger.write() as tx:
            files.note_checked(tx, news)
            tx.set(_KNOWN, sorted(each.file.path for each in damage))
    return damage


def known_damage(tx: Transaction) -> set[str]:
    """The paths that the last look found missing or damaged."""
    return set(tx.get(_KNOWN, ()))


def rule_out_damage(workspace: Workspace, errors: Iterable[BaseException]) -> None:
    """Call this before input or a model is blamed. If a failing disk may be behind the errors, it reads every file."""
    if not any(type(cause) in _ERRORS_OF_READING for error in errors for cause in causes_of(error)):
        return
    if time.monotonic() < _last_searches.get(workspace.store, float("-inf")) + _SECONDS_BETWEEN_SEARCHES:
        return
    # What a quick look finds would have stopped the work before it was read.
    seen = {each.file.path for each in find_damage(workspace)}
    for each in find_damage(workspace, is_thorough=True):
        if each.file.path not in seen:
            require_sound(workspace.store, each.file._replace(changed_ns=None))
    _last_searches[workspace.store] = time.monotonic()


def _listed(tx: Transaction) -> dict[str, tuple[DataFile, dict[str, str]]]:
    listed: dict[str, tuple[DataFile, dict[str, str]]] = {}
    for area in sorted(files.live_areas(tx), key=lambda area: (area != COLLECTION, area)):
        for table, table_files in files.live(tx, area).items():
            for file in table_files:
                listed.setdefault(file.path, (file, {}))[1][area] = table
    return listed
