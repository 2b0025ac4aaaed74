"""Errors whose text is written for users. The entry points print them without a traceback."""

from collections.abc import Iterable
from datetime import date
from difflib import get_close_matches


class FootfallError(Exception):
    """Something that the user can mend. The message names the cause and the remedy."""


class UsageError(FootfallError):
    """The command was called wrongly."""


class DamagedStoreError(FootfallError):
    """A stored file is missing, or is not as it was written. No input and no model is to blame."""


class LeaseLostError(FootfallError):
    """This worker was taken for dead, and its work has passed to another."""


class LedgerLostError(LeaseLostError):
    """The connection to the ledger broke. The pool tells whether the last commit took effect."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    by_lower_case = {choice.lower(): choice for choice in reversed([*choices])}
    nearest = get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0)
    return f'Did you mean "{by_lower_case[nearest[0]]}"?' if nearest else ""


def summary_of(error: object, lines: int = 2) -> str:
    """The opening of a library's message, without the SQL listing and hints that follow it."""
    opening = str(error).split("\nLINE ")[0].replace("\0", "")
    return " ".join([line.strip() for line in opening.splitlines() if line.strip()][:lines])[:600]


def require_in_order(first: date | None, last: date | None) -> None:
    if first and last and first > last:
        raise UsageError(f"--from {first} is after --to {last}.")
