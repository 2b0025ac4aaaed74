"""Finds the part of some work that makes it fail, by trying ever smaller halves."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_halves(
    items: Sequence[Item], attempt: Callable[[Sequence[Item]], Result], has_failed: Callable[[Result], object]
) -> Iterator[tuple[Sequence[Item], Result]]:
    """Yields, in order, each run of items that passed together and each single item that failed."""
    result = attempt(items)
    if len(items) > 1 and has_failed(result):
        for half in (items[: len(items) // 2], items[len(items) // 2 :]):
            yield from in_halves(half, attempt, has_failed)
    else:
        yield items, result
