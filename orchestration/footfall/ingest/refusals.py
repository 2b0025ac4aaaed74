"""The files that were refused. A landing file's refusal lasts as long as the file, and one by `ingest` for a week."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import TypedDict

from footfall.ingest import deliveries
from footfall.ingest.gathering import is_url
from footfall.ingest.input_files import LANDING
from footfall.ingest.inputs import printable
from footfall.ledger.database import Transaction
from footfall.workspace import Workspace

_KEY = "refused_by_ingest"
_KEPT_SECONDS = 7 * 86400
_WITHHELD = "was refused. An erasure removed the reason, which may have quoted it. Ingest it again to see why."


class _Refusal(TypedDict):
    reason: str
    at: float


def record_ingest(workspace: Workspace, given: Sequence[str], refused: Mapping[Path, str]) -> None:
    """What was `given`, files, folders or URLs, has been judged anew."""
    with workspace.ledger.read() as tx:
        if not refused and not tx.get(_KEY):
            return
    folders = tuple(f"{(each if is_url(each) else _name(Path(each))).rstrip('/')}/" for each in given)
    url = ", ".join(filter(is_url, given))
    with workspace.ledger.write() as tx:
        kept = {name: each for name, each in _recent(tx).items() if not f"{name}/".startswith(folders)}
        for path, reason in refused.items():
            is_download = url and path.is_relative_to(workspace.scratch)
            kept[url if is_download else _name(path)] = _Refusal(reason=reason, at=tx.now)
        tx.set(_KEY, kept)


def refused_files(workspace: Workspace, tx: Transaction, waiting: Collection[str]) -> dict[str, str]:
    """The reasons, by the path below `landing/` or else the full one. Those `waiting` there are yet to be read."""
    found = {name: file.refusal for name, file in deliveries.landing(tx).items() if file.refusal}
    for path, each in _recent(tx).items():
        name = path.removeprefix(f"{printable(workspace.landing)}/")
        if name == path or name in waiting:
            found[name] = each["reason"]
    return found


def shown_path(name: str) -> str:
    """Of a key of `refused_files`."""
    return name if name.startswith("/") or is_url(name) else LANDING + name


def erase_reasons(tx: Transaction, redact: Callable[[str], str]) -> None:
    """A refused file's rows were never read, so nothing tells whose a quoted one is."""
    tx.set(_KEY, {redact(name): _Refusal(reason=_WITHHELD, at=each["at"]) for name, each in _recent(tx).items()})


def _recent(tx: Transaction) -> dict[str, _Refusal]:
    return {name: each for name, each in tx.get(_KEY, {}).items() if each["at"] > tx.now - _KEPT_SECONDS}


def _name(path: Path) -> str:
    """A file that is a link goes by its own name, so that it lies in the folder that it was found in."""
    return printable(path.resolve() if path.is_dir() else path.parent.resolve() / path.name)
