"""Takes back files that were loaded wrongly. What they had replaced stands again."""

from collections.abc import Iterable
from pathlib import Path

from footfall.errors import FootfallError
from footfall.ingest.change import prepare_change
from footfall.ingest.gathering import Location, is_url
from footfall.ingest.inputs import digest_of, files_under, is_data, printable
from footfall.ingest.staging import Staged
from footfall.ledger import deliveries
from footfall.ledger.database import Transaction
from footfall.ledger.deliveries import Delivery
from footfall.storage.edit import COLLECTION_LOCK, editing
from footfall.workspace import Workspace


def undo(workspace: Workspace, source: str, locations: Iterable[Location]) -> list[Delivery]:
    """Returns the deliveries that were taken back: all that are named, or none."""
    workspace.require_existing()
    with workspace.lock(COLLECTION_LOCK):
        with workspace.ledger.read() as tx:
            found = {delivery.id: delivery for location in locations for delivery in _find(tx, source, location)}
            next_id = deliveries.next_id(tx)
        with editing(workspace, "undo") as edit:
            change = prepare_change(edit, source, Staged(), list(found.values()), next_id)
            with edit.worker.commit() as tx:
                change.apply(tx)
    return list(found.values())


def _find(tx: Transaction, source: str, location: Location) -> list[Delivery]:
    """A file is known by its content. One that has changed or gone since is known by where it was last read."""
    path = Path(location).absolute()
    latest = {
        each.path: each for each in deliveries.under(tx, source, str(location) if is_url(location) else printable(path))
    }
    present = list(filter(is_data, files_under(path))) if path.is_dir() else [path] if path.is_file() else []
    digests = {printable(file): digest_of(file) for file in present}
    by_content = deliveries.with_digests(tx, source, list(digests.values()))
    latest |= {name: by_content[digest] for name, digest in digests.items() if digest in by_content}
    if not latest:
        raise FootfallError(f'Nothing from {location} is loaded under the source "{source}".')
    return list(latest.values())
