"""Splits customers into batches: small values of an attribute are packed together, and oversized ones split."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple


class Customer(NamedTuple):
    """The lines without a customer go together, as one whose id and value are missing."""

    value: str | None
    id: str | None
    lines: int


@dataclass
class Batch:
    key: str
    customers: list[Customer] = field(default_factory=list)
    is_part_of_a_value: bool = False

    @property
    def lines(self) -> int:
        return sum(customer.lines for customer in self.customers)


def key_of(position: int) -> str:
    return f"batch-{position + 1:04}"


def plan_batches(customers: Iterable[Customer], batch_rows: int) -> list[Batch]:
    """The customers come ordered by value and id, missing ones last. There is always a batch, if an empty one."""
    batches: list[Batch] = []
    room = -1
    for _, group in groupby(customers, attrgetter("value")):
        members = list(group)
        lines = sum(member.lines for member in members)
        if lines > batch_rows and len(members) > 1:
            for piece in _even_pieces(members, lines / math.ceil(lines / batch_rows)):
                batches.append(Batch(key_of(len(batches)), piece, is_part_of_a_value=True))
            room = -1
            continue
        if lines > room:
            batches.append(Batch(key_of(len(batches))))
            room = batch_rows
        batches[-1].customers += members
        room -= lines
    return batches or [Batch(key_of(0))]


def _even_pieces(members: list[Customer], share: float) -> Iterator[list[Customer]]:
    piece: list[Customer] = []
    passed, piece_number = 0, 0
    for member in members:
        number = int((passed + member.lines / 2) // share) if member.lines else piece_number
        if piece and number > piece_number:
            yield piece
            piece = []
        piece.append(member)
        passed, piece_number = passed + member.lines, number
    yield piece
