"""Which of the two reporting targets, `a` and `b`, plays which role."""

from footfall.errors import FootfallError
from footfall.ledger.database import Transaction

PRIMARY = "primary"
SECONDARY = "secondary"
REBUILD = "rebuild"


def primary(tx: Transaction) -> str:
    return str(tx.get(PRIMARY, "a"))


def secondary(tx: Transaction) -> str | None:
    target: str | None = tx.get(SECONDARY)
    return target


def attached(tx: Transaction) -> list[str]:
    """The targets that new work is queued for, the primary first."""
    return [target for target in (primary(tx), secondary(tx)) if target]


def rebuild_began_in(tx: Transaction, target: str) -> int:
    """Days queued up to this revision are a rebuild's to do. 0 for a target that no rebuild is filling."""
    return int(tx.get(REBUILD, {}).get("began_in", 0)) if target == secondary(tx) else 0


def in_role(tx: Transaction, role: str) -> str:
    target = primary(tx) if role == PRIMARY else secondary(tx)
    if target is None:
        raise FootfallError("No secondary target is attached. Start one with `footfall rebuild`.")
    return target
