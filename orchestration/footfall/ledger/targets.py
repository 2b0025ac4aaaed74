"""Which of the two reporting targets, `a` and `b`, plays which role."""

from footfall.errors import FootfallError
from footfall.ledger.database import Transaction

PRIMARY = "primary"
SECONDARY = "secondary"
PREVIOUS = "previous"
"""The primary before the last switch. Nothing is built for it, but its work is noted in case it is switched back."""
REBUILD = "rebuild"


def primary(tx: Transaction) -> str:
    return str(tx.get(PRIMARY, "a"))


def other(tx: Transaction) -> str:
    return "b" if primary(tx) == "a" else "a"


def secondary(tx: Transaction) -> str | None:
    target: str | None = tx.get(SECONDARY)
    return target


def attached(tx: Transaction) -> list[str]:
    """The targets that work is done for, the primary first."""
    return [target for target in (primary(tx), secondary(tx)) if target]


def tracked(tx: Transaction) -> list[str]:
    """The targets that work is queued for."""
    return [*attached(tx), *filter(None, [tx.get(PREVIOUS)])]


def rebuild_began_in(tx: Transaction, target: str) -> int:
    """Days queued up to this revision are a rebuild's to do. 0 for a target that no rebuild is filling."""
    return int(tx.get(REBUILD, {}).get("began_in", 0)) if target == secondary(tx) else 0


def in_role(tx: Transaction, role: str) -> str:
    target = primary(tx) if role == PRIMARY else secondary(tx)
    if target is None:
        raise FootfallError("No secondary target is attached. Start one with `footfall rebuild`.")
    return target
