"""Which exports a workspace may change.

Before it writes to one, it adds a random stamp to a list in its ledger, and the manifest gets that list. A copy or a
backup that was made before has no such stamp, however far it has gone on since.

A copy that was made after has it, and so looks like the workspace itself after a move. So the ledger also has the
folder, the home, from which each export was written. If the workspace is still there, this one is a copy.
"""

import hashlib
import secrets
from collections.abc import Collection, Mapping
from datetime import date
from functools import cache
from pathlib import Path

from footfall.errors import FootfallError
from footfall.lake.folder import Folder
from footfall.lake.manifest import Manifest
from footfall.lake.place import Place
from footfall.ledger.database import SALT, Transaction
from footfall.workspace import STATE_FOLDER, Workspace

_STAMPS, _HOMES = "export_stamps", "export_homes"
_FIRST_STAMP_FILE = f"{STATE_FOLDER}/lineage"
"""Tells a relative of this workspace from any other, without opening its ledger."""


class Lineage:
    def __init__(self, tx: Transaction, workspace: Workspace, exported: Collection[date]) -> None:
        self._root, self._exported = workspace.root, exported
        self._stamps, self._homes = _stamps(tx), tx.get(_HOMES, {})

    def descends_from(self, manifest: Manifest | None) -> bool:
        """An export without stamps is taken for this workspace's if that has ever exported its date."""
        if manifest is None:
            return True
        return manifest.is_ancestor_of(self._stamps) and bool(
            manifest.lineage or manifest.export_date in self._exported
        )

    def is_related_to(self, manifest: Manifest | None) -> bool:
        """Whether this workspace wrote it, or a copy of it, or its original."""
        return manifest is not None and manifest.lineage[:1] == self._stamps[:1]

    def original_of(self, name: str, place: Place, export_date: date) -> str | None:
        """The workspace whose export this is, if this one is a copy of it. Exports inside the copy came along."""
        if isinstance(place, Folder) and place.root.is_relative_to(self._root):
            return None
        # One that is not noted under this name may be the same under another, such as the original's own `exports`.
        home = self._homes.get(name, {}).get(str(export_date))
        homes: set[str] = {home} if home else {each for dates in self._homes.values() for each in dates.values()}
        return next((each for each in sorted(homes) if _holds_a_relative(each, self._root, self._stamps[0])), None)

    def require_replaceable(self, place: Place, export_date: date) -> None:
        if not self.descends_from(place.require_replaceable(export_date)):
            raise FootfallError(
                f"{place.location_of(export_date)} was written by another workspace, or after this one was copied or "
                "backed up. Overwriting it could lose data and bring erased people back. Export from the workspace "
                "that wrote it, choose another destination, or delete that folder first."
            )


def add_stamp(tx: Transaction) -> list[str]:
    tx.set(_STAMPS, stamps := [*_stamps(tx), secrets.token_hex(6)])
    return stamps


def note_home(
    tx: Transaction, workspace: Workspace, noted: Mapping[str, list[str]], written: Collection[tuple[str, str]] = ()
) -> None:
    """This folder becomes the home of the destinations and dates just written, and of all whose home is gone."""
    homes, first = tx.get(_HOMES, {}), _stamps(tx)[0]
    is_taken = cache(lambda home: _holds_a_relative(home, workspace.root, first))
    if not (path := workspace.root / _FIRST_STAMP_FILE).exists() or path.read_text() != first:
        path.write_text(first)
    for name, dates in noted.items():
        for day in dates:
            if (name, day) in written or not is_taken(homes.get(name, {}).get(day)):
                homes.setdefault(name, {})[day] = str(workspace.root)
    tx.set(_HOMES, homes)


def _stamps(tx: Transaction) -> list[str]:
    """The first is the same in all copies of a workspace."""
    return list(tx.get(_STAMPS) or [hashlib.sha256(f"lineage {tx.get(SALT)}".encode()).hexdigest()[:12]])


def _holds_a_relative(home: str | None, root: Path, first_stamp: str) -> bool:
    try:
        return bool(home and not root.samefile(home) and Path(home, _FIRST_STAMP_FILE).read_text() == first_stamp)
    except (FileNotFoundError, NotADirectoryError):
        return False
    except PermissionError:
        return True
