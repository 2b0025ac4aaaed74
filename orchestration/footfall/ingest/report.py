"""What came of an ingest."""

from dataclasses import dataclass, field
from pathlib import Path

from footfall.ledger.deliveries import Delivery


@dataclass
class IngestReport:
    delivered: list[Delivery] = field(default_factory=list)
    repeated: list[Delivery] = field(default_factory=list)
    """For each file whose content was already in, the delivery that brought it."""
    refused: dict[Path, str] = field(default_factory=dict)
    passed_over: list[Path] = field(default_factory=list)
    unfinished: list[Path] = field(default_factory=list)
    """Landing files that are still being written."""
    notes: list[str] = field(default_factory=list)
    """What else the user should know, in whole sentences."""

    @property
    def loaded(self) -> int:
        return sum(delivery.loaded for delivery in self.delivered)

    @property
    def known(self) -> int:
        return sum(d.known for d in self.delivered) + sum(d.loaded + d.known for d in self.repeated)

    @property
    def rejected(self) -> int:
        return sum(delivery.rejected for delivery in (*self.delivered, *self.repeated))

    @property
    def replaced(self) -> int:
        return sum(delivery.replaced for delivery in self.delivered)

    def absorb(self, other: "IngestReport") -> None:
        self.delivered += other.delivered
        self.repeated += other.repeated
        self.refused |= other.refused
        self.passed_over += other.passed_over
        self.notes += other.notes
        self.unfinished += other.unfinished
